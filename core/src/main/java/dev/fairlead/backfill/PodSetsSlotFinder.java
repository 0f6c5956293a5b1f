package dev.fairlead.backfill;

import dev.fairlead.select.Claim;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.PodSetPortion;
import dev.fairlead.select.PodSetsRoom;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Selector;
import dev.fairlead.select.Shape;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@link SlotFinder} does, for a job of several pods or components that differ or may share a node. */
final class PodSetsSlotFinder {
    private final BookingCalendar calendar;
    private final Selector selector;

    /**
     * For each shape, the shortest duration for which the totals, and for which a search, have found no room now. They
     * are kept apart because a search that has failed might succeed in less room, and {@link #mightFitNow} must not.
     */
    private final Map<Object, Long> tooLittleNow = new HashMap<>();

    private final Map<Object, Long> searchedInVain = new HashMap<>();
    private long epoch;

    PodSetsSlotFinder(BookingCalendar calendar, Selector selector) {
        this.calendar = calendar;
        this.selector = selector;
    }

    /** For a request of which {@link #mightFitNow} holds. */
    @Nullable
    Slot now(SlotRequest request, PodSetsShape job, @Nullable Slot former) {
        long now = calendar.now();
        if (former != null
                && canKeep(former, request, now)
                && former.claims().stream().noneMatch(claim -> calendar.isClosed(claim.host()))) {
            return slot(request, now, former.claims());
        }
        Slot full = now(request, job, request.longest());
        return full != null || request.shortest() == request.longest() ? full : now(request, job, request.shortest());
    }

    boolean mightFitNow(SlotRequest request, PodSetsShape job) {
        if (epoch != calendar.epoch()) {
            epoch = calendar.epoch();
            tooLittleNow.clear();
            searchedInVain.clear();
        }
        long duration = request.shortest();
        if (tooLittleNow.getOrDefault(calendar.keyOf(request), Long.MAX_VALUE) <= duration) {
            return false;
        }
        if (hasRoomForItsLargestPod(request)) {
            PodSetsRoom room = new PodSetsRoom(job);
            for (int place = 0; place < job.nodes().size(); place++) {
                int host = job.nodes().get(place);
                FreeResources free = roomNow(host, request, job, duration);
                if (free != null) {
                    room.put(host, free);
                    if (room.mightSuffice()) {
                        return true;
                    }
                }
            }
        }
        tooLittleNow.put(calendar.keyOf(request), duration);
        return false;
    }

    /** In a full cluster this settles it, at next to no cost. */
    private boolean hasRoomForItsLargestPod(SlotRequest request) {
        Shape largest = request.shape();
        BitSet open = request.sizeClass().open(calendar);
        for (int host = open.nextSetBit(0); host >= 0; host = open.nextSetBit(host + 1)) {
            if (largest.nodes().contains(host)) {
                if (!calendar.isClosed(host)
                        && calendar.timeline(host).fitsNow(largest.least(), request.shortest(), request)) {
                    return true;
                }
                request.sizeClass().recheck(calendar, host);
            }
        }
        return false;
    }

    private @Nullable FreeResources roomNow(int host, SlotRequest request, PodSetsShape job, long duration) {
        NodeTimeline timeline = calendar.timeline(host);
        if (!calendar.isClosed(host)) {
            for (Shape podSet : job.podSets()) {
                if (timeline.hasRoomAtFirst(podSet.least())) {
                    return timeline.room(calendar.now(), duration, request);
                }
            }
        }
        return null;
    }

    private @Nullable Slot now(SlotRequest request, PodSetsShape job, long duration) {
        if (searchedInVain.getOrDefault(calendar.keyOf(request), Long.MAX_VALUE) <= duration) {
            return null;
        }
        PodSetsRoom room = PodSetsRoom.of(job, host -> roomNow(host, request, job, duration));
        List<PodSetPortion> portions = room.layOut(selector);
        if (portions.isEmpty()) {
            searchedInVain.put(calendar.keyOf(request), duration);
            return null;
        }
        return settle(request, calendar.now(), duration, room, portions);
    }

    /** The former slot bounds the search, which might not come upon the same layout again. */
    @Nullable
    Slot later(SlotRequest request, PodSetsShape job, @Nullable Slot former) {
        long promised = former == null ? Seconds.NEVER : Math.max(former.start(), request.firstAfter(calendar.now()));
        long cutoff = former != null && canKeep(former, request, promised) ? promised : Seconds.NEVER;
        PodSetsSweep.Found found = new PodSetsSweep(calendar, request, job).first(selector, cutoff);
        long start = found == null ? cutoff : found.start();
        if (start >= Seconds.NEVER || request.isTooLateAt(start)) {
            return null;
        }
        if (former != null && canKeep(former, request, start)) {
            return slot(request, start, former.claims());
        }
        return found == null ? null : settle(request, start, request.shortest(), found.room(), found.portions());
    }

    boolean canKeep(Slot former, SlotRequest request, long start) {
        return former.start() <= start
                && request.job().compactness().isMetBy(former.claims())
                && byHost(former.claims()).stream().allMatch(here -> {
                    FreeResources room = timelineOf(here).room(start, request.shortest(), request);
                    return room != null && Claim.allFit(here, room);
                });
    }

    private Slot settle(
            SlotRequest request, long start, long duration, PodSetsRoom room, List<PodSetPortion> portions) {
        IntFunction<int[]> gaps = host -> calendar.timeline(host).profile().gapsAround(start, start + duration);
        return slot(request, start, selector.claims(room, portions, gaps));
    }

    private Slot slot(SlotRequest request, long start, List<Claim> claims) {
        long until = request.window().end();
        if (request.shortest() < request.longest()) {
            until = Math.min(until, calendar.licenses().lastsUntil(request.licenses(), start));
            for (List<Claim> here : byHost(claims)) {
                until = Math.min(until, timelineOf(here).lastsUntil(room -> Claim.allFit(here, room), start, request));
            }
        }
        return request.slot(start, until, claims);
    }

    private NodeTimeline timelineOf(List<Claim> ofOneHost) {
        return calendar.timeline(ofOneHost.getFirst().host());
    }

    private static Collection<List<Claim>> byHost(List<Claim> claims) {
        return claims.stream().collect(Collectors.groupingBy(Claim::host)).values();
    }
}
