package dev.fairlead.operator.pool;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.translation.DeclaredPool;
import dev.fairlead.translation.DeclaredPools;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sorts the cluster's nodes into pools for each pass, and adds what has been asked for. It makes no request. */
public final class PoolMembership {
    /** The pools, and the nodes without those that are still starting, which count as coming instead. */
    public record Sorted(List<Node> nodes, List<NodePool> pools) {}

    private final ClusterCache cache;
    private final AtomicBoolean nodesChanged = new AtomicBoolean();
    private final Map<String, PoolProgress> progress = new ConcurrentHashMap<>();
    private volatile List<PoolNodes> latest = List.of();
    private @Nullable DeclaredPools sortedFor;
    private Set<String> starting = Set.of();

    public PoolMembership(ClusterCache cache) {
        this.cache = cache;
        cache.nodes().listen((_, _) -> nodesChanged.set(true));
    }

    /** For the scheduling thread. */
    public Sorted sort(DeclaredPools pools, List<Node> nodes, List<RunningJob> running, Instant now) {
        if (pools.all().isEmpty()) {
            latest = List.of();
            return new Sorted(nodes, List.of());
        }
        if (nodesChanged.getAndSet(false) || !pools.equals(sortedFor) || !starting.isEmpty()) {
            sortedFor = pools;
            sortAgain(pools, nodes, running, now);
        }
        return new Sorted(
                starting.isEmpty()
                        ? nodes
                        : nodes.stream()
                                .filter(node -> !starting.contains(node.name()))
                                .toList(),
                latest.stream().map(pool -> progressOf(pool).applyTo(pool, now)).toList());
    }

    List<PoolNodes> latest() {
        return latest;
    }

    /** Until this operator has looked at the pool, it believes the status that the last one wrote. */
    PoolProgress progressOf(PoolNodes pool) {
        PoolProgress known = progress.get(pool.declared().name());
        return known != null
                ? known
                : new PoolProgress(
                        List.of(),
                        pool.arrived(),
                        Map.of(),
                        PoolFailures.storedIn(pool.declared().profile()));
    }

    void publish(String pool, @Nullable PoolProgress next) {
        progress.compute(pool, (_, _) -> next);
    }

    private void sortAgain(DeclaredPools pools, List<Node> nodes, List<RunningJob> running, Instant now) {
        Set<String> settled = new HashSet<>();
        Set<String> arrived = new HashSet<>();
        Map<String, String> faults = new HashMap<>();
        for (PoolNodes before : latest) {
            settled.addAll(before.members());
            arrived.addAll(before.arrived());
            faults.putAll(before.faults());
        }
        if (latest.size() < pools.all().size()) {
            running.forEach(job -> settled.addAll(job.allocation().nodeNames()));
        }
        Map<String, Node> views = HashMap.newHashMap(nodes.size());
        nodes.forEach(node -> views.put(node.name(), node));
        Map<String, PoolNodes> next = new LinkedHashMap<>();
        for (DeclaredPool pool : pools.all()) {
            next.put(
                    pool.name(),
                    new PoolNodes(pool, new HashSet<>(), new HashSet<>(), new HashSet<>(), new HashMap<>()));
        }
        for (var node : cache.nodes().all()) {
            String name = node.getMetadata().getName();
            PoolNodes pool = pools.of(node.getMetadata().getLabels())
                    .map(declared -> next.get(declared.name()))
                    .orElse(null);
            if (pool != null && settled.contains(name)) {
                join(pool, name, Optional.ofNullable(faults.get(name)));
            } else if (pool != null) {
                Instant registered = Instant.parse(node.getMetadata().getCreationTimestamp());
                boolean overdue = !now.isBefore(registered.plus(pool.declared().timeout()));
                sortNew(pool, name, views.get(name), overdue);
                if (arrived.contains(name) || cache.health().readySince(name).isPresent()) {
                    pool.arrived().add(name);
                }
            }
        }
        latest = next.values().stream().map(PoolNodes::frozen).toList();
        starting = new HashSet<>();
        latest.forEach(pool -> starting.addAll(pool.starting()));
    }

    private void sortNew(PoolNodes pool, String name, @Nullable Node view, boolean overdue) {
        var checks = new NewNodeChecks(
                pool.declared().empty().template(), pool.declared().otherLabels());
        Optional<String> obstacle = checks.obstacle(view);
        // A job on the node would keep its placeholder off it, and so have another bought, unless that has gone first.
        PoolProgress asked = progress.get(pool.declared().name());
        boolean uncounted =
                asked != null && !asked.asked().isEmpty() && !asked.counted().contains(name);
        if ((obstacle.isEmpty() && !uncounted) || overdue) {
            join(pool, name, obstacle.or(() -> Optional.ofNullable(view).flatMap(checks::shortfall)));
        } else {
            pool.starting().add(name);
        }
    }

    private static void join(PoolNodes pool, String name, Optional<String> fault) {
        pool.members().add(name);
        pool.arrived().add(name);
        fault.ifPresent(words -> pool.faults().put(name, words));
    }
}
