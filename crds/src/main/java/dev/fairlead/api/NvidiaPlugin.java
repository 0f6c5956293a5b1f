package dev.fairlead.api;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import io.fabric8.kubernetes.api.model.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a Node shows of NVIDIA's own device plugin, and of the labels that GPU Feature Discovery puts beside it. */
public final class NvidiaPlugin {
    /** The resource that a pod requests for whole GPUs on such a node. */
    public static final String RESOURCE = "nvidia.com/gpu";

    private NvidiaPlugin() {}

    /** Whether this extended resource hands out cards, replicas of them ({@code gpu.shared}) or MIG slices. */
    public static boolean owns(String resource) {
        return resource.equals(RESOURCE)
                || resource.startsWith(RESOURCE + ".")
                || resource.startsWith("nvidia.com/mig-");
    }

    /** Fairlead's plugin sees it by its socket too, and says so in the inventory. */
    public static boolean serves(Node node, @Nullable GpuInventory inventory) {
        GpuInventoryStatus found = inventory == null ? null : inventory.getStatus();
        return advertisesOn(node, NvidiaName.of(inventory))
                || (found != null && found.servedBy == GpuInventoryStatus.Plugin.NVIDIA);
    }

    public static boolean advertisesOn(Node node) {
        return advertisesOn(node, null);
    }

    /** Takes what Fairlead's plugin last said of its own use of the name. */
    public static boolean advertisesOn(Node node, @Nullable NvidiaName ownUse) {
        boolean fairleads = isFairleadsName(node, ownUse);
        return node.getStatus() != null
                && node.getStatus().getCapacity().keySet().stream()
                        .filter(resource -> owns(resource) && !(fairleads && resource.equals(RESOURCE)))
                        .anyMatch(resource -> NodeSupply.capacity(node, resource) > 0);
    }

    /**
     * Whether what the Node shows as {@link #RESOURCE} comes from Fairlead's plugin. The taint says so in the same
     * object, and the plugin's word covers for a taint that someone has removed. Neither counts where the name has
     * healthy devices and Fairlead's own name has none at all.
     */
    public static boolean isFairleadsName(Node node, @Nullable NvidiaName ownUse) {
        return (ownUse != null || QueueTaint.isOn(node))
                && (allocatable(node) == 0 || NodeSupply.capacity(node, GpuMode.WHOLE.resource()) > 0);
    }

    /** Of {@link #RESOURCE}, whoever advertises it. */
    public static long capacity(Node node) {
        return NodeSupply.capacity(node, RESOURCE);
    }

    /** Of {@link #RESOURCE}, whoever advertises it. */
    public static long allocatable(Node node) {
        return NodeSupply.allocatable(node, RESOURCE);
    }

    /** Entries for cards that can only be asked for by count. Their UUIDs are made up. */
    static List<GpuCard> cards(Node node) {
        Map<String, String> labels = node.getMetadata().getLabels();
        List<String> types = GpuTypes.of(labels.getOrDefault(RESOURCE + ".product", ""));
        long memoryMiB = number(labels.get(RESOURCE + ".memory"));
        long replicas = Math.max(1, number(labels.get(RESOURCE + ".replicas")));
        long healthy = allocatable(node);
        int count = Math.clamp(capacity(node) / replicas, 0, 1024);
        return IntStream.range(0, count)
                .mapToObj(index -> GpuCard.of(index, RESOURCE + "-" + index, types, memoryMiB)
                        .withProblem(problem(replicas, index < healthy)))
                .toList();
    }

    private static @Nullable Problem problem(long replicas, boolean healthy) {
        if (replicas > 1) {
            return new Problem("Replicated", "NVIDIA's plugin offers replicas of each card, which are not whole GPUs");
        }
        return healthy ? null : new Problem("Unhealthy", "NVIDIA's plugin does not offer it as healthy");
    }

    private static long number(@Nullable String label) {
        return label != null && label.matches("\\d{1,9}") ? Long.parseLong(label) : 0;
    }
}
