package dev.fairlead.operator.pool;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps nodes from scale-down by the autoscalers' own annotations. One that someone else has set is left alone. */
public final class ScaleDownGuard {
    /** A Node's annotation that lists those which the operator has set, and so will remove. */
    public static final String KEPT = Fairlead.GROUP + "/kept";

    private static final List<String> ANNOTATIONS =
            List.of("cluster-autoscaler.kubernetes.io/scale-down-disabled", Pods.DO_NOT_DISRUPT);

    private final ApiServer server;
    private final WriteThroughStore<Node> nodes;
    private final Set<String> kept = ConcurrentHashMap.newKeySet();

    ScaleDownGuard(ApiServer server, WriteThroughStore<Node> nodes) {
        this.server = server;
        this.nodes = nodes;
        nodes.listen((before, after) -> {
            if (after != null && isKept(after)) {
                kept.add(after.getMetadata().getName());
            } else if (before != null) {
                kept.remove(before.getMetadata().getName());
            }
        });
    }

    public static boolean isKept(Node node) {
        return node.getMetadata().getAnnotations().containsKey(KEPT);
    }

    /** The annotations of a merge patch that lets a kept node go. */
    public static Map<String, @Nullable String> releasing(Node node) {
        String own = node.getMetadata().getAnnotations().getOrDefault(KEPT, "");
        Map<String, @Nullable String> change = new HashMap<>();
        change.put(KEPT, null);
        ANNOTATIONS.stream().filter(own::contains).forEach(name -> change.put(name, null));
        return change;
    }

    Set<String> kept() {
        return Set.copyOf(kept);
    }

    void keepOnly(Set<String> wanted) {
        Set<String> concerned = new HashSet<>(wanted);
        concerned.addAll(kept);
        server.runAll(concerned.stream()
                .filter(name -> wanted.contains(name) != kept.contains(name))
                .<Runnable>map(name -> () -> set(name, wanted.contains(name)))
                .toList());
    }

    private static Map<String, @Nullable String> keeping(Node node) {
        List<String> absent = ANNOTATIONS.stream()
                .filter(name -> !node.getMetadata().getAnnotations().containsKey(name))
                .toList();
        Map<String, @Nullable String> change = new HashMap<>();
        change.put(KEPT, String.join(",", absent));
        absent.forEach(name -> change.put(name, "true"));
        return change;
    }

    /** The patch is conditional, so that it claims no annotation that someone has just set. The next round tries again. */
    private void set(String name, boolean keep) {
        Node node = nodes.find(null, name);
        if (node == null) {
            return;
        }
        var metadata = Map.of(
                "resourceVersion",
                node.getMetadata().getResourceVersion(),
                "annotations",
                keep ? keeping(node) : releasing(node));
        try {
            nodes.updated(server.patch(node, PatchType.JSON_MERGE, Map.of("metadata", metadata)));
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isOutdated(e)) {
                throw e;
            }
        }
    }
}
