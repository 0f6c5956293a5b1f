package dev.fairlead.translation;

import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** The nodes that serve the resource name by which a pod asks for GPUs. A pod that exists cannot change that name. */
enum GpuResourceFilter implements NodeFilter {
    /** The pod asks for no GPU. */
    NONE,
    /** It asks for {@code fairlead.dev/gpu}, {@code shard} or {@code mps}. */
    FAIRLEAD,
    /** It asks for {@code nvidia.com/gpu} in one container. */
    NVIDIA,
    /** It asks for that in several containers or in an init container. Fairlead's plugin serves one for each pod. */
    NVIDIA_PLUGIN_ONLY;

    /**
     * The filter for a pod.
     *
     * @param resources the names of what it asks for, without those of which it asks for zero
     * @param oneContainer only one container asks for GPUs, and that is no init container
     */
    static GpuResourceFilter of(Collection<String> resources, boolean oneContainer) {
        if (resources.contains(NvidiaPlugin.RESOURCE)) {
            return oneContainer ? NVIDIA : NVIDIA_PLUGIN_ONLY;
        }
        return Stream.of(GpuMode.values()).map(GpuMode::resource).anyMatch(resources::contains) ? FAIRLEAD : NONE;
    }

    @Override
    public Optional<String> objectionTo(Node node) {
        boolean nvidiasPlugin = node.cardDelivery() instanceof CardDelivery.ByCount;
        return switch (this) {
            case NONE -> Optional.empty();
            case FAIRLEAD -> unless(!nvidiasPlugin, "offers its GPUs only as nvidia.com/gpu");
            case NVIDIA ->
                unless(
                        nvidiasPlugin || node.nvidiaName(),
                        "does not offer nvidia.com/gpu (see advertiseNvidiaGpu in its NodeProfile)");
            case NVIDIA_PLUGIN_ONLY ->
                unless(
                        nvidiasPlugin,
                        "lacks NVIDIA's device plugin, which GPUs in several containers or an init container need");
        };
    }

    private static Optional<String> unless(boolean served, String objection) {
        return served ? Optional.empty() : Optional.of(objection);
    }
}
