package dev.fairlead.operator.pool;

import dev.fairlead.operator.cache.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The placeholders and markers that the watch has shown, by name. A marker is one that has a node. */
final class PoolPods {
    private final Map<String, Pod> placeholders = new ConcurrentHashMap<>();
    private final Map<String, Pod> markers = new ConcurrentHashMap<>();

    PoolPods(Pods pods, String namespace) {
        pods.listen((before, after) -> {
            Pod pod = after == null ? before : after;
            if (pod != null
                    && namespace.equals(pod.getMetadata().getNamespace())
                    && pod.getMetadata().getAnnotations().containsKey(Pods.SCALED_POOL)) {
                (pod.getSpec().getNodeName() == null ? placeholders : markers)
                        .compute(pod.getMetadata().getName(), (_, _) -> after);
            }
        });
    }

    Collection<Pod> placeholders() {
        return placeholders.values();
    }

    boolean hasPlaceholder(String name) {
        return placeholders.containsKey(name);
    }

    Collection<Pod> markers() {
        return markers.values();
    }
}
