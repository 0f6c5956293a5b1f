package dev.fairlead.preempt;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.select.FreeResources;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.Layout;
import dev.fairlead.select.Need;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Portion;
import dev.fairlead.select.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cheapest set of running jobs without which a request has a concrete place at a given time, beside all that is
 * booked for jobs of higher priority.
 *
 * <p>On each node the search is exact, unless it takes more than a few hundred trials. A job of several nodes takes
 * those that are cheapest one by one, and then spares every victim that it can do without.
 */
public final class VictimSearch {
    private static final int MOST_TRIALS = 300;
    private static final Comparator<Candidate> DEAREST_FIRST = Comparator.comparingDouble(Candidate::cost)
            .thenComparingInt(Candidate::holder)
            .reversed();

    private final BookingCalendar calendar;
    private final SlotRequest request;
    private final Shape shape;
    private final Map<Integer, Candidate> candidates;
    private final long start;

    /** @param candidates by their numbers; those that would not be gone by {@code start} are left alone */
    public VictimSearch(BookingCalendar calendar, SlotRequest request, Map<Integer, Candidate> candidates, long start) {
        this.calendar = calendar;
        this.request = request;
        this.candidates = candidates;
        this.start = start;
        shape = request.shape();
    }

    /** None if no set of them would do. */
    public List<Candidate> victims() {
        if (request.job() instanceof PodSetsShape job) {
            return new PodSetsVictimSearch(calendar, request, job, candidates.values(), start).victims();
        }
        return shape.alternatives().stream()
                .map(nodes -> shape.isSingleNode() ? onOneNode(nodes) : onSeveralNodes(nodes))
                .filter(victims -> !victims.isEmpty())
                .min(Comparator.comparingDouble(VictimSearch::costOf))
                .orElse(List.of());
    }

    private List<Candidate> onOneNode(HostSet nodes) {
        List<Candidate> best = List.of();
        for (int place = 0; place < nodes.size(); place++) {
            double toBeat = best.isEmpty() ? Double.POSITIVE_INFINITY : costOf(best);
            List<Candidate> victims = new OnNode(nodes.get(place), shape.least(), toBeat).cheapest();
            best = victims == null ? best : victims;
        }
        return best;
    }

    private List<Candidate> onSeveralNodes(HostSet nodes) {
        List<Portion> capacities = new ArrayList<>();
        for (int place = 0; place < nodes.size(); place++) {
            FreeResources room = calendar.roomWithout(nodes.get(place), this::canGo, request, start);
            int capacity = room == null ? 0 : shape.capacity(room);
            if (room != null && capacity > 0) {
                capacities.add(new Portion(room, capacity));
            }
        }
        List<Portion> portions = Layout.cheapest(shape, capacities, portion -> sharedCostOf(victimsFor(portion)));
        List<Candidate> victims = new ArrayList<>(portions.stream()
                .flatMap(portion -> victimsFor(portion).stream())
                .distinct()
                .sorted(DEAREST_FIRST)
                .toList());
        BitSet gone = numbersOf(victims);
        victims.removeIf(victim -> {
            gone.clear(victim.holder());
            boolean spared = portions.stream()
                    .allMatch(portion -> fits(portion.room().host().index(), shape.need(portion.units()), gone));
            gone.set(victim.holder(), !spared);
            return spared;
        });
        return victims;
    }

    private List<Candidate> victimsFor(Portion portion) {
        OnNode node = new OnNode(portion.room().host().index(), shape.need(portion.units()), Double.POSITIVE_INFINITY);
        return Objects.requireNonNull(node.cheapest());
    }

    /** A victim of several nodes is paid for once, so each node bears its part of as many as the job can use. */
    private double sharedCostOf(List<Candidate> victims) {
        return victims.stream()
                .mapToDouble(victim -> victim.cost() / Math.min(calendar.nodesOf(victim.holder()), shape.minNodes()))
                .sum();
    }

    private boolean canGo(int holder) {
        Candidate candidate = candidates.get(holder);
        return candidate != null && candidate.goneBy() <= start;
    }

    private boolean fits(int host, Need need, BitSet gone) {
        FreeResources room = calendar.roomWithout(host, gone::get, request, start);
        return room != null && need.fits(room);
    }

    private static BitSet numbersOf(List<Candidate> victims) {
        BitSet numbers = new BitSet();
        victims.forEach(victim -> numbers.set(victim.holder()));
        return numbers;
    }

    private static double costOf(List<Candidate> victims) {
        return victims.stream().mapToDouble(Candidate::cost).sum();
    }

    /** Branch and bound from "all go", sparing the dearest first; so the first answer already has no one to spare. */
    private final class OnNode {
        private final int host;
        private final Need need;
        private final List<Candidate> here;
        private final BitSet gone;
        private double toBeat;
        private int trials;
        private @Nullable List<Candidate> best;

        OnNode(int host, Need need, double toBeat) {
            this.host = host;
            this.need = need;
            this.toBeat = toBeat;
            here = Arrays.stream(calendar.holders(host))
                    .filter(VictimSearch.this::canGo)
                    .mapToObj(holder -> Objects.requireNonNull(candidates.get(holder)))
                    .filter(candidate -> candidate.cost() < toBeat)
                    .sorted(DEAREST_FIRST)
                    .toList();
            gone = numbersOf(here);
        }

        /** Null if there is no set that is cheaper than the one to beat. */
        @Nullable
        List<Candidate> cheapest() {
            if (fits(host, need, gone)) {
                decide(0, 0);
            }
            return best;
        }

        private void decide(int next, double cost) {
            if (cost >= toBeat || (trials > MOST_TRIALS && (best != null || Double.isFinite(toBeat)))) {
                return;
            }
            if (next == here.size()) {
                best = here.stream()
                        .filter(candidate -> gone.get(candidate.holder()))
                        .toList();
                toBeat = cost;
                return;
            }
            Candidate candidate = here.get(next);
            gone.clear(candidate.holder());
            trials++;
            if (fits(host, need, gone)) {
                decide(next + 1, cost);
            }
            gone.set(candidate.holder());
            decide(next + 1, cost + candidate.cost());
        }
    }
}
