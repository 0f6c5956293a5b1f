package dev.fairlead.operator.node;

import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TaintBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link QueueTaint} on the nodes that need it, and on no others. */
public final class QueueTaints {
    private static final Logger LOG = Logger.getLogger(QueueTaints.class);

    private final ApiServer server;
    private final WriteThroughStore<Node> nodes;
    private final WriteThroughStore<GpuInventory> inventories;
    private final WriteThroughStore<NodeProfile> profiles;
    private final Set<String> changed = ConcurrentHashMap.newKeySet();

    public QueueTaints(ApiServer server, ClusterCache cache) {
        this.server = server;
        this.nodes = cache.nodes();
        this.inventories = cache.inventories();
        this.profiles = cache.profiles();
        nodes.listen((_, after) -> enqueue(after));
        inventories.listen((before, after) -> enqueue(after == null ? before : after));
        profiles.listen((_, _) -> nodes.all().forEach(this::enqueue));
    }

    /** Looks at the nodes that have changed. It waits for the API server, and needs a complete cache. */
    public void reconcile() {
        RuntimeException failure = null;
        for (String name : List.copyOf(changed)) {
            changed.remove(name);
            try {
                reconcile(name);
            } catch (RuntimeException e) {
                changed.add(name);
                if (!(e instanceof KubernetesClientException refusal && ApiErrors.isOutdated(refusal))) {
                    failure = e;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** A patch replaces the whole list, so it is conditional, and undoes no one else's change. */
    private static Map<String, ?> patch(Node node, boolean tainted) {
        List<Taint> taints = new ArrayList<>(
                node.getSpec() == null ? List.of() : node.getSpec().getTaints());
        taints.removeIf(QueueTaint::is);
        if (tainted) {
            taints.add(new TaintBuilder()
                    .withKey(QueueTaint.KEY)
                    .withEffect(QueueTaint.EFFECT)
                    .build());
        }
        return Map.of(
                "metadata",
                Map.of("resourceVersion", node.getMetadata().getResourceVersion()),
                "spec",
                Map.of("taints", taints));
    }

    private void reconcile(String name) {
        Node node = nodes.find(null, name);
        if (node == null) {
            return;
        }
        boolean needed = QueueTaint.isNeeded(node, profiles.all(), inventories.find(null, name));
        if (needed != QueueTaint.isOn(node)) {
            nodes.updated(server.patch(node, PatchType.JSON_MERGE, patch(node, needed)));
            LOG.infof("Node %s: the taint %s is %s", name, QueueTaint.KEY, needed ? "on" : "off");
        }
    }

    private void enqueue(@Nullable HasMetadata nodeOrInventory) {
        if (nodeOrInventory != null) {
            changed.add(nodeOrInventory.getMetadata().getName());
        }
    }
}
