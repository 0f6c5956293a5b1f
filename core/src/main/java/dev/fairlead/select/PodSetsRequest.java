package dev.fairlead.select;

import dev.fairlead.request.NodeRange;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * All that decides where a job's pod sets may go in one partition.
 *
 * @param podSets for a workload, each is the request of one pod
 * @param nodes how many the job may have in all
 * @param mostOnNode what a workload's pods may come to on one node
 */
public record PodSetsRequest(List<PlacementRequest> podSets, NodeRange nodes, Tres mostOnNode) {
    public PodSetsRequest {
        podSets = List.copyOf(podSets);
    }

    public PodSetsRequest onAtMost(int most) {
        return new PodSetsRequest(podSets, new NodeRange(nodes.min(), most), mostOnNode);
    }

    public PodSetsRequest withMostOnNode(Tres amounts) {
        return new PodSetsRequest(podSets, nodes, amounts.orElse(mostOnNode));
    }

    public PodSetsRequest with(int place, PlacementRequest podSet) {
        List<PlacementRequest> changed = new ArrayList<>(podSets);
        changed.set(place, podSet);
        return new PodSetsRequest(changed, nodes, mostOnNode);
    }

    boolean limitsCards() {
        return IntStream.range(0, mostOnNode.size())
                .anyMatch(i -> mostOnNode.name(i).startsWith(Tres.GRES));
    }

    PodSetsRequest withEach(UnaryOperator<PlacementRequest> change) {
        return new PodSetsRequest(podSets.stream().map(change).toList(), nodes, mostOnNode);
    }
}
