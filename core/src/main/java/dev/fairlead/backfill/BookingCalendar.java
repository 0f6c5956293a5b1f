package dev.fairlead.backfill;

import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Claim;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every node's future during one pass: first the reservations and running jobs go in, then slots by priority. */
public final class BookingCalendar {
    /** A running job's claims, and when they end. Its place in the list of holdings is its number. */
    public record Holding(List<Claim> claims, long end, Tenancy tenancy, Tres licenses) {
        private BitSet hosts() {
            BitSet hosts = new BitSet();
            claims.forEach(claim -> hosts.set(claim.host()));
            return hosts;
        }
    }

    private final Fleet fleet;
    private final long now;
    private final NodeTimeline[] timelines;
    private final BitSet closed = new BitSet();
    private final BitSet removable = new BitSet();
    private final LongSupplier epochs;
    private final LicenseTimeline licenses;
    private long epoch;

    /** Whether any booking keeps other owners off its node. */
    private boolean hasExclusiveTenant;

    /** For the running jobs that hold licences and were given another end, that end. */
    private final Map<Integer, Long> licensesEnd = new HashMap<>();

    private List<Holding> holdings = List.of();

    /** For each running job, 0 until somebody asks. */
    private int[] nodeCounts = new int[0];

    BookingCalendar(Fleet fleet, Tres licenses, long now, LongSupplier epochs) {
        this.licenses = new LicenseTimeline(licenses, now);
        this.fleet = fleet;
        this.now = now;
        this.epochs = epochs;
        epoch = epochs.getAsLong();
        timelines = new NodeTimeline[fleet.hosts().size()];
        for (int host = 0; host < timelines.length; host++) {
            timelines[host] = new NodeTimeline(fleet.empty(host), now);
        }
    }

    public long now() {
        return now;
    }

    public void reserve(int host, Window window) {
        timelines[host].reserve(window);
    }

    /** Says that an autoscaler removes these nodes once they are idle. */
    public void markRemovable(BitSet hosts) {
        removable.or(hosts);
    }

    boolean hasRemovableNodes() {
        return !removable.isEmpty();
    }

    boolean isRemovable(int host) {
        return removable.get(host);
    }

    public void hold(List<Holding> running) {
        holdings = running;
        nodeCounts = new int[running.size()];
        List<Booking> displaced = new ArrayList<>();
        for (int holder = 0; holder < running.size(); holder++) {
            Holding holding = running.get(holder);
            licenses.take(holding.licenses(), now, holding.end());
            hasExclusiveTenant |= holding.tenancy().exclusive();
            for (Claim claim : holding.claims()) {
                Booking booking = new Booking(claim, now, holding.end(), holder, holding.tenancy());
                if (isDisplaced(claim)) {
                    displaced.add(booking);
                } else {
                    timelines[claim.host()].book(booking);
                }
            }
        }
        displaced.sort(Comparator.comparingLong(Booking::end).reversed());
        for (Booking booking : displaced) {
            Claim claim = booking.claim();
            long cards = Masks.lowest(idleNow(claim.host()), Long.bitCount(claim.cards()));
            timelines[claim.host()].book(
                    new Booking(claim.withCards(cards), now, booking.end(), booking.holder(), booking.tenancy()));
        }
    }

    /** Counted cards have no identity: when the count falls, or foreign pods take some, a job has whichever are left. */
    private boolean isDisplaced(Claim claim) {
        return switch (fleet.host(claim.host()).node().cardDelivery()) {
            case CardDelivery.ByUuid _ -> false;
            case CardDelivery.ByCount _ -> (claim.cards() & ~idleNow(claim.host())) != 0;
        };
    }

    private long idleNow(int host) {
        return timelines[host].profile().idleAtFirst();
    }

    /**
     * Books a slot for the request's owner, with its licences. One whose start has passed is booked from now.
     *
     * @param wholeNodes keep every other job off its nodes meanwhile
     */
    public void book(Slot slot, boolean wholeNodes, SlotRequest request) {
        Tenancy tenancy = request.tenancy();
        long late = Math.max(0, now - slot.start());
        licenses.take(request.licenses(), slot.start() + late, slot.end() + late);
        hasExclusiveTenant |= tenancy.exclusive();
        for (Claim claim : slot.claims()) {
            timelines[claim.host()].book(new Booking(
                    wholeNodes ? claim.alone() : claim,
                    slot.start() + late,
                    slot.end() + late,
                    Booking.PLANNED,
                    tenancy));
        }
    }

    /** Lets no more jobs start now on these nodes. */
    public void close(HostSet nodes) {
        nodes.addTo(closed);
    }

    /** Has a running job end at this time, or at its own end if that is sooner. A later call takes its place. */
    public void endBy(int holder, long time) {
        Holding holding = holdings.get(holder);
        holding.hosts().stream().forEach(host -> timelines[host].endAt(holder, Math.min(time, holding.end())));
        if (!holding.licenses().isEmpty()) {
            long end = Math.min(time, holding.end());
            licenses.take(holding.licenses().times(-1), now, licensesEnd.getOrDefault(holder, holding.end()));
            licenses.take(holding.licenses(), now, end);
            licensesEnd.put(holder, end);
        }
        epoch = epochs.getAsLong();
    }

    public LicenseTimeline licenses() {
        return licenses;
    }

    /**
     * Requests with equal keys find the same room, for the same duration. That is their shape, unless it matters whose
     * they are.
     */
    public Object keyOf(SlotRequest request) {
        return hasExclusiveTenant || request.tenancy().exclusive()
                ? List.of(request.job(), request.tenancy())
                : request.job();
    }

    /** The numbers of the running jobs on a node. */
    public int[] holders(int host) {
        List<Booking> bookings = timelines[host].bookings();
        int[] holders = new int[bookings.size()];
        int count = 0;
        for (Booking booking : bookings) {
            if (booking.holder() != Booking.PLANNED) {
                holders[count++] = booking.holder();
            }
        }
        // A job has one booking for each of its pods here.
        Arrays.sort(holders, 0, count);
        return IntStream.range(0, count)
                .filter(place -> place == 0 || holders[place] != holders[place - 1])
                .map(place -> holders[place])
                .toArray();
    }

    public int nodesOf(int holder) {
        if (nodeCounts[holder] == 0) {
            nodeCounts[holder] = holdings.get(holder).hosts().cardinality();
        }
        return nodeCounts[holder];
    }

    /** The nodes of a running job, each once. */
    public int[] hostsOf(int holder) {
        return holdings.get(holder).hosts().stream().toArray();
    }

    /**
     * When the next slot or reservation begins on any of the slot's nodes, or {@link Seconds#NEVER}. Whether that would fit
     * beside it is not asked, since later jobs may be given the room to spare on the strength of its end.
     */
    public long nextUseAfter(Slot slot) {
        long next = Seconds.NEVER;
        for (Claim claim : slot.claims()) {
            next = Math.min(next, timelines[claim.host()].nextStartFrom(slot.end()));
        }
        return next;
    }

    /** The running job on the slot's nodes that is the last to end before it. */
    public OptionalInt lastBefore(Slot slot) {
        return slot.claims().stream()
                .flatMap(claim -> timelines[claim.host()].bookings().stream())
                .filter(booking -> booking.holder() != Booking.PLANNED && booking.end() <= slot.start())
                .max(Comparator.comparingLong(Booking::end))
                .map(booking -> OptionalInt.of(booking.holder()))
                .orElse(OptionalInt.empty());
    }

    /** The room that a request would find on a node at that time if these running jobs were gone; null if it is barred. */
    public @Nullable FreeResources roomWithout(int host, IntPredicate isGone, SlotRequest request, long start) {
        return timelines[host].roomWithout(isGone, start, request);
    }

    /** What the node has free at this moment, to a job of no reservation; null while it is reserved. */
    public @Nullable FreeResources roomNow(int host) {
        return timelines[host].profile().room(now, 1, Window.OPEN);
    }

    boolean isClosed(int host) {
        return closed.get(host);
    }

    /** Changes whenever room has been added, which outdates what size classes know. */
    long epoch() {
        return epoch;
    }

    int hostCount() {
        return timelines.length;
    }

    NodeTimeline timeline(int host) {
        return timelines[host];
    }

    Fleet fleet() {
        return fleet;
    }
}
