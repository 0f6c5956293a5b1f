package dev.fairlead.backfill;

import dev.fairlead.request.CardMode;
import dev.fairlead.select.CardNeed;
import dev.fairlead.select.CardState;
import dev.fairlead.select.Claim;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.Host;
import dev.fairlead.select.Need;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one node has free, as a step function of time. Each step is a row that holds from its time until the next
 * row's; the last holds for ever. Planning spends most of its time here, hence the bare arrays.
 */
final class AvailabilityProfile {
    private static final int TIME = 0;
    private static final int CPU = 1;
    private static final int MEMORY = 2;
    private static final int PODS = 3;
    private static final int IDLE = 4;
    private static final int WINDOW = 5;
    private static final int WIDTH = 6;

    private final FreeResources empty;
    private final Host host;
    private final int cards;
    private long[] rows = new long[4 * WIDTH];
    private int size = 1;

    /** For each row, each card's state as {@link CardState} has it; null until a card is shared. */
    private int @Nullable [] shares;

    /** For each row, what is left of each extra; null until one is taken. */
    private long @Nullable [] extras;

    AvailabilityProfile(FreeResources empty, long now) {
        this.empty = empty;
        host = empty.host();
        cards = host.cardCount();
        rows[TIME] = now;
        rows[CPU] = empty.cpuMillis();
        rows[MEMORY] = empty.memoryMiB();
        rows[PODS] = empty.pods();
        rows[IDLE] = empty.idle();
    }

    /** Where two windows overlap, the one reserved last prevails. */
    void reserve(Window window) {
        for (int row = split(window.start()), end = split(window.end()); row < end; row++) {
            rows[row * WIDTH + WINDOW] = window.id();
        }
    }

    /** Takes the claim whether or not there is room for it; what is overdrawn reads as full. */
    void take(Claim claim, long start, long end) {
        long pods = Math.max(claim.pods(), claim.exclusive() ? empty.pods() : 0);
        for (int row = split(start), last = split(end); row < last; row++) {
            int at = row * WIDTH;
            rows[at + CPU] -= claim.cpuMillis();
            rows[at + MEMORY] -= claim.memoryMiB();
            rows[at + PODS] -= pods;
            if (shares != null || claim.mode() != CardMode.WHOLE) {
                takeShares(row, claim);
            }
            rows[at + IDLE] &= ~claim.cards();
            if (!claim.extras().isEmpty()) {
                takeExtras(row, claim.extras());
            }
        }
    }

    private void takeShares(int row, Claim claim) {
        if (shares == null) {
            shares = new int[rows.length / WIDTH * cards];
        }
        for (long rest = claim.cards() & empty.idle(); rest != 0; rest &= rest - 1) {
            int position = Long.numberOfTrailingZeros(rest);
            int state = (rows[row * WIDTH + IDLE] >>> position & 1) != 0
                    ? CardState.unused(host.parts(position, claim.mode()), claim.mode())
                    : shares[row * cards + position];
            shares[row * cards + position] = CardState.after(state, claim.mode(), claim.parts());
        }
    }

    private void takeExtras(int row, Map<String, Long> taken) {
        int width = empty.extraCount();
        if (extras == null) {
            extras = new long[rows.length / WIDTH * width];
            Arrays.setAll(extras, cell -> empty.extra(cell % width));
        }
        for (Map.Entry<String, Long> extra : taken.entrySet()) {
            int column = host.column(extra.getKey());
            if (column >= 0) {
                extras[row * width + column] -= extra.getValue();
            }
        }
    }

    /** The row that begins at this time, made if need be. The past counts as the present. */
    private int split(long time) {
        int row = rowAt(time);
        if (rows[row * WIDTH] >= time) {
            return row;
        }
        if (size * WIDTH == rows.length) {
            rows = Arrays.copyOf(rows, 2 * rows.length);
            shares = shares == null ? null : Arrays.copyOf(shares, 2 * shares.length);
            extras = extras == null ? null : Arrays.copyOf(extras, 2 * extras.length);
        }
        repeat(rows, row, WIDTH);
        if (shares != null) {
            repeat(shares, row, cards);
        }
        if (extras != null) {
            repeat(extras, row, empty.extraCount());
        }
        size++;
        rows[(row + 1) * WIDTH] = time;
        return row + 1;
    }

    private void repeat(Object table, int row, int width) {
        System.arraycopy(table, row * width, table, (row + 1) * width, (size - row) * width);
    }

    private int rowAt(long time) {
        int low = 0;
        int high = size - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (rows[middle * WIDTH] <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** When anything next changes, or {@link Seconds#NEVER}. */
    long nextStepAfter(long time) {
        int next = rowAt(time) + 1;
        return next == size ? Seconds.NEVER : Math.min(rows[next * WIDTH], Seconds.NEVER);
    }

    long idleAtFirst() {
        return rows[IDLE];
    }

    /** A quick test that anything which fits now passes. */
    boolean hasRoomAtFirst(Need need) {
        return rows[CPU] >= need.cpuMillis()
                && rows[PODS] > 0
                && need.cards()
                        .metBy(
                                host.index(),
                                usable(0, need.cards()) & need.cards().allowedOn(host.index()));
    }

    /**
     * The first time from {@code from} on at which the need fits, on the same cards throughout, for the duration or
     * to the end of its window. If there is none before {@code cutoff}, a time no later than the true one and no
     * earlier than the cutoff.
     */
    long earliest(Need need, long duration, Window window, long from, long cutoff) {
        long cpu = need.cpuMillis();
        long memory = need.memoryOn(empty);
        long pods = need.podsOn(empty);
        CardNeed wanted = need.cards();
        long allowed = wanted.allowedOn(host.index());
        boolean hasExtras = !need.extras().isEmpty();
        long start = from;
        int first = rowAt(from);
        int row = first;
        long common = allowed;
        while (start < cutoff) {
            int at = row * WIDTH;
            long usable = usable(row, wanted) & allowed;
            common &= usable;
            if (rows[at + CPU] < cpu
                    || rows[at + MEMORY] < memory
                    || rows[at + PODS] < pods
                    || rows[at + WINDOW] != window.id()
                    || !wanted.metBy(host.index(), usable)
                    || (hasExtras && !hasExtras(row, need.extras()))) {
                first = row + 1;
            } else if (!wanted.metBy(host.index(), common)) {
                first++;
            } else if (++row == size || rows[row * WIDTH] >= Math.min(start + duration, window.end())) {
                return start;
            } else {
                continue;
            }
            if (first == size) {
                return Seconds.NEVER;
            }
            row = first;
            start = rows[first * WIDTH];
            common = allowed;
        }
        return start;
    }

    private long usable(int row, CardNeed wanted) {
        long idle = rows[row * WIDTH + IDLE];
        return shares == null || wanted.mode() == CardMode.WHOLE
                ? idle
                : idle | CardState.withRoom(shares, row * cards, cards, wanted.mode(), wanted.parts());
    }

    private boolean hasExtras(int row, Map<String, Long> wanted) {
        for (Map.Entry<String, Long> extra : wanted.entrySet()) {
            int column = host.column(extra.getKey());
            if (column >= 0
                    && (extras == null ? empty.extra(column) : extras[row * empty.extraCount() + column])
                            < extra.getValue()) {
                return false;
            }
        }
        return true;
    }

    /** What stays free for the duration, or to the end of the window; null if the window does not cover that. */
    @Nullable
    FreeResources room(long start, long duration, Window window) {
        long end = Math.min(start + duration, window.end());
        int first = rowAt(start);
        long cpu = Long.MAX_VALUE;
        long memory = Long.MAX_VALUE;
        long pods = Long.MAX_VALUE;
        long idle = -1;
        int row = first;
        do {
            int at = row * WIDTH;
            if (rows[at + WINDOW] != window.id()) {
                return null;
            }
            cpu = Math.min(cpu, rows[at + CPU]);
            memory = Math.min(memory, rows[at + MEMORY]);
            pods = Math.min(pods, rows[at + PODS]);
            idle &= rows[at + IDLE];
        } while (++row < size && rows[row * WIDTH] < end);
        return empty.reducedTo(cpu, memory, pods, idle, leastShares(first, row), leastExtras(first, row));
    }

    private int @Nullable [] leastShares(int first, int end) {
        if (shares == null) {
            return null;
        }
        int[] least = new int[cards];
        long seen = 0;
        for (int row = first; row < end; row++) {
            long busy = empty.idle() & ~rows[row * WIDTH + IDLE];
            for (long rest = busy; rest != 0; rest &= rest - 1) {
                int position = Long.numberOfTrailingZeros(rest);
                int state = shares[row * cards + position];
                least[position] = (seen >>> position & 1) == 0 ? state : CardState.least(least[position], state);
            }
            seen |= busy;
        }
        return least;
    }

    private long @Nullable [] leastExtras(int first, int end) {
        if (extras == null) {
            return null;
        }
        int width = empty.extraCount();
        long[] least = Arrays.copyOfRange(extras, first * width, (first + 1) * width);
        for (int cell = (first + 1) * width; cell < end * width; cell++) {
            least[cell % width] = Math.min(least[cell % width], extras[cell]);
        }
        return least;
    }

    /** The first moment from {@code start} on at which the room in the window is not enough. */
    long lastsUntil(Predicate<FreeResources> isEnough, long start, Window window) {
        for (int row = rowAt(start); row < size; row++) {
            long time = Math.max(start, rows[row * WIDTH]);
            FreeResources room = room(time, 1, window);
            if (room == null || !isEnough.test(room)) {
                return time;
            }
        }
        return Seconds.NEVER;
    }

    /** For each card, how many steps it is idle for before this span, and to break ties, how many after it. */
    int[] gapsAround(long start, long end) {
        int[] gaps = new int[cards];
        countIdle(gaps, rowAt(start - 1), -1, size);
        countIdle(gaps, rowAt(end), 1, 1);
        return gaps;
    }

    private void countIdle(int[] gaps, int from, int direction, int worth) {
        long idle = -1;
        for (int row = from; row >= 0 && row < size && idle != 0; row += direction) {
            idle &= rows[row * WIDTH + IDLE];
            for (long rest = idle; rest != 0; rest &= rest - 1) {
                gaps[Long.numberOfTrailingZeros(rest)] += worth;
            }
        }
    }
}
