package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.request.CardMode;
import dev.fairlead.select.Claim;
import dev.fairlead.select.Host;
import dev.fairlead.select.NodeNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that the pools could add. They are heavier than any real node, so that a job takes as few of them as it
 * can. Immutable, and it lasts while the pools keep their shapes and members.
 */
final class AbsentNodes {
    static final AbsentNodes NONE = new AbsentNodes(List.of());

    /** Which pool's node it is, and how many of that pool's absent nodes come before it. */
    record Place(String pool, int position) {}

    private final Map<String, NodePool> pools = new HashMap<>();
    private final Map<String, List<Node>> byPool = new HashMap<>();
    private final Map<String, Place> places = new HashMap<>();

    AbsentNodes(List<NodePool> given) {
        List<Integer> weights = given.stream()
                .map(pool -> pool.template().weight())
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        for (NodePool pool : given) {
            int weight = Integer.MAX_VALUE - weights.indexOf(pool.template().weight());
            List<Node> nodes = new ArrayList<>();
            for (Node node : pool.absentNodes()) {
                places.put(node.name(), new Place(pool.name(), nodes.size()));
                nodes.add(node.toBuilder().weight(weight).build());
            }
            pools.put(pool.name(), pool);
            byPool.put(pool.name(), nodes);
        }
    }

    /** Whether nothing has changed about the pools but their times. */
    boolean holdsFor(List<NodePool> present) {
        return present.size() == pools.size()
                && present.stream().allMatch(pool -> {
                    NodePool was = pools.get(pool.name());
                    return was != null
                            && was.maxNodes() == pool.maxNodes()
                            && was.template().equals(pool.template())
                            && was.members().equals(pool.members());
                });
    }

    NodeNames names() {
        Map<String, String> poolOf = new HashMap<>();
        pools.forEach((name, pool) -> pool.members().forEach(member -> poolOf.put(member, name)));
        places.forEach((node, place) -> poolOf.put(node, place.pool()));
        return new NodeNames(poolOf);
    }

    boolean isEmpty() {
        return places.isEmpty();
    }

    boolean contains(String node) {
        return places.containsKey(node);
    }

    /** Null for a real node. */
    @Nullable
    Place placeOf(Host host) {
        return places.get(host.name());
    }

    boolean anyIn(Slot slot, List<Host> hosts) {
        if (!isEmpty()) {
            for (Claim claim : slot.claims()) {
                if (contains(hosts.get(claim.host()).name())) {
                    return true;
                }
            }
        }
        return false;
    }

    List<Node> of(String pool) {
        return byPool.getOrDefault(pool, List.of());
    }

    List<Node> after(List<Node> real) {
        if (isEmpty()) {
            return real;
        }
        List<Node> all = new ArrayList<>(real);
        byPool.values().forEach(all::addAll);
        return all;
    }

    /**
     * What the absent nodes of a pool have become by a later time, in their order: first the members that are new, and
     * then the nodes that are still absent. None if the pool has changed its shape.
     */
    List<String> successorsIn(AbsentNodes later, String pool) {
        NodePool before = pools.get(pool);
        NodePool after = later.pools.get(pool);
        if (before == null || after == null || !before.template().equals(after.template())) {
            return List.of();
        }
        List<String> names = new ArrayList<>();
        after.members().stream()
                .filter(member -> !before.members().contains(member))
                .sorted()
                .forEach(names::add);
        later.of(pool).forEach(node -> names.add(node.name()));
        return names;
    }

    /** Whether claims on the cards of one node mean the same on the other. */
    static boolean haveLikeCards(Host one, Host other) {
        return one.cardCount() == other.cardCount()
                && IntStream.range(0, one.cardCount())
                        .allMatch(card -> one.parts(card, CardMode.SHARD) == other.parts(card, CardMode.SHARD)
                                && one.parts(card, CardMode.MPS) == other.parts(card, CardMode.MPS));
    }
}
