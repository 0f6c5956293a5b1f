package dev.fairlead.backfill;

import dev.fairlead.select.DomainTally;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.LargestSum;
import dev.fairlead.select.Need;
import dev.fairlead.select.Portion;
import dev.fairlead.select.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first moment at which several nodes together have room for a job.
 *
 * <p>It visits, in order of time, only the moments at which some node can take more of the job than was last seen.
 * It does not watch for room that goes away again, so its tally is never too low; when the tally says that the job
 * fits, it looks at those nodes afresh.
 */
final class GangSweep {
    private final BookingCalendar calendar;
    private final SlotRequest request;
    private final Shape shape;
    private final BitSet required;
    private final TournamentTree nextVisits;
    private final int[] capacities;
    private final BitSet able = new BitSet();
    private int ableCount;

    private final LargestSum tally = new LargestSum();
    private final @Nullable DomainTally byDomain;

    GangSweep(BookingCalendar calendar, SlotRequest request, HostSet nodes) {
        this.calendar = calendar;
        this.request = request;
        shape = request.shape();
        required = shape.required();
        byDomain = shape.newTally();
        capacities = new int[calendar.hostCount()];
        nextVisits = new TournamentTree(nodes, request.sizeClass().bounds(calendar));
    }

    /** @param layOut lays the job out over these capacities, or gives nothing if it cannot */
    @Nullable
    Opening first(UnaryOperator<List<Portion>> layOut) {
        while (nextVisits.nextTime() < Seconds.NEVER) {
            long time = Math.max(nextVisits.nextTime(), request.firstAfter(calendar.now()));
            if (request.isTooLateAt(time)) {
                return null;
            }
            while (nextVisits.nextTime() <= time) {
                visit(nextVisits.nextHost(), time);
            }
            if (mightFit()) {
                List<Portion> offers = lookAfresh(time);
                List<Portion> portions = mightFit() ? layOut.apply(offers) : List.of();
                if (!portions.isEmpty()) {
                    return new Opening(time, portions);
                }
            }
        }
        return null;
    }

    private void visit(int host, long time) {
        if (capacities[host] == 0) {
            long bound = request.sizeClass().tighten(calendar, host);
            long start = bound > time ? bound : earliest(host, shape.least(), time);
            if (start > time) {
                nextVisits.put(host, start);
                return;
            }
        }
        note(host, time, capacityOf(roomOf(host, time)));
    }

    private List<Portion> lookAfresh(long time) {
        List<Portion> offers = new ArrayList<>(ableCount);
        for (int host = able.nextSetBit(0); host >= 0; host = able.nextSetBit(host + 1)) {
            if (byDomain != null && !byDomain.isOfUse(host)) {
                continue;
            }
            FreeResources room = roomOf(host, time);
            int capacity = capacityOf(room);
            if (capacity != capacities[host]) {
                note(host, time, capacity);
            }
            if (room != null && capacity > 0) {
                offers.add(new Portion(room, capacity));
            }
        }
        return offers;
    }

    private void note(int host, long time, int capacity) {
        ableCount += Integer.signum(capacity) - Integer.signum(capacities[host]);
        tally.replace(capacities[host], capacity);
        if (byDomain != null) {
            byDomain.note(host, capacities[host], capacity);
        }
        capacities[host] = capacity;
        able.set(host, capacity > 0);
        Need more = shape.beyond(capacity);
        nextVisits.put(host, more == null ? Seconds.NEVER : earliest(host, more, time + 1));
    }

    private boolean mightFit() {
        return ableCount >= shape.minNodes()
                && (byDomain == null || byDomain.mightSuffice())
                && required.stream().allMatch(able::get)
                && tally.ofAtMost(shape.maxNodes()) >= shape.units();
    }

    private long earliest(int host, Need need, long from) {
        return calendar.timeline(host).earliest(need, request.shortest(), request, from, Seconds.NEVER);
    }

    private @Nullable FreeResources roomOf(int host, long time) {
        return calendar.timeline(host).room(time, request.shortest(), request);
    }

    private int capacityOf(@Nullable FreeResources room) {
        return room == null ? 0 : shape.capacity(room);
    }
}
