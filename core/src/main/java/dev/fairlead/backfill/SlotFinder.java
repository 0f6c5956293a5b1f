package dev.fairlead.backfill;

import dev.fairlead.select.Claim;
import dev.fairlead.select.DomainTally;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.Layout;
import dev.fairlead.select.Need;
import dev.fairlead.select.NodePicker;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Portion;
import dev.fairlead.select.Selector;
import dev.fairlead.select.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the earliest slot for a request among all that is booked, so that it delays none of that.
 *
 * <p>A job keeps the nodes and cards of its former slot unless it can start sooner than it was to. Were it to choose
 * afresh among equals, it might take the one place that a job behind it was promised.
 */
public final class SlotFinder {
    /** How many nodes that are free at the same future moment are compared. Now, all are. */
    private static final int MOST_TIES = 16;

    private final BookingCalendar calendar;
    private final Selector selector;
    private final PodSetsSlotFinder podSets;

    /** For a shape of several nodes, the shortest duration for which it has found no room now. */
    private final Map<Object, Long> failedNow = new HashMap<>();

    private long failedEpoch;

    public SlotFinder(BookingCalendar calendar, Selector selector) {
        this.calendar = calendar;
        this.selector = selector;
        podSets = new PodSetsSlotFinder(calendar, selector);
    }

    /** A slot that starts now, for the full time limit if there is one. */
    public @Nullable Slot now(SlotRequest request, @Nullable Slot former) {
        long now = calendar.now();
        if (!mightFitNow(request)) {
            return null;
        }
        if (request.job() instanceof PodSetsShape job) {
            return podSets.now(request, job, former);
        }
        if (former != null
                && canKeep(former, request, now)
                && former.claims().stream().noneMatch(this::isClosed)) {
            return slot(request, now, former.claims());
        }
        Slot full = now(request, request.longest());
        return full != null || request.shortest() == request.longest() ? full : now(request, request.shortest());
    }

    /**
     * False if the nodes that have room now do not add up to the request. It stays false for as long as nothing but
     * slots are booked.
     */
    public boolean mightFitNow(SlotRequest request) {
        BitSet open = request.sizeClass().open(calendar);
        if (open.isEmpty()
                || request.isTooLateAt(calendar.now())
                || !calendar.licenses().areFree(request, calendar.now())) {
            return false;
        }
        if (request.job() instanceof PodSetsShape job) {
            return podSets.mightFitNow(request, job);
        }
        Shape shape = request.shape();
        long duration = request.shortest();
        if (!shape.nodes().intersects(open) || hasFailedNow(request, duration)) {
            return false;
        }
        int nodes = 0;
        long units = 0;
        DomainTally byDomain = shape.newTally();
        for (int host = open.nextSetBit(0); host >= 0; host = open.nextSetBit(host + 1)) {
            if (shape.nodes().contains(host) && fitsNow(request, host, duration)) {
                nodes++;
                int capacity = shape.isSingleNode()
                        ? shape.units()
                        : shape.capacity(room(host, request, calendar.now(), duration));
                units += capacity;
                if (byDomain != null) {
                    byDomain.note(host, 0, capacity);
                }
                if (nodes >= shape.minNodes()
                        && units >= shape.units()
                        && (byDomain == null || byDomain.mightSuffice())) {
                    return true;
                }
            }
        }
        noteFailureNow(request, duration);
        return false;
    }

    private boolean fitsNow(SlotRequest request, int host, long duration) {
        boolean fits = !calendar.isClosed(host)
                && calendar.timeline(host).fitsNow(request.shape().least(), duration, request);
        if (!fits) {
            request.sizeClass().recheck(calendar, host);
        }
        return fits;
    }

    private boolean hasFailedNow(SlotRequest request, long duration) {
        if (failedEpoch != calendar.epoch()) {
            failedEpoch = calendar.epoch();
            failedNow.clear();
        }
        return !request.shape().isSingleNode()
                && failedNow.getOrDefault(calendar.keyOf(request), Long.MAX_VALUE) <= duration;
    }

    private void noteFailureNow(SlotRequest request, long duration) {
        if (!request.shape().isSingleNode()) {
            failedNow.put(calendar.keyOf(request), duration);
        }
    }

    private boolean isClosed(Claim claim) {
        return calendar.isClosed(claim.host());
    }

    private @Nullable Slot now(SlotRequest request, long duration) {
        Shape shape = request.shape();
        if (hasFailedNow(request, duration)) {
            return null;
        }
        for (HostSet nodes : shape.alternatives()) {
            List<Portion> places = capacitiesNow(request, nodes, duration);
            List<Portion> portions = lay(shape, ScaleDownDelay.least(calendar, request, places, duration));
            if (!portions.isEmpty()) {
                return settle(request, calendar.now(), duration, portions);
            }
        }
        // Such a search might succeed in less room.
        if (!shape.compactness().isSearchedGreedily()) {
            noteFailureNow(request, duration);
        }
        return null;
    }

    private List<Portion> capacitiesNow(SlotRequest request, HostSet nodes, long duration) {
        Shape shape = request.shape();
        List<Portion> capacities = new ArrayList<>();
        BitSet open = request.sizeClass().open(calendar);
        for (int host = open.nextSetBit(0); host >= 0; host = open.nextSetBit(host + 1)) {
            if (!nodes.contains(host)) {
                continue;
            }
            if (shape.isSingleNode()
                    && !capacities.isEmpty()
                    && isHeavier(host, capacities.getFirst().room())) {
                break;
            }
            if (fitsNow(request, host, duration)) {
                FreeResources room = room(host, request, calendar.now(), duration);
                capacities.add(new Portion(room, shape.isSingleNode() ? shape.units() : shape.capacity(room)));
            }
        }
        return capacities;
    }

    private boolean isHeavier(int host, FreeResources other) {
        return calendar.fleet().host(host).weight() > other.host().weight();
    }

    /** The earliest slot after now, or null if there will never be room. */
    public @Nullable Slot later(SlotRequest request, @Nullable Slot former) {
        if (request.licenses().isEmpty()) {
            return laterOnNodes(request, former);
        }
        // Licences and nodes take turns to put the start off, until they agree on one.
        long from = calendar.now() + 1;
        while (true) {
            long licensed = calendar.licenses().earliest(request, request.shortest(), from);
            Slot slot = licensed >= Seconds.NEVER ? null : laterOnNodes(request.notBefore(licensed), former);
            if (slot == null || calendar.licenses().areFree(request, slot.start())) {
                return slot;
            }
            from = slot.start();
        }
    }

    private @Nullable Slot laterOnNodes(SlotRequest request, @Nullable Slot former) {
        if (request.job() instanceof PodSetsShape job) {
            return podSets.later(request, job, former);
        }
        Opening best = null;
        for (HostSet nodes : request.shape().alternatives()) {
            Opening opening = request.shape().isSingleNode()
                    ? onOneNode(request, nodes)
                    : new GangSweep(calendar, request, nodes).first(capacities -> lay(request.shape(), capacities));
            best = opening != null && (best == null || opening.start() < best.start()) ? opening : best;
        }
        if (former != null && request.job().compactness().isSearchedGreedily()) {
            long promised = Math.max(former.start(), request.firstAfter(calendar.now()));
            if ((best == null || promised < best.start()) && canKeep(former, request, promised)) {
                best = new Opening(promised, List.of());
            }
        }
        if (best == null || request.isTooLateAt(best.start())) {
            return null;
        }
        return former != null && canKeep(former, request, best.start())
                ? slot(request, best.start(), former.claims())
                : settle(request, best.start(), request.shortest(), best.portions());
    }

    private @Nullable Opening onOneNode(SlotRequest request, HostSet nodes) {
        Need need = request.shape().least();
        long duration = request.shortest();
        SizeClass sizeClass = request.sizeClass();
        long[] bounds = sizeClass.bounds(calendar);
        int[] ties = new int[MOST_TIES];
        int tieCount = 0;
        long best = Seconds.NEVER;
        long cutoff = Seconds.NEVER;
        for (int place = 0; place < nodes.size(); place++) {
            int host = nodes.get(place);
            if (bounds[host] >= cutoff || sizeClass.tighten(calendar, host) >= cutoff) {
                continue;
            }
            long from = Math.max(bounds[host], request.firstAfter(calendar.now()));
            long start = calendar.timeline(host).earliest(need, duration, request, from, cutoff);
            if (start >= cutoff) {
                continue;
            }
            if (start < best) {
                best = start;
                tieCount = 0;
            }
            boolean isLight = tieCount == 0 || !isHeavier(host, calendar.fleet().empty(ties[0]));
            if (isLight) {
                ties[tieCount++] = host;
            }
            cutoff = isLight && tieCount < MOST_TIES ? best + 1 : best;
        }
        List<Portion> capacities = new ArrayList<>(tieCount);
        for (int tie = 0; tie < tieCount; tie++) {
            capacities.add(new Portion(
                    room(ties[tie], request, best, duration), request.shape().units()));
        }
        return tieCount == 0 ? null : new Opening(best, lay(request.shape(), capacities));
    }

    private FreeResources room(int host, SlotRequest request, long start, long duration) {
        return Objects.requireNonNull(calendar.timeline(host).room(start, duration, request));
    }

    /** For a job of one node the capacities are all of one weight. */
    private List<Portion> lay(Shape shape, List<Portion> capacities) {
        if (!shape.isSingleNode()) {
            return Layout.of(shape, capacities, portion -> selector.cost(shape, portion.room(), portion.units()));
        }
        return capacities.size() <= 1 ? capacities : List.of(NodePicker.best(shape, capacities, selector));
    }

    /** Whether a slot from a former search is one for this request, beside all that has been booked since. */
    public boolean isStillFree(Slot former, SlotRequest request) {
        return request.isMetBy(former)
                && calendar.licenses().areFree(request, former.start())
                && podSets.canKeep(former, request, former.start());
    }

    private boolean canKeep(Slot former, SlotRequest request, long start) {
        return former.start() <= start
                && request.job().compactness().isMetBy(former.claims())
                && former.claims().stream().allMatch(claim -> {
                    FreeResources room = calendar.timeline(claim.host()).room(start, request.shortest(), request);
                    return room != null && claim.fits(room);
                });
    }

    private Slot settle(SlotRequest request, long start, long duration, List<Portion> portions) {
        return slot(
                request,
                start,
                selector.claims(
                        request.shape(),
                        portions,
                        host -> calendar.timeline(host).profile().gapsAround(start, start + duration)));
    }

    /** Gives the job as much of its time limit as these claims last for. */
    private Slot slot(SlotRequest request, long start, List<Claim> claims) {
        long until = request.window().end();
        if (request.shortest() < request.longest()) {
            until = Math.min(until, calendar.licenses().lastsUntil(request.licenses(), start));
            for (Claim claim : claims) {
                until = Math.min(until, calendar.timeline(claim.host()).lastsUntil(claim::fits, start, request));
            }
        }
        return request.slot(start, until, claims);
    }
}
