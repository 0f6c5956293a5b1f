package dev.fairlead.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives each component of a heterogeneous job nodes of its own. First each takes as few as will do, the one with the
 * least choice first; one that is left without goes to the front, and all try again. Only when all have some does a
 * component with a range of nodes take more.
 */
final class ComponentLayout {
    private final PodSetsRoom room;
    private final PodSetsShape job;
    private final int[] hosts;

    /** Each component's portions so far. */
    private final Map<Integer, List<Portion>> placed = new TreeMap<>();

    private ComponentLayout(PodSetsRoom room) {
        this.room = room;
        job = room.job();
        hosts = room.ableHosts();
    }

    static List<PodSetPortion> layOut(PodSetsRoom room, @Nullable Selector selector) {
        ComponentLayout layout = new ComponentLayout(room);
        if (!(selector != null && layout.placeAsPreferred(selector)) && !layout.placeAnyhow()) {
            return List.of();
        }
        if (selector != null) {
            layout.widen(selector);
        }
        List<PodSetPortion> portions = new ArrayList<>();
        layout.placed.forEach((set, own) -> own.forEach(
                each -> portions.add(new PodSetPortion(set, each.room().host().index(), each.units()))));
        return List.copyOf(portions);
    }

    private boolean placeAsPreferred(Selector selector) {
        return room.tightestFirst().stream()
                .allMatch(set -> place(set, (shape, offers) -> Layout.narrowest(shape, offers, cost(selector, shape))));
    }

    private boolean placeAnyhow() {
        List<Integer> order = new ArrayList<>(room.tightestFirst());
        Set<List<Integer>> tried = new HashSet<>();
        while (tried.size() < 2 * order.size() && tried.add(List.copyOf(order))) {
            placed.clear();
            int turn = 0;
            while (turn < order.size() && placeOutOfTheWay(order.get(turn), order.subList(turn + 1, order.size()))) {
                turn++;
            }
            if (turn == order.size()) {
                return true;
            }
            order.addFirst(order.remove(/* index */ turn));
        }
        return false;
    }

    /** On nodes that no later component could use, or else on those that they want least. */
    private boolean placeOutOfTheWay(int set, List<Integer> later) {
        ToDoubleFunction<Portion> wanted =
                portion -> room.contention(portion.room().host().index(), later);
        return place(set, (shape, offers) -> {
            List<Portion> unwanted = offers.stream()
                    .filter(offer -> wanted.applyAsDouble(offer) == 0)
                    .toList();
            List<Portion> portions = Layout.narrowestOfAnyWeight(shape, unwanted, wanted);
            return portions.isEmpty() ? Layout.narrowestOfAnyWeight(shape, offers, wanted) : portions;
        });
    }

    private void widen(Selector selector) {
        for (int set = 0; set < job.podSets().size(); set++) {
            if (job.podSets().get(set).ask().demand().widest()) {
                place(set, (shape, offers) -> Layout.of(shape, offers, cost(selector, shape)));
            }
        }
    }

    private static ToDoubleFunction<Portion> cost(Selector selector, Shape shape) {
        return portion -> selector.cost(shape, portion.room(), portion.units());
    }

    /** Lays a component out, or out anew, on the nodes that the others leave it. Nothing changes if it does not fit. */
    private boolean place(int set, BiFunction<Shape, List<Portion>, List<Portion>> layOut) {
        BitSet barred = new BitSet();
        long nodesLeft = job.ask().nodes().max();
        for (int other = 0; other < job.podSets().size(); other++) {
            if (other != set) {
                Shape shape = job.podSets().get(other);
                List<Portion> theirs = placed.getOrDefault(other, List.of());
                theirs.forEach(portion -> barred.set(portion.room().host().index()));
                barred.or(shape.required());
                nodesLeft -= Math.max(theirs.size(), shape.minNodes());
            }
        }
        Shape shape = job.podSets().get(set);
        if (nodesLeft < shape.minNodes()) {
            return false;
        }
        if (nodesLeft < Math.min(shape.maxNodes(), hosts.length)) {
            shape = job.fleet().shape(shape.ask().onAtMost((int) nodesLeft));
        }
        for (HostSet nodes : shape.alternatives()) {
            List<Portion> offers = new ArrayList<>();
            for (int host : hosts) {
                int capacity = barred.get(host) || !nodes.contains(host) ? 0 : shape.capacity(room.room(host));
                if (capacity > 0) {
                    offers.add(new Portion(room.room(host), capacity));
                }
            }
            List<Portion> portions = layOut.apply(shape, offers);
            if (!portions.isEmpty()) {
                placed.put(set, portions);
                return true;
            }
        }
        return false;
    }
}
