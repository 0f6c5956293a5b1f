package dev.fairlead.backfill;

import dev.fairlead.select.PodSetPortion;
import dev.fairlead.select.PodSetsRoom;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Selector;
import dev.fairlead.select.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first moment at which a job's pod sets fit. Like {@link GangSweep} it visits the moments at which some node
 * may have more room, keeps totals that are never too low, and looks afresh when they say that the job might fit. Until
 * the largest pod set could fit by itself, it watches for that one alone.
 */
final class PodSetsSweep {
    record Found(long start, PodSetsRoom room, List<PodSetPortion> portions) {}

    /** After so many failed searches the next are made at every second moment, then at every fourth, and so on. */
    private static final int SEARCHES_AT_ONE_STRIDE = 16;

    private final BookingCalendar calendar;
    private final SlotRequest request;
    private final PodSetsShape job;
    private final PodSetsRoom room;
    private final TournamentTree agenda;
    private List<Integer> watched;

    PodSetsSweep(BookingCalendar calendar, SlotRequest request, PodSetsShape job) {
        this.calendar = calendar;
        this.request = request;
        this.job = job;
        room = new PodSetsRoom(job);
        watched = job.largestFirst().subList(0, 1);
        agenda = new TournamentTree(job.largest().nodes(), request.sizeClass().bounds(calendar));
    }

    /** Null if there is no such moment before the cutoff. */
    @Nullable
    Found first(Selector selector, long cutoff) {
        long time = calendar.now();
        while (!room.mightSuffice(watched.getFirst()) && time < cutoff) {
            time = advance(cutoff);
        }
        if (time >= cutoff) {
            return null;
        }
        watched = job.largestFirst();
        for (int place = 0; place < job.nodes().size(); place++) {
            visit(job.nodes().get(place), time);
        }
        int failures = 0;
        long toSkip = 0;
        for (; time < cutoff; time = advance(cutoff)) {
            boolean isLast = agenda.nextTime() >= Seconds.NEVER;
            if (room.mightSuffice() && (toSkip-- <= 0 || isLast) && mightSufficeAfresh(time)) {
                List<PodSetPortion> portions = room.layOut(selector);
                if (!portions.isEmpty()) {
                    return new Found(time, room, portions);
                }
                toSkip = (1L << (++failures / SEARCHES_AT_ONE_STRIDE)) - 1;
            }
        }
        return null;
    }

    /** Takes in all that happens at the next moment, unless that is too late, and returns its time. */
    private long advance(long cutoff) {
        long time = Math.max(agenda.nextTime(), calendar.now() + 1);
        while (time < cutoff && agenda.nextTime() <= time) {
            visit(agenda.nextHost(), time);
        }
        return time;
    }

    private boolean mightSufficeAfresh(long time) {
        for (int host : room.ableHosts()) {
            visit(host, time);
        }
        return room.mightSuffice();
    }

    private void visit(int host, long time) {
        AvailabilityProfile profile = calendar.timeline(host).profile();
        room.put(host, profile.room(time, request.shortest(), request.window()));
        long next = Seconds.NEVER;
        for (int set : watched) {
            Shape podSet = job.podSets().get(set);
            if (room.capacity(set, host) > 0) {
                next = profile.nextStepAfter(time);
                break;
            }
            if (podSet.nodes().contains(host)) {
                next = Math.min(
                        next, profile.earliest(podSet.least(), request.shortest(), request.window(), time + 1, next));
            }
        }
        agenda.put(host, next);
    }
}
