package dev.fairlead.schedule;

import dev.fairlead.backfill.SizeClasses;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.PlacementRequest;
import dev.fairlead.select.PodSetsRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes and reservations of a snapshot, and all that has been worked out from them. It lasts while they do. */
final class PreparedNodes {
    private record Members(NodeSet nodes) implements NodeFilter {
        @Override
        public Optional<String> objectionTo(Node node) {
            return nodes.contains(node.name(), node.labels())
                    ? Optional.empty()
                    : Optional.of("is not in the partition");
        }
    }

    /** Shapes of jobs that are long gone may pile up to this many, beyond those of the queue. */
    private static final int SPARE_SHAPES = 10_000;

    final Fleet fleet;
    final SizeClasses sizeClasses;
    final Reservations reservations;
    private final Set<Reservation> reserved;
    private final Map<String, Cause> behindOthers = new HashMap<>();
    private @Nullable PreparedPolicy rules;

    PreparedNodes(Snapshot snapshot) {
        fleet = new Fleet(snapshot.nodes());
        sizeClasses = new SizeClasses(fleet);
        reservations = new Reservations(snapshot.reservations(), fleet);
        reserved = Set.copyOf(snapshot.reservations());
    }

    /** Takes up the nodes' present load, or returns false if a new site is needed. */
    boolean follow(Snapshot snapshot) {
        return fleet.shapeCount() < SPARE_SHAPES + 8L * snapshot.waiting().size()
                && reserved.equals(Set.copyOf(snapshot.reservations()))
                && fleet.follow(snapshot.nodes());
    }

    PreparedPolicy rules(Snapshot snapshot) {
        if (rules == null || !Objects.equals(rules.policy(), snapshot.policy())) {
            rules = PreparedPolicy.of(rules == null ? 0 : rules.version() + 1, snapshot);
        }
        return rules;
    }

    WaitingEntry prepare(WaitingJob job) {
        List<PartitionChoice> choices = new ArrayList<>();
        for (Route route : job.routes()) {
            Partition partition = route.partition();
            PlacementRequest ask = new PlacementRequest(
                    route.demand(),
                    partition.name(),
                    new Members(partition.nodes()),
                    partition.placement() == Partition.Placement.SPREAD,
                    job.nodeFilter(),
                    job.overhead(),
                    job.avoid(),
                    reservations.of(job),
                    Set.of(),
                    null,
                    route.jobWide());
            Cause behind = behindOthers.computeIfAbsent(partition.name(), Cause::behindOthersIn);
            SlotRequest request = request(job, shapeOf(ask, route), route.timeLimit(), route.minTime());
            choices.add(new PartitionChoice(
                    choices.size(),
                    route,
                    request,
                    request.job().obstacle().map(Cause::of).orElse(null),
                    behind,
                    preferred(job, route, ask, behind)));
        }
        return new WaitingEntry(job, List.copyOf(choices));
    }

    /** Null unless the job prefers features, and could ever run on nodes that have them. */
    private @Nullable PartitionChoice preferred(WaitingJob job, Route route, PlacementRequest ask, Cause behind) {
        if (route.jobWide().prefer().equals(Constraint.NONE) || !route.podSets().isEmpty()) {
            return null;
        }
        JobShape shape = fleet.shape(ask.preferred());
        // Its index is that of no route, so that the job does not keep to the slot that was planned for it.
        return shape.obstacle().isPresent()
                ? null
                : new PartitionChoice(
                        -1, route, request(job, shape, route.timeLimit(), route.minTime()), null, behind, null);
    }

    /** A lone pod or component is searched for as any job is. */
    private JobShape shapeOf(PlacementRequest ask, Route route) {
        List<PodSetDemand> podSets = route.podSets();
        if (podSets.isEmpty()) {
            return fleet.shape(ask);
        }
        if (podSets.size() == 1 && podSets.getFirst().copies() == 1) {
            return fleet.shape(ask.of(podSets.getFirst()));
        }
        long ceiling = route.demand().maxMemoryMiB();
        boolean sharesNodes = podSets.getFirst().podSet() instanceof PodSet.Pods;
        return fleet.shape(new PodSetsRequest(
                podSets.stream().map(ask::of).toList(),
                route.partition().nodeBounds(),
                sharesNodes && ceiling < Long.MAX_VALUE ? Tres.of(Tres.MEMORY, (double) ceiling) : Tres.NONE));
    }

    SlotRequest request(WaitingJob job, JobShape shape, TimeLimit limit, TimeLimit minTime) {
        return sizeClasses.request(
                shape,
                limit,
                minTime,
                job.grace().plus(job.startAllowance()).toSeconds(),
                reservations.windowOf(job),
                job.payer().owner());
    }

    List<String> namesOf(Slot slot) {
        List<String> names = slot.claims().stream()
                .map(claim -> fleet.host(claim.host()).name())
                .toList();
        return names.size() == 1 ? names : List.copyOf(new LinkedHashSet<>(names));
    }
}
