package dev.fairlead.select;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Narrows the nodes that have room for a job to those of the domains that it is to have. Any way of laying it out over
 * what is left keeps to its {@link DomainRule}.
 *
 * <p>The closest choice is made on the lightest nodes that allow one. It is the finest domain that holds all of the
 * job, and within that the fewest domains of each finer level. Ties go to fewer nodes, and then to the tightest fit.
 */
final class DomainPicker {
    private static final Comparator<Portion> BY_RANK =
            Comparator.comparingInt(offer -> offer.room().host().rank());

    private final DomainRule rule;
    private final Domains domains;
    private final int nodes;
    private final BitSet required;
    private final Predicate<List<Portion>> accepts;
    private final ToDoubleFunction<Portion> cost;

    /**
     * @param nodes the fewest that the choice must have
     * @param accepts a further test of nodes that have enough room in all
     */
    DomainPicker(
            DomainRule rule,
            int nodes,
            BitSet required,
            Predicate<List<Portion>> accepts,
            ToDoubleFunction<Portion> cost) {
        this.rule = rule;
        this.nodes = nodes;
        this.required = required;
        this.accepts = accepts;
        this.cost = cost;
        domains = rule.domains();
    }

    /** None if the job does not fit. The order says which of two domains that would both do is used. */
    List<Portion> closest(List<Portion> capacities, Comparator<DomainRoom> order) {
        List<Portion> offers = usable(capacities);
        int[] weights = offers.stream()
                .mapToInt(offer -> offer.room().host().weight())
                .distinct()
                .sorted()
                .toArray();
        int lightest = firstThat(
                weights.length - 1,
                place -> !closestOf(upTo(weights[place], offers), order).isEmpty());
        return weights.length < 2
                ? closestOf(offers, order)
                : ofSeveralWeights(upTo(weights[lightest], offers), weights[lightest], order);
    }

    /** As without domains, all the lighter nodes are taken first; or if the rule binds, the domains that have most. */
    private List<Portion> ofSeveralWeights(List<Portion> offers, int heaviest, Comparator<DomainRoom> order) {
        BitSet lighter = (BitSet) required.clone();
        offers.stream()
                .filter(offer -> offer.room().host().weight() < heaviest)
                .forEach(offer -> lighter.set(offer.host()));
        if (!rule.binds() && lighter.cardinality() < rule.size().maxNodes()) {
            return new DomainPicker(rule, nodes, lighter, accepts, cost).closestOf(offers, order);
        }
        Comparator<DomainRoom> mostOfThem = Comparator.comparingLong(room -> -room.offers().stream()
                .filter(offer -> lighter.get(offer.host()))
                .count());
        return closestOf(offers, lighter.isEmpty() ? order : mostOfThem.thenComparing(order));
    }

    /** For each domain that could enclose the job, its cheapest nodes that keep to the rule. Weight does not count. */
    List<List<Portion>> cheapestOfEach(List<Portion> capacities) {
        List<List<Portion>> choices = new ArrayList<>();
        for (DomainRoom room : rooms(usable(capacities), rule.within())) {
            List<Portion> offers = !holds(room) ? List.of() : rule.hasSpan() ? cheapestSpan(room) : room.offers();
            if (rule.hasSegments()) {
                offers = new SegmentPicker(rule, required, cost).cheapest(offers);
            }
            if (!offers.isEmpty()) {
                choices.add(offers);
            }
        }
        return choices;
    }

    private List<Portion> cheapestSpan(DomainRoom room) {
        record Priced(DomainRoom room, double cost) {}
        List<Portion> cheapest = offersOf(rooms(room.offers(), rule.spanLevel()).stream()
                .map(each -> new Priced(
                        each, each.offers().stream().mapToDouble(cost).sum() / each.units()))
                .sorted(Comparator.comparing(Priced::room, DomainRoom.NAMED_FIRST)
                        .thenComparingDouble(Priced::cost)
                        .thenComparingInt(each -> -each.room.units()))
                .limit(rule.span())
                .map(Priced::room)
                .toList());
        return holds(cheapest) ? cheapest : withinSpan(fewest(room.offers(), rule.spanLevel(), DomainRoom.TIGHTEST));
    }

    private List<Portion> usable(List<Portion> capacities) {
        List<Portion> offers = new ArrayList<>(capacities.size());
        for (Portion offer : capacities) {
            if (rule.admits(offer.host()) && rule.unitsOf(offer.units()) > 0) {
                offers.add(offer);
            }
        }
        offers.sort(BY_RANK);
        return offers;
    }

    private List<Portion> upTo(int weight, List<Portion> offers) {
        return offers.stream()
                .filter(offer -> offer.room().host().weight() <= weight || required.get(offer.host()))
                .toList();
    }

    /** Segments say what must be close, so at their level they fill the tightest domains, and not the fewest. */
    private int finestToNarrow() {
        return rule.hasSegments()
                ? Math.max(rule.segmentLevel() - 1, Math.max(rule.spanLevel(), rule.within()))
                : domains.finest();
    }

    private List<Portion> closestOf(List<Portion> offers, Comparator<DomainRoom> order) {
        for (int level = finestToNarrow(); level >= rule.within(); level--) {
            List<Portion> best = List.of();
            int[] least = {Integer.MAX_VALUE};
            for (DomainRoom room : rooms(offers, level).stream().sorted(order).toList()) {
                List<Portion> chosen = holds(room) ? narrowed(room.offers(), level, order) : List.of();
                int[] spread = chosen.isEmpty() ? least : spreadOf(chosen, level);
                if (Arrays.compare(spread, least) < 0) {
                    best = chosen;
                    least = spread;
                }
            }
            if (!best.isEmpty()) {
                return rule.hasSegments() ? new SegmentPicker(rule, required, cost).inOrder(best, order) : best;
            }
        }
        return List.of();
    }

    /** How many domains of each level below this one the choice has, and last how many nodes it needs. */
    private int[] spreadOf(List<Portion> chosen, int level) {
        int[] spread = new int[finestToNarrow() - level + 1];
        for (int finer = level + 1; finer <= finestToNarrow(); finer++) {
            spread[finer - level - 1] = domains.split(chosen, finer).size();
        }
        spread[spread.length - 1] = nodesNeeded(chosen);
        return spread;
    }

    /** Few coarse domains may mean too many of the level that the rule counts, and then that level goes first. */
    private List<Portion> narrowed(List<Portion> offers, int level, Comparator<DomainRoom> order) {
        List<Portion> chosen = offers;
        for (int finer = level + 1; finer <= finestToNarrow(); finer++) {
            chosen = fewest(chosen, finer, order);
        }
        chosen = withinSpan(chosen);
        return chosen.isEmpty() && level + 1 < rule.spanLevel()
                ? narrowed(offers, rule.spanLevel() - 1, order)
                : chosen;
    }

    private List<Portion> withinSpan(List<Portion> chosen) {
        return rule.hasSpan() && domains.split(chosen, rule.spanLevel()).size() > rule.span() ? List.of() : chosen;
    }

    /** The roomiest domains of the level; but at the finest, the remainder goes to the first in order that holds it. */
    private List<Portion> fewest(List<Portion> offers, int level, Comparator<DomainRoom> order) {
        List<DomainRoom> rooms = new ArrayList<>(rooms(offers, level));
        rooms.sort(DomainRoom.NAMED_FIRST
                .thenComparingDouble(room -> -shareOfTheJob(room))
                .thenComparing(order));
        int count = firstThat(rooms.size(), tried -> holds(offersOf(rooms.subList(0, tried))));
        if (level == finestToNarrow()) {
            List<DomainRoom> others = rooms.subList(0, count - 1);
            long units = others.stream().mapToLong(DomainRoom::units).sum();
            int has = others.stream().mapToInt(room -> room.offers().size()).sum();
            for (DomainRoom last : rooms.stream().skip(count - 1).sorted(order).toList()) {
                if (units + last.units() >= rule.size().units()
                        && has + last.offers().size() >= nodes) {
                    List<Portion> chosen = offersOf(others);
                    chosen.addAll(last.offers());
                    if (holds(chosen)) {
                        return chosen;
                    }
                }
            }
        }
        return offersOf(rooms.subList(0, count));
    }

    private double shareOfTheJob(DomainRoom room) {
        return Math.min(
                (double) room.offers().size() / nodes,
                (double) room.units() / rule.size().units());
    }

    /** A domain that can take no segment is left out. */
    private List<DomainRoom> rooms(List<Portion> offers, int level) {
        return DomainRoom.each(rule, offers, level, required).stream()
                .filter(room -> room.units() > 0)
                .toList();
    }

    private static List<Portion> offersOf(List<DomainRoom> rooms) {
        List<Portion> offers = new ArrayList<>();
        rooms.forEach(room -> offers.addAll(room.offers()));
        return offers;
    }

    private boolean holds(List<Portion> offers) {
        return holds(DomainRoom.of(rule, offers, required));
    }

    private boolean holds(DomainRoom room) {
        return room.units() >= rule.size().units()
                && room.offers().size() >= nodes
                && room.named() == required.cardinality()
                && (rule.size().maxNodes() >= rule.size().units()
                        || nodesNeeded(room.offers()) <= rule.size().maxNodes())
                && accepts.test(room.offers());
    }

    private int nodesNeeded(List<Portion> offers) {
        if (nodes >= rule.size().units()) {
            return nodes;
        }
        int[] units = offers.stream().mapToInt(Portion::units).sorted().toArray();
        int count = 0;
        for (long held = 0; held < rule.size().units() && count < units.length; ) {
            held += units[units.length - ++count];
        }
        return Math.max(nodes, count);
    }

    /** The least number from 0 that passes, given that all above it do; {@code last} is taken to, untried. */
    static int firstThat(int last, IntPredicate passes) {
        int low = 0;
        int high = last;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (passes.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
