package dev.fairlead.operator.cache;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeSettings;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import dev.fairlead.translation.NodeReader;
import dev.fairlead.translation.PodResources;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** The nodes that have opted in, as core sees them. A node is read again only when something about it has changed. */
public final class NodeViews {
    private static final Logger LOG = Logger.getLogger(NodeViews.class);

    private final WriteThroughStore<io.fabric8.kubernetes.api.model.Node> nodes;
    private final WriteThroughStore<GpuInventory> inventories;
    private final WriteThroughStore<NodeProfile> profiles;
    private final Pods pods;
    private final Set<String> stale = ConcurrentHashMap.newKeySet();
    private final Map<String, Node> views = new TreeMap<>();

    NodeViews(
            WriteThroughStore<io.fabric8.kubernetes.api.model.Node> nodes,
            WriteThroughStore<GpuInventory> inventories,
            WriteThroughStore<NodeProfile> profiles,
            Pods pods,
            Runnable changed) {
        this.nodes = nodes;
        this.inventories = inventories;
        this.profiles = profiles;
        this.pods = pods;
        Consumer<String> touch = node -> {
            stale.add(node);
            changed.run();
        };
        nodes.listen((before, after) -> touch.accept(WriteThroughStore.nameOf(before, after)));
        inventories.listen((before, after) -> touch.accept(WriteThroughStore.nameOf(before, after)));
        profiles.listen((before, after) -> {
            // The status of a pool changes with its nodes, which is no cause to read all the others again.
            if (before == null
                    || after == null
                    || !Serialization.asJson(before.getSpec()).equals(Serialization.asJson(after.getSpec()))) {
                nodes.all().forEach(node -> touch.accept(node.getMetadata().getName()));
            }
        });
        pods.listen((before, after) -> {
            var pod = after == null ? before : after;
            String node = pod == null ? null : pod.getSpec().getNodeName();
            // What the jobs' own pods hold is known from their attempts.
            if (pod != null
                    && node != null
                    && isManaged(node)
                    && pods.asJobPod(pod).isEmpty()) {
                touch.accept(node);
            }
        });
    }

    /** For the scheduling thread. An unchanged node stays the same object, which core's caches rely on. */
    public Collection<Node> refresh() {
        for (String name : List.copyOf(stale)) {
            stale.remove(name);
            try {
                read(name);
            } catch (RuntimeException e) {
                views.remove(name);
                LOG.errorf(e, "Node %s cannot be read, and takes no jobs", name);
            }
        }
        return views.values();
    }

    /** For any thread: the node's labels as core sees them; none if it has gone. */
    public Map<String, String> labelsOf(String name) {
        var node = nodes.find(null, name);
        return node == null
                ? Map.of()
                : NodeSettings.of(node, profiles.all())
                        .withTopology(node.getMetadata().getLabels());
    }

    private void read(String name) {
        var node = nodes.find(null, name);
        if (node == null || !isManaged(name)) {
            views.remove(name);
            return;
        }
        Resources foreign = pods.foreignOn(name).stream().map(PodResources::of).reduce(Resources.NONE, Resources::plus);
        Node view = NodeReader.read(node, profiles.all(), inventories.find(null, name), foreign);
        views.merge(name, view, (old, fresh) -> old.equals(fresh) ? old : fresh);
    }

    private boolean isManaged(String name) {
        var node = nodes.find(null, name);
        return node != null && "true".equals(node.getMetadata().getLabels().get(Fairlead.NODE_LABEL));
    }
}
