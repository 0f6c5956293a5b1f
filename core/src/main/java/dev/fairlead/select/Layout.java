package dev.fairlead.select;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Lays a job out over nodes that have room for some of it: first those that it must have, then the lightest that
 * suffice, then as few as will do (or for a range, as many as there are), and last the cheapest. Where there are
 * domains, {@link DomainLayout} first narrows the choice.
 */
public final class Layout {
    private record Offer(FreeResources room, int units, int weight, double cost) {
        Host host() {
            return room.host();
        }
    }

    private static final Comparator<Offer> BEST = Comparator.comparingInt(Offer::weight)
            .thenComparingDouble(Offer::cost)
            .thenComparingInt(offer -> offer.host().index());
    private static final Comparator<Offer> LARGEST =
            Comparator.<Offer>comparingInt(offer -> -offer.units()).thenComparing(BEST);

    private final Shape shape;
    private final ToDoubleFunction<Portion> cost;
    private final boolean byWeight;
    private final boolean widest;
    private final List<Offer> taken = new ArrayList<>();
    private final List<Offer> rest = new ArrayList<>();

    private Layout(Shape shape, ToDoubleFunction<Portion> cost, boolean byWeight, boolean widest) {
        this.widest = widest;
        this.byWeight = byWeight;
        this.shape = shape;
        this.cost = cost;
    }

    /**
     * The job's portions in the order of their ranks, or none if it does not fit.
     *
     * @param capacities the most that each node could take
     */
    public static List<Portion> of(Shape shape, List<Portion> capacities, ToDoubleFunction<Portion> cost) {
        return inDomains(shape, cost, true, shape.ask().demand().widest()).closest(capacities);
    }

    /** Likewise, but with no regard to weight, and to domains only as far as the job requires. */
    public static List<Portion> cheapest(Shape shape, List<Portion> capacities, ToDoubleFunction<Portion> cost) {
        return inDomains(shape, cost, false, shape.ask().demand().widest()).cheapest(capacities);
    }

    /** As {@link #of}, but on as few nodes as will do even if the job gives a range. */
    static List<Portion> narrowest(Shape shape, List<Portion> capacities, ToDoubleFunction<Portion> cost) {
        return inDomains(shape, cost, true, false).closest(capacities);
    }

    static List<Portion> narrowestOfAnyWeight(Shape shape, List<Portion> capacities, ToDoubleFunction<Portion> cost) {
        return inDomains(shape, cost, false, false).cheapest(capacities);
    }

    private static DomainLayout inDomains(
            Shape shape, ToDoubleFunction<Portion> cost, boolean byWeight, boolean widest) {
        return new DomainLayout(shape, cost, widest, offers -> new Layout(shape, cost, byWeight, widest).over(offers));
    }

    /** Whether these nodes hold the job, whatever their domains. */
    static boolean fitsAnyhow(Shape shape, List<Portion> capacities) {
        return !new Layout(shape, _ -> 0, false, false).over(capacities).isEmpty();
    }

    /** Whether the job could run if each node had this room. */
    static boolean exists(Shape shape, Function<Host, FreeResources> roomOf) {
        for (HostSet nodes : shape.alternatives()) {
            List<Portion> capacities = new ArrayList<>();
            int nextTry = shape.minNodes();
            for (int place = 0; place < nodes.size(); place++) {
                FreeResources room = roomOf.apply(shape.fleet().host(nodes.get(place)));
                int capacity = shape.capacity(room);
                if (capacity > 0) {
                    capacities.add(new Portion(room, capacity));
                }
                // The first few nodes nearly always do.
                if (capacities.size() == nextTry || place == nodes.size() - 1) {
                    if (!cheapest(shape, capacities, _ -> 0).isEmpty()) {
                        return true;
                    }
                    nextTry *= 4;
                }
            }
        }
        return false;
    }

    private List<Portion> over(List<Portion> capacities) {
        if (capacities.size() < shape.minNodes()) {
            return List.of();
        }
        capacities.forEach(each -> rest.add(offer(each.room(), each.units(), each.units())));
        rest.sort(LARGEST);
        return takeRequired() && takeQuotas() && takeLightest() ? portions() : List.of();
    }

    private Offer offer(FreeResources room, int capacity, int used) {
        return new Offer(
                room, capacity, byWeight ? room.host().weight() : 0, cost.applyAsDouble(new Portion(room, used)));
    }

    private boolean takeRequired() {
        BitSet required = shape.required();
        rest.removeIf(offer -> required.get(offer.host().index()) && taken.add(offer));
        return taken.size() == required.cardinality();
    }

    /** The scarcest quota chooses first, and of the nodes that it could have, those that fewest others could. */
    private boolean takeQuotas() {
        List<Offer> uncounted = new ArrayList<>(taken);
        List<Shape.Quota> quotas = new ArrayList<>(shape.quotas());
        quotas.sort(Comparator.comparingLong(
                quota -> rest.stream().filter(offer -> meets(offer, quota)).count()));
        Comparator<Offer> leastWanted = Comparator.<Offer>comparingLong(offer ->
                        quotas.stream().filter(quota -> meets(offer, quota)).count())
                .thenComparing(LARGEST);
        for (Shape.Quota quota : quotas) {
            List<Offer> counted = first(quota.count(), uncounted, quota, leastWanted);
            List<Offer> added = first(quota.count() - counted.size(), rest, quota, leastWanted);
            if (counted.size() + added.size() < quota.count()) {
                return false;
            }
            uncounted.removeAll(counted);
            rest.removeAll(added);
            taken.addAll(added);
        }
        return taken.size() <= shape.maxNodes();
    }

    private static List<Offer> first(int count, List<Offer> offers, Shape.Quota quota, Comparator<Offer> order) {
        return offers.stream()
                .filter(offer -> meets(offer, quota))
                .sorted(order)
                .limit(count)
                .toList();
    }

    private static boolean meets(Offer offer, Shape.Quota quota) {
        return quota.nodes().contains(offer.host().index());
    }

    private boolean takeLightest() {
        if (!widest) {
            for (int weight :
                    rest.stream().mapToInt(Offer::weight).distinct().sorted().toArray()) {
                if (takeUpTo(weight)) {
                    return true;
                }
            }
        }
        return takeFrom(rest);
    }

    /** A job that has to be split anyway takes all of the lighter nodes before it touches those of this weight. */
    private boolean takeUpTo(int weight) {
        List<Offer> before = List.copyOf(taken);
        if (!takeFrom(rest.stream().filter(offer -> offer.weight() <= weight).toList())) {
            return false;
        }
        List<Offer> lighter =
                rest.stream().filter(offer -> offer.weight() < weight).toList();
        if (taken.size() > 1 && !lighter.isEmpty() && before.size() + lighter.size() < shape.maxNodes()) {
            List<Offer> fewest = List.copyOf(taken);
            taken.clear();
            taken.addAll(before);
            taken.addAll(lighter);
            if (!takeFrom(
                    rest.stream().filter(offer -> offer.weight() == weight).toList())) {
                taken.clear();
                taken.addAll(fewest);
            }
        }
        return true;
    }

    private boolean takeFrom(List<Offer> largestFirst) {
        long missing = shape.units() - unitsOf(taken);
        int open = Math.min(shape.maxNodes() - taken.size(), largestFirst.size());
        int fewest = 0;
        for (long held = 0; held < missing; held += largestFirst.get(fewest++).units()) {
            if (fewest == open) {
                return false;
            }
        }
        int count = widest ? open : Math.max(fewest, shape.minNodes() - taken.size());
        if (count > open) {
            return false;
        }
        if (count > 0) {
            List<Offer> alike = isCountGiven(taken.size() + count)
                    ? best(largestFirst, count, Math.ceilDiv(missing, count))
                    : List.of();
            taken.addAll(alike.size() == count ? alike : largestAndRemainder(largestFirst, count, missing));
        }
        return true;
    }

    private List<Offer> largestAndRemainder(List<Offer> largestFirst, int count, long missing) {
        List<Offer> chosen = new ArrayList<>(largestFirst.subList(0, count - 1));
        chosen.addAll(best(largestFirst.subList(count - 1, largestFirst.size()), 1, missing - unitsOf(chosen)));
        return chosen;
    }

    /** The best offers for so many units each. They keep their capacity, since the layout may yet use more of it. */
    private List<Offer> best(List<Offer> offers, int count, long wanted) {
        int units = (int) Math.max(wanted, shape.division().fewestOnANode());
        return offers.stream()
                .filter(offer -> offer.units() >= units)
                .map(offer -> offer.units() == units ? offer : offer(offer.room(), offer.units(), units))
                .sorted(BEST)
                .limit(count)
                .toList();
    }

    /** Whether the job has so many nodes because it asked for them, and not because it needs them. */
    private boolean isCountGiven(int nodes) {
        return nodes == shape.minNodes() || widest;
    }

    private static long unitsOf(List<Offer> offers) {
        return offers.stream().mapToLong(Offer::units).sum();
    }

    /** Nodes are filled one by one, lightest first, as in Slurm; but GPUs on a given number of nodes are dealt out evenly. */
    private List<Portion> portions() {
        taken.sort(Comparator.comparingInt(Offer::weight).thenComparing(LARGEST));
        boolean evenly = isCountGiven(taken.size()) && shape.least().cards().total() > 0;
        int[] units = new int[taken.size()];
        Arrays.fill(units, 1);
        int left = shape.units() - taken.size();
        for (int place = 0; left > 0; place = (place + 1) % units.length) {
            int more = Math.min(taken.get(place).units() - units[place], evenly ? 1 : left);
            units[place] += more;
            left -= more;
        }
        List<Portion> portions = new ArrayList<>();
        taken.forEach(offer -> portions.add(new Portion(offer.room(), units[portions.size()])));
        portions.sort(Comparator.comparingInt(portion -> portion.room().host().rank()));
        return portions;
    }
}
