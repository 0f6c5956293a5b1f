package dev.fairlead.select;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.Demand;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.TopologyRequest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that decides where a job may go in one partition. Like jobs have equal ones, and share a {@link Shape}.
 *
 * @param members passes the nodes of the partition
 * @param spread take the least loaded nodes, and not those where the least GPU is stranded
 * @param barredTypes types of card that a limit keeps from the job
 * @param podSet the pod set for which this asks, if it is not for a whole job of like pods
 */
public record PlacementRequest(
        Demand demand,
        String partition,
        NodeFilter members,
        boolean spread,
        NodeFilter filter,
        Resources overhead,
        Set<String> avoid,
        @Nullable Reservation reservation,
        Set<String> barredTypes,
        @Nullable PodSet podSet,
        JobWideRequest jobWide) {
    /** The request of one of this job's pod sets. */
    public PlacementRequest of(PodSetDemand set) {
        return new PlacementRequest(
                set.demand(),
                partition,
                members,
                spread,
                filter.equals(NodeFilter.ANY) ? set.filter() : new Both(filter, set.filter()),
                set.overhead(),
                avoid,
                reservation,
                barredTypes,
                set.podSet(),
                jobWide);
    }

    private record Both(NodeFilter first, NodeFilter second) implements NodeFilter {
        @Override
        public Optional<String> objectionTo(Node node) {
            return first.objectionTo(node).or(() -> second.objectionTo(node));
        }
    }

    PlacementRequest avoidingNone() {
        return new PlacementRequest(
                demand,
                partition,
                members,
                spread,
                filter,
                overhead,
                Set.of(),
                reservation,
                barredTypes,
                podSet,
                jobWide);
    }

    PlacementRequest barring(Set<String> types) {
        return new PlacementRequest(
                demand, partition, members, spread, filter, overhead, avoid, reservation, types, podSet, jobWide);
    }

    public PlacementRequest onAtMost(int nodes) {
        return with(demand.within(new NodeRange(1, nodes)));
    }

    /** With the features that the job prefers in place of its constraint. */
    public PlacementRequest preferred() {
        return with(demand.withConstraint(jobWide.prefer()));
    }

    /** With what it asks of the topology changed, for itself and for its whole job. */
    PlacementRequest withTopology(UnaryOperator<TopologyRequest> change) {
        return new PlacementRequest(
                demand.withTopology(change.apply(demand.topology())),
                partition,
                members,
                spread,
                filter,
                overhead,
                avoid,
                reservation,
                barredTypes,
                podSet,
                jobWide.withTopology(change.apply(jobWide.topology())));
    }

    Allocation allocationOf(List<NodeShare> shares) {
        return new Allocation(shares, jobWide.licenses(), jobWide.exclusiveUser());
    }

    private PlacementRequest with(Demand other) {
        return new PlacementRequest(
                other, partition, members, spread, filter, overhead, avoid, reservation, barredTypes, podSet, jobWide);
    }
}
