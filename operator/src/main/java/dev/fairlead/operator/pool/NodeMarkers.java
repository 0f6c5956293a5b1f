package dev.fairlead.operator.pool;

import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.DeclaredPool;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a marker pod on each present node that an autoscaler would otherwise count on for a placeholder. */
final class NodeMarkers {
    /** After a write about a node's marker, the watch gets so long to show it. */
    private static final Duration WATCH_LAG = Duration.ofSeconds(2);

    private final ApiServer server;
    private final ClusterCache cache;
    private final PoolObjects objects;
    private final PoolPods pods;
    private final Map<String, Instant> created = new HashMap<>();
    private final Map<String, Instant> deleted = new HashMap<>();

    NodeMarkers(ApiServer server, ClusterCache cache, PoolObjects objects, PoolPods pods) {
        this.server = server;
        this.cache = cache;
        this.objects = objects;
        this.pods = pods;
    }

    /** Only nodes whose placeholders have gone may be given, or those would have a second node bought. */
    void mark(DeclaredPool pool, Collection<String> arrived, Instant now) {
        Set<String> marked =
                pods.markers().stream().map(pod -> pod.getSpec().getNodeName()).collect(Collectors.toSet());
        created.entrySet()
                .removeIf(write -> marked.contains(write.getKey())
                        || !now.isBefore(write.getValue().plus(WATCH_LAG)));
        List<String> open = arrived.stream()
                .filter(node -> !marked.contains(node) && !created.containsKey(node))
                .filter(node -> isSelected(node, pool)
                        && cache.health().readySince(node).isPresent())
                .filter(node -> !runsJob(node))
                .toList();
        server.runAll(open.stream()
                .flatMap(name -> Stream.ofNullable(cache.nodes().find(null, name)))
                .<Runnable>map(node -> () -> create(objects.marker(pool.name(), node)))
                .toList());
        open.forEach(node -> created.put(node, now));
    }

    /** Deletes the markers that none of these pools needs. */
    void keepFor(List<DeclaredPool> asking, Instant now) {
        deleted.values().removeIf(time -> !now.isBefore(time.plus(WATCH_LAG)));
        for (Pod marker : pods.markers()) {
            String node = marker.getSpec().getNodeName();
            String uid = marker.getMetadata().getUid();
            if (!marker.isMarkedForDeletion()
                    && !deleted.containsKey(uid)
                    && asking.stream().noneMatch(pool -> isSelected(node, pool))) {
                // The pod of a node that has gone has no kubelet to wait for.
                server.delete(marker, cache.health().isGone(node) ? Long.valueOf(0) : null);
                deleted.put(uid, now);
            }
        }
    }

    /** Whether an autoscaler sees a job's pod there. */
    boolean runsJob(String node) {
        return cache.pods().ofJobsOn(node).stream()
                .anyMatch(job -> job.pod().getSpec().getNodeName() != null
                        && !job.pod().isMarkedForDeletion()
                        && !new PodState(job.pod()).hasStopped());
    }

    private boolean isSelected(String name, DeclaredPool pool) {
        var node = cache.nodes().find(null, name);
        return node != null && pool.selects(node.getMetadata().getLabels());
    }

    private void create(Pod marker) {
        try {
            server.create(marker);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isConflict(e)) {
                throw e;
            }
        }
    }
}
