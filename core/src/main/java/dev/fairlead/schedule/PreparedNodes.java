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
import dev.fairlead.request.Demand;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.Host;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.PlacementRequest;
import dev.fairlead.select.PodSetsRequest;
import java.util.ArrayList;
import java.util.BitSet;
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
    private record Members(NodeSet nodes, AbsentNodes without) implements NodeFilter {
        @Override
        public Optional<String> objectionTo(Node node) {
            return nodes.contains(node.name(), node.labels()) && !without.contains(node.name())
                    ? Optional.empty()
                    : Optional.of("is not in the partition");
        }
    }

    /** Shapes of jobs that are long gone may pile up to this many, beyond those of the queue. */
    private static final int SPARE_SHAPES = 10_000;

    final Fleet fleet;
    final AbsentNodes absent;
    final BitSet absentHosts = new BitSet();
    final BitSet poolMembers = new BitSet();
    final SizeClasses sizeClasses;
    final Reservations reservations;
    private final Set<Reservation> reserved;
    private final Map<String, Cause> behindOthers = new HashMap<>();
    private @Nullable PreparedPolicy rules;

    PreparedNodes(Snapshot snapshot) {
        absent = new AbsentNodes(snapshot.pools());
        fleet = new Fleet(absent.after(snapshot.nodes()), snapshot.policy().topology(), absent.names());
        for (Host host : fleet.hosts()) {
            absentHosts.set(host.index(), absent.contains(host.name()));
            poolMembers.set(
                    host.index(),
                    snapshot.pools().stream().anyMatch(pool -> pool.members().contains(host.name())));
        }
        sizeClasses = new SizeClasses(fleet);
        reservations = new Reservations(snapshot.reservations(), fleet);
        reserved = Set.copyOf(snapshot.reservations());
    }

    /** Takes up the nodes' present load, or returns false if they must be prepared afresh. */
    boolean follow(Snapshot snapshot) {
        return fleet.shapeCount() < SPARE_SHAPES + 8L * snapshot.waiting().size()
                && reserved.equals(Set.copyOf(snapshot.reservations()))
                && fleet.topology().equals(snapshot.policy().topology())
                && absent.holdsFor(snapshot.pools())
                && fleet.follow(absent.after(snapshot.nodes()));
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
            PlacementRequest ask = askOf(job, route, route.demand(), absent);
            Cause behind = behindOthers.computeIfAbsent(route.partition().name(), Cause::behindOthersIn);
            SlotRequest request =
                    request(job, shapeOf(ask, route, route.podSets()), route.timeLimit(), route.minTime());
            JobShape grown = absent.isEmpty() ? null : shapeWithPools(job, route);
            JobShape shape = grown == null ? request.job() : grown;
            choices.add(new PartitionChoice(
                    choices.size(),
                    route,
                    request,
                    request.job()
                            .obstacle()
                            .flatMap(_ -> shape.obstacle())
                            .map(Cause::of)
                            .orElse(null),
                    behind,
                    preferred(job, route, ask, behind),
                    grown == null || !grown.nodes().intersects(absentHosts)
                            ? null
                            : new PartitionChoice(
                                    choices.size(),
                                    route,
                                    request(job, grown, route.timeLimit(), route.minTime()),
                                    null,
                                    behind,
                                    null,
                                    null)));
        }
        return new WaitingEntry(job, List.copyOf(choices));
    }

    private PlacementRequest askOf(WaitingJob job, Route route, Demand demand, AbsentNodes without) {
        Partition partition = route.partition();
        return new PlacementRequest(
                demand,
                partition.name(),
                new Members(partition.nodes(), without),
                partition.placement() == Partition.Placement.SPREAD,
                job.nodeFilter(),
                job.overhead(),
                job.avoid(),
                reservations.of(job),
                Set.of(),
                null,
                route.jobWide());
    }

    /**
     * A job with a range of nodes starts as soon as the fewest have come, so no more are planned for it. Null if it
     * names an absent node, since no node will ever have that name.
     */
    private @Nullable JobShape shapeWithPools(WaitingJob job, Route route) {
        List<PodSetDemand> podSets = route.podSets().stream()
                .map(set -> new PodSetDemand(set.podSet(), set.demand().narrowest(), set.filter(), set.overhead()))
                .toList();
        JobShape shape = shapeOf(askOf(job, route, route.demand().narrowest(), AbsentNodes.NONE), route, podSets);
        boolean namesAbsent = shape.podSets().stream()
                .flatMap(set -> set.ask().demand().nodeList().stream())
                .anyMatch(absent::contains);
        return namesAbsent ? null : shape;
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
                        -1, route, request(job, shape, route.timeLimit(), route.minTime()), null, behind, null, null);
    }

    /** A lone pod or component is searched for as any job is. */
    private JobShape shapeOf(PlacementRequest ask, Route route, List<PodSetDemand> podSets) {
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
