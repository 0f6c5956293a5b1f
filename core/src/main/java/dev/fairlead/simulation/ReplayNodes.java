package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision.Forecast;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.simulation.History.PoolNode;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The nodes of a replay: those that are always there, and those of its pools. */
final class ReplayNodes {
    private final List<Node> fixed;
    private final List<SimulatedPool> pools;

    ReplayNodes(List<Node> nodes, Autoscaling autoscaling, Instant begin) {
        Map<String, Node> byName = new LinkedHashMap<>();
        nodes.forEach(node -> byName.put(node.name(), node));
        pools = autoscaling.pools().stream()
                .map(pool -> new SimulatedPool(pool, autoscaling.scaleDownAfter(), byName, begin))
                .toList();
        fixed = List.copyOf(nodes.stream()
                .filter(node -> autoscaling.pools().stream()
                        .noneMatch(pool -> pool.members().contains(node.name())))
                .toList());
    }

    boolean hasPools() {
        return !pools.isEmpty();
    }

    List<Node> present() {
        return hasPools()
                ? Stream.concat(fixed.stream(), pools.stream().flatMap(SimulatedPool::nodes))
                        .toList()
                : fixed;
    }

    List<NodePool> pools() {
        return pools.stream().map(SimulatedPool::state).toList();
    }

    void bootUntil(Instant now) {
        pools.forEach(pool -> pool.bootUntil(now));
    }

    /** Returns whether any node was removed. */
    boolean scale(Scaling scaling, List<RunningJob> running, Instant now) {
        Set<String> needed = new HashSet<>(scaling.keep());
        running.forEach(job -> job.allocation().nodes().forEach(share -> needed.add(share.node())));
        int before = present().size();
        pools.forEach(pool -> pool.scale(scaling.wanted(pool.name()), needed, now));
        return present().size() < before;
    }

    /** When a node next comes or goes, or has to be asked for if one of these forecasts is to come true. */
    Optional<Instant> nextEvent(Stream<Forecast> forecasts, Instant now) {
        if (!hasPools()) {
            return Optional.empty();
        }
        Set<String> present = present().stream().map(Node::name).collect(Collectors.toSet());
        Stream<Instant> requests = forecasts
                .filter(forecast -> !present.containsAll(forecast.nodes()))
                .flatMap(forecast -> pools.stream().map(pool -> forecast.start().minus(pool.bootTime())))
                .filter(now::isBefore);
        return Stream.concat(requests, pools.stream().flatMap(pool -> pool.nextEvent().stream()))
                .min(Instant::compareTo);
    }

    Tres fixedCapacity() {
        return History.sizeOf(fixed);
    }

    List<PoolNode> history(Instant end) {
        return pools.stream().flatMap(pool -> pool.history(end)).toList();
    }
}
