package dev.fairlead.cluster;

import dev.fairlead.request.Footprint;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a job is given.
 *
 * @param nodes one share for each pod, in the order of their ranks; a workload may have several on one node
 * @param exclusiveUser only jobs of the same owner may run on its nodes
 */
public record Allocation(List<NodeShare> nodes, Tres licenses, boolean exclusiveUser) {
    public Allocation {
        nodes = List.copyOf(nodes);
    }

    public Allocation(List<NodeShare> nodes) {
        this(nodes, Tres.NONE, false);
    }

    /** Each node once, in the order of its first rank. */
    public List<String> nodeNames() {
        return byNode().stream().map(NodeShare::node).toList();
    }

    /** One share for each node, in the order of its first rank: the sum of those that the job has there. */
    public List<NodeShare> byNode() {
        if (nodes.size() < 2 || nodes.getFirst().podSet() == null) {
            return nodes;
        }
        Map<String, List<NodeShare>> shares = new LinkedHashMap<>();
        nodes.forEach(share ->
                shares.computeIfAbsent(share.node(), _ -> new ArrayList<>()).add(share));
        return shares.values().stream()
                .map(here -> here.size() == 1 ? here.getFirst() : NodeShare.sumOf(here))
                .toList();
    }

    /** The ranks of a pod set, which follow one another. */
    public List<Integer> ranksOf(String podSet) {
        return IntStream.range(0, nodes.size())
                .filter(rank -> podSet.equals(nodes.get(rank).podSet()))
                .boxed()
                .toList();
    }

    /** The amounts that limits and billing count. */
    public Footprint footprint() {
        Tres total = licenses;
        Tres perNode = Tres.NONE;
        for (NodeShare share : byNode()) {
            Tres tres = share.tres();
            total = total.plus(tres);
            perNode = perNode.max(tres);
        }
        return new Footprint(total, perNode);
    }
}
