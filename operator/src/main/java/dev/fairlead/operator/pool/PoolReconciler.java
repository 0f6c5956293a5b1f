package dev.fairlead.operator.pool;

import dev.fairlead.cluster.NodePool;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.DeclaredPool;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Carries out what the plan wants of the autoscaler, on a thread of its own. It waits for the API server. */
public final class PoolReconciler {
    private final ClusterCache cache;
    private final PoolMembership membership;
    private final PoolReports reports;
    private final Runnable passNeeded;
    private final NodeRequestApi api;
    private final NodeMarkers markers;
    private final ScaleDownGuard guard;
    private final Map<String, PoolScaler> scalers = new HashMap<>();

    /** Requests that no scaler has taken over. Null until those of an earlier operator have been looked for. */
    private @Nullable List<NodeRequest> unclaimed;

    public PoolReconciler(
            ApiServer server,
            ClusterCache cache,
            PoolObjects objects,
            PoolMembership membership,
            PoolReports reports,
            Runnable passNeeded) {
        this.cache = cache;
        this.membership = membership;
        this.reports = reports;
        this.passNeeded = passNeeded;
        var pods = new PoolPods(cache.pods(), objects.namespace());
        api = new NodeRequestApi(server, objects, pods);
        markers = new NodeMarkers(server, cache, objects, pods);
        guard = new ScaleDownGuard(server, cache.nodes());
    }

    /** One round, given the snapshot that was last planned and what that plan wants. */
    public void reconcile(Snapshot planned, Scaling scaling, Instant now) {
        List<PoolNodes> pools = membership.latest();
        takeOver(pools, now);
        List<RuntimeException> failures = new ArrayList<>();
        // Every arrived node's placeholder must have gone before the node gets a marker.
        pools.forEach(pool -> attempt(pool, now, failures, scaler -> scaler.review(pool, now)));
        if (failures.isEmpty()) {
            List<String> arrived =
                    pools.stream().flatMap(pool -> pool.arrived().stream()).toList();
            for (PoolNodes pool : pools) {
                attempt(pool, now, failures, scaler -> scale(scaler, planned, scaling, arrived, now));
            }
        }
        guard.keepOnly(toKeep(planned, scaling));
        api.deletePlaceholdersBesides(scalers.values().stream()
                .flatMap(scaler -> scaler.requests().stream())
                .map(NodeRequest::name)
                .collect(Collectors.toSet()));
        List<DeclaredPool> asking = scalers.values().stream()
                .filter(scaler -> !scaler.requests().isEmpty())
                .map(scaler -> scaler.nodes().declared())
                .toList();
        markers.keepFor(asking, now);
        reports.setGauges(guard.kept());
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }

    private void takeOver(List<PoolNodes> pools, Instant now) {
        List<NodeRequest> left = unclaimed == null ? new ArrayList<>(api.findAll()) : unclaimed;
        unclaimed = left;
        Set<String> names = new HashSet<>();
        for (PoolNodes pool : pools) {
            String name = pool.declared().name();
            names.add(name);
            if (!scalers.containsKey(name)) {
                List<NodeRequest> own = left.stream()
                        .filter(request -> request.pool().equals(name))
                        .map(request -> lessArrivals(request, pool))
                        .toList();
                left.removeIf(request -> request.pool().equals(name));
                scalers.put(name, new PoolScaler(api, pool, own, now, reports::gaveUp));
            }
        }
        for (String name : List.copyOf(scalers.keySet())) {
            if (!names.contains(name)) {
                Optional.ofNullable(scalers.remove(name)).ifPresent(scaler -> left.addAll(scaler.requests()));
                membership.publish(name, null);
            }
        }
        api.delete(left);
        left.clear();
    }

    /** A ProvisioningRequest does not say how many of its nodes have come, so all that are younger count. */
    private NodeRequest lessArrivals(NodeRequest request, PoolNodes pool) {
        if (request.kind() == NodeRequest.Kind.PLACEHOLDER) {
            return request;
        }
        long younger = pool.arrived().stream()
                .flatMap(name -> Optional.ofNullable(cache.nodes().find(null, name)).stream())
                .filter(node ->
                        Instant.parse(node.getMetadata().getCreationTimestamp()).isAfter(request.made()))
                .count();
        return request.less((int) Math.min(younger, request.lacking()));
    }

    private void scale(PoolScaler scaler, Snapshot planned, Scaling scaling, List<String> arrived, Instant now) {
        DeclaredPool pool = scaler.nodes().declared();
        List<Integer> sizes = asPlanned(planned, pool)
                .map(seen -> scaler.trimTo(scaling, seen, now))
                .orElse(List.of());
        if (!sizes.isEmpty() || !scaler.requests().isEmpty()) {
            markers.mark(pool, arrived, now);
        }
        scaler.ask(sizes, now);
    }

    /** One pool's trouble harms no other. What the API server refuses, it would refuse again at once. */
    private void attempt(PoolNodes pool, Instant now, List<RuntimeException> failures, Consumer<PoolScaler> step) {
        PoolScaler scaler = scalers.get(pool.declared().name());
        if (scaler == null) {
            return;
        }
        try {
            try {
                step.accept(scaler);
            } catch (KubernetesClientException e) {
                if (!ApiErrors.isRefusal(e) && !ApiErrors.isNotFound(e)) {
                    throw e;
                }
                scaler.giveUp("the API server refused a request for nodes: " + causeOf(e), now);
            }
        } catch (RuntimeException e) {
            failures.add(e);
        }
        PoolProgress before = membership.progressOf(pool);
        PoolProgress after = scaler.progress();
        membership.publish(pool.declared().name(), after);
        if (!before.equals(after)) {
            passNeeded.run();
        }
        if (!before.failures().equals(after.failures())) {
            reports.failuresChanged();
        }
    }

    /**
     * Besides those that the plan names: the nodes that it still counts as coming, and a kept node until the pods of the
     * job that it was kept for are there.
     */
    private Set<String> toKeep(Snapshot planned, Scaling scaling) {
        Set<String> keep = new HashSet<>(scaling.keep());
        for (PoolScaler scaler : scalers.values()) {
            asPlanned(planned, scaler.nodes().declared())
                    .ifPresent(seen -> scaler.nodes().arrived().stream()
                            .filter(node -> !seen.members().contains(node))
                            .sorted()
                            .limit(scaling.wanted(seen.name()))
                            .forEach(keep::add));
        }
        Set<String> kept = guard.kept();
        if (!keep.containsAll(kept)) {
            planned.running().stream()
                    .flatMap(job -> job.allocation().nodeNames().stream())
                    .filter(node -> kept.contains(node) && !markers.runsJob(node))
                    .forEach(keep::add);
        }
        return keep;
    }

    private static Optional<NodePool> asPlanned(Snapshot planned, DeclaredPool pool) {
        return planned.pools().stream()
                .filter(seen -> seen.name().equals(pool.name()))
                .findFirst();
    }

    private static String causeOf(KubernetesClientException refusal) {
        return ApiErrors.isNotFound(refusal)
                ? "it does not serve that kind; is the CRD of ProvisioningRequest installed?"
                : ApiErrors.message(refusal);
    }
}
