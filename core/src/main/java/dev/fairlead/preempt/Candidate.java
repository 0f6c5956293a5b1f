package dev.fairlead.preempt;

import dev.fairlead.request.Tres;
import java.time.Duration;

/**
 * A running job that may be preempted.
 *
 * @param holder its number in the calendar
 * @param goneBy when it would have stopped if it were told to now
 * @param cost what preempting it costs; the costs of several jobs add up
 */
public record Candidate(int holder, long goneBy, double cost) {
    private static final double LEVEL = 1e9;
    private static final double CARD = 1e4;
    private static final double CPU = 1;
    private static final double JOB = 0.1;
    private static final double MINUTE = 1e-6;
    private static final double FIRST_VICTIM = 1e-9;

    /** The cost counts, each far above the next: its level, its GPUs, its CPUs, the job itself, the minutes it has run. */
    public static Candidate of(int holder, long goneBy, int level, Tres held, Duration run) {
        double size = held.get(Tres.GPU) * CARD + held.get(Tres.CPU) * CPU + JOB;
        return new Candidate(
                holder, goneBy, Math.max(0, level) * LEVEL + size + Math.min(JOB / 2, run.toMinutes() * MINUTE));
    }

    /** Together, such jobs cost less than any one other. Among themselves the smaller still goes first. */
    public static Candidate first(int holder, long goneBy, Tres held, Duration run) {
        return new Candidate(holder, goneBy, of(holder, goneBy, 0, held, run).cost * FIRST_VICTIM);
    }
}
