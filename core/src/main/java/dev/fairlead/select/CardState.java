package dev.fairlead.select;

import dev.fairlead.request.CardMode;

/**
 * What is left of a card that is in use, in one int: shards if positive, MPS shares if negative, and zero if nothing
 * more can be had. A card thus has one mode at a time by construction. For MPS the high bits of the amount count the
 * jobs that its server can still take.
 */
public final class CardState {
    /** An MPS server refuses more clients than this, and each job is at least one. */
    private static final int MOST_MPS_JOBS = 48;

    private static final int JOBS_SHIFT = 24;
    private static final int MOST_MPS_SHARES = (1 << JOBS_SHIFT) - 1;

    private CardState() {}

    /** The state of a card of so many parts just before its first job in this mode. */
    public static int unused(int parts, CardMode mode) {
        return mode == CardMode.MPS ? mps(Math.min(parts, MOST_MPS_SHARES), MOST_MPS_JOBS) : parts;
    }

    /** The parts that a request in this mode could still have. */
    static int left(int state, CardMode mode) {
        return switch (mode) {
            case WHOLE -> 0;
            case SHARD -> Math.max(0, state);
            case MPS -> Math.max(0, -state) & MOST_MPS_SHARES;
        };
    }

    /** The state of a card once another job has taken {@code count} parts. */
    public static int after(int state, CardMode mode, int count) {
        int rest = Math.max(0, left(state, mode) - count);
        return mode == CardMode.MPS ? mps(rest, mpsJobsLeft(state) - 1) : rest;
    }

    /** How many more jobs could each take {@code count} parts. */
    static int timesRoomFor(int state, CardMode mode, int count) {
        int times = left(state, mode) / count;
        return mode == CardMode.MPS ? Math.min(times, mpsJobsLeft(state)) : times;
    }

    /** What can be had throughout two spans of time in both of which the card is in use. */
    public static int least(int one, int other) {
        return one < 0 && other < 0
                ? mps(
                        Math.min(left(one, CardMode.MPS), left(other, CardMode.MPS)),
                        Math.min(mpsJobsLeft(one), mpsJobsLeft(other)))
                : Math.max(0, Math.min(one, other));
    }

    /** The cards that have so many parts left, of the {@code cards} states that begin at {@code from}. */
    public static long withRoom(int[] states, int from, int cards, CardMode mode, int count) {
        long mask = 0;
        for (int position = 0; position < cards; position++) {
            mask |= left(states[from + position], mode) >= count ? 1L << position : 0;
        }
        return mask;
    }

    private static int mps(int shares, int jobs) {
        return shares > 0 && jobs > 0 ? -((jobs << JOBS_SHIFT) | shares) : 0;
    }

    private static int mpsJobsLeft(int state) {
        return Math.max(0, -state) >> JOBS_SHIFT;
    }
}
