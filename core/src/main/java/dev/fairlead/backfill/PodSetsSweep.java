package dev.fairlead.backfill;

import dev.fairlead.select.PodSetPortion;
import dev.fairlead.select.PodSetsRoom;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Selector;
import dev.fairlead.select.Shape;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first moment at which a job's pod sets fit. Like {@link GangSweep} it visits the moments at which some node
 * may have more room, keeps totals that are never too low, and looks afresh when they say that the job might fit. Until
 * the largest pod set could fit by itself, it watches for that one alone.
 */
final class PodSetsSweep {
    record Found(long start, PodSetsRoom room, List<PodSetPortion> portions) {}

    /**
     * Once failed searches have covered so many pod sets, the next are made at every second moment; after as many more
     * at every fourth, and so on.
     */
    private static final int POD_SETS_AT_ONE_STRIDE = 48;

    private final BookingCalendar calendar;
    private final SlotRequest request;
    private final PodSetsShape job;
    private final PodSetsRoom room;
    private final TournamentTree nextVisits;
    private final long[] visited;
    private List<Integer> watched;

    PodSetsSweep(BookingCalendar calendar, SlotRequest request, PodSetsShape job) {
        this.calendar = calendar;
        this.request = request;
        this.job = job;
        room = new PodSetsRoom(job);
        visited = new long[calendar.hostCount()];
        watched = job.largestFirst().subList(0, 1);
        nextVisits =
                new TournamentTree(job.largest().nodes(), request.sizeClass().bounds(calendar));
    }

    /** Null if there is no such moment before the cutoff. */
    @Nullable
    Found first(Selector selector, long cutoff) {
        long time = calendar.now();
        while (time < cutoff && !largestMightFitAfresh(time)) {
            time = advance(cutoff);
        }
        if (time >= cutoff) {
            return null;
        }
        watched = job.largestFirst();
        for (int place = 0; place < job.nodes().size(); place++) {
            visit(job.nodes().get(place), time);
        }
        int failed = 0;
        long toSkip = 0;
        for (; time < cutoff && !request.isTooLateAt(time); time = advance(cutoff)) {
            boolean isLast = nextVisits.nextTime() >= Seconds.NEVER;
            if (room.mightSuffice() && (toSkip-- <= 0 || isLast) && mightSufficeAfresh(time)) {
                List<PodSetPortion> portions = room.layOut(selector);
                if (!portions.isEmpty()) {
                    return new Found(time, room, portions);
                }
                failed += Math.min(watched.size(), POD_SETS_AT_ONE_STRIDE);
                toSkip = (1L << (failed / POD_SETS_AT_ONE_STRIDE)) - 1;
            }
        }
        return null;
    }

    /** Takes in all that happens at the next moment, unless that is too late, and returns its time. */
    private long advance(long cutoff) {
        long time = Math.max(nextVisits.nextTime(), request.firstAfter(calendar.now()));
        while (time < cutoff && nextVisits.nextTime() <= time) {
            int host = nextVisits.nextHost();
            boolean lacksRoomForLargest = watched.size() == 1 && room.capacity(watched.getFirst(), host) == 0;
            long bound = lacksRoomForLargest ? request.sizeClass().tighten(calendar, host) : time;
            if (bound > time) {
                nextVisits.put(host, bound);
            } else {
                visit(host, time);
            }
        }
        return time;
    }

    private boolean largestMightFitAfresh(long time) {
        int largest = watched.getFirst();
        if (room.mightSuffice(largest)) {
            lookAfresh(time, host -> room.capacity(largest, host) > 0);
        }
        return room.mightSuffice(largest);
    }

    /** A small pod may have room on every node, so those of the largest are looked at first. */
    private boolean mightSufficeAfresh(long time) {
        if (largestMightFitAfresh(time) && room.mightSuffice()) {
            lookAfresh(time, _ -> true);
        }
        return room.mightSuffice() && room.mightSufficeTogether();
    }

    private void lookAfresh(long time, IntPredicate isWorthIt) {
        for (int host : room.ableHosts()) {
            if (visited[host] != time && isWorthIt.test(host)) {
                visit(host, time);
            }
        }
    }

    private void visit(int host, long time) {
        visited[host] = time;
        NodeTimeline timeline = calendar.timeline(host);
        room.put(host, timeline.room(time, request.shortest(), request));
        long next = Seconds.NEVER;
        for (int set : watched) {
            Shape podSet = job.podSets().get(set);
            if (room.capacity(set, host) > 0) {
                next = timeline.profile().nextStepAfter(time);
                break;
            }
            if (podSet.nodes().contains(host)) {
                next = Math.min(next, timeline.earliest(podSet.least(), request.shortest(), request, time + 1, next));
            }
        }
        nextVisits.put(host, next);
    }
}
