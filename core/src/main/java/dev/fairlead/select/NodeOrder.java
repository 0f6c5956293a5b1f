package dev.fairlead.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/** The orders in which a pod set of a workload tries the nodes. */
final class NodeOrder {
    /** A node, the most pods that it is to take, and what speaks against it. */
    record Offer(Host host, int pods, double cost) {}

    /** Which domains a pod set gets. Only the first minds them for a pod set that requires nothing. */
    private enum Choice {
        CLOSEST,
        CHEAPEST,
        ROOMIEST
    }

    /** One such order. */
    interface Rule {
        /** The pod sets in {@code later} have yet to be placed after this one. */
        List<Offer> offers(PodSetsRoom room, int set, List<Integer> later, IntPredicate isUsed);
    }

    private static final Comparator<Offer> LIGHTEST =
            Comparator.comparingInt(offer -> offer.host().weight());
    private static final Comparator<Offer> CHEAPEST = Comparator.comparingDouble(Offer::cost);
    private static final Comparator<Offer> LARGEST = Comparator.comparingInt(offer -> -offer.pods());

    /** Keeps off the nodes that the later pod sets depend on. */
    static final Rule LEAST_WANTED = (room, set, later, _) -> sorted(
            offers(room, set, Choice.CHEAPEST, host -> room.contention(host, later) / room.capacity(set, host)),
            CHEAPEST.thenComparing(LIGHTEST).thenComparing(LARGEST));

    /** The nodes that the job has, and then the roomiest. */
    static final Rule FEWEST_NODES = (room, set, _, isUsed) -> sorted(
            offers(room, set, Choice.ROOMIEST, host -> (double) -room.room(host).cpuMillis()),
            Comparator.<Offer, Boolean>comparing(
                            offer -> !isUsed.test(offer.host().index()))
                    .thenComparing(LARGEST)
                    .thenComparing(CHEAPEST));

    private NodeOrder() {}

    /** The lightest nodes, and among those what the partition's placement prefers. */
    static Rule preferred(Selector selector) {
        return (room, set, _, _) -> {
            Shape pod = room.job().podSets().get(set);
            List<Offer> offers = offers(room, set, Choice.CLOSEST, host -> selector.cost(pod, room.room(host), 1));
            return pod.ask().spread() ? spread(offers, room.unplaced(set)) : packed(offers, room.unplaced(set));
        };
    }

    /** As few nodes as will do, with the pods that are left over on the cheapest node that holds them. */
    private static List<Offer> packed(List<Offer> offers, int pods) {
        offers.sort(LIGHTEST.thenComparing(LARGEST).thenComparing(CHEAPEST));
        int last = 0;
        int left = pods;
        while (last < offers.size() && offers.get(last).pods() < left) {
            left -= offers.get(last++).pods();
        }
        int end = last;
        while (end < offers.size()
                && offers.get(end).pods() >= left
                && LIGHTEST.compare(offers.get(end), offers.get(last)) == 0) {
            end++;
        }
        offers.subList(last, end).sort(CHEAPEST);
        return offers;
    }

    /** Lighter nodes are filled, and those of the weight that completes the pod set are dealt one pod each in turn. */
    private static List<Offer> spread(List<Offer> offers, int pods) {
        offers.sort(LIGHTEST.thenComparing(CHEAPEST));
        int[] dealt = new int[offers.size()];
        int left = pods;
        for (int first = 0, end = 0; first < offers.size() && left > 0; first = end) {
            while (end < offers.size() && LIGHTEST.compare(offers.get(end), offers.get(first)) == 0) {
                end++;
            }
            for (int before = -1; left != before; ) {
                before = left;
                for (int place = first; place < end && left > 0; place++) {
                    if (dealt[place] < offers.get(place).pods()) {
                        dealt[place]++;
                        left--;
                    }
                }
            }
        }
        for (int place = 0; place < offers.size() && dealt[place] > 0; place++) {
            Offer offer = offers.get(place);
            offers.set(place, new Offer(offer.host(), dealt[place], offer.cost()));
        }
        return offers;
    }

    /** The nodes with room, of the domains that the pod set is to have. */
    private static List<Offer> offers(PodSetsRoom room, int set, Choice choice, IntToDoubleFunction cost) {
        List<Portion> portions = new ArrayList<>();
        for (int host : room.ableHosts()) {
            if (room.capacity(set, host) > 0) {
                portions.add(new Portion(room.room(host), room.capacity(set, host)));
            }
        }
        DomainRule rule = room.job().domainRule(set);
        if (rule.binds()
                || (choice == Choice.CLOSEST && room.job().podSets().get(set).keepsClose())) {
            portions = inDomains(rule, portions, choice, portion -> cost.applyAsDouble(portion.host()));
        }
        List<Offer> offers = new ArrayList<>();
        for (Portion portion : portions) {
            offers.add(new Offer(portion.room().host(), portion.units(), cost.applyAsDouble(portion.host())));
        }
        return offers;
    }

    private static List<Portion> inDomains(
            DomainRule rule, List<Portion> portions, Choice choice, ToDoubleFunction<Portion> cost) {
        DomainPicker picker = new DomainPicker(rule, 1, new BitSet(), _ -> true, cost);
        return switch (choice) {
            case CLOSEST -> picker.closest(portions, DomainRoom.TIGHTEST);
            case ROOMIEST -> picker.closest(portions, DomainRoom.TIGHTEST.reversed());
            case CHEAPEST ->
                picker.cheapestOfEach(portions).stream()
                        .min(Comparator.comparingDouble(
                                each -> each.stream().mapToDouble(cost).sum() / each.size()))
                        .orElse(List.of());
        };
    }

    private static List<Offer> sorted(List<Offer> offers, Comparator<Offer> order) {
        offers.sort(order);
        return offers;
    }
}
