package dev.fairlead.plugin.handoff;

import dev.fairlead.api.NvidiaName;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.plugin.cluster.GpuPod;
import dev.fairlead.plugin.kubelet.UnixSockets;
import io.fabric8.kubernetes.api.model.Node;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether NVIDIA's own device plugin serves this node. If so Fairlead's yields, since NVIDIA's would not. */
public final class NvidiaPluginDetector {
    /** After the kubelet's restart the Node shows none of any plugin's devices for about ten seconds. */
    private static final Duration ABSENCE = Duration.ofSeconds(15);

    private final Path sockets;
    private Instant lastSeen;

    /** Takes the kubelet's device-plugins folder, and whether NVIDIA's plugin served the node before a restart. */
    public NvidiaPluginDetector(Path sockets, boolean servedBefore, Instant now) {
        this.sockets = sockets;
        this.lastSeen = servedBefore ? now : Instant.EPOCH;
    }

    /** Takes this plugin's own use of the name {@code nvidia.com/gpu}. */
    public boolean serves(Node node, @Nullable NvidiaName ownUse, List<GpuPod> gpuPods, Instant now) {
        // A pod that has bypassed the queue is about to be refused here, and must not take the node from its jobs.
        boolean pendingPodsCount = wasSeenLately(now) || !NvidiaPlugin.isFairleadsName(node, ownUse);
        if (NvidiaPlugin.advertisesOn(node, ownUse)
                || gpuPods.stream().anyMatch(pod -> pod.usesNvidiasPlugin() && (pod.running() || pendingPodsCount))
                || listens()) {
            lastSeen = now;
        }
        return wasSeenLately(now);
    }

    /** Whether it has the socket of {@code nvidia.com/gpu} itself, and not only those of replicas or MIG slices. */
    boolean listensForWholeCards() {
        return UnixSockets.anyAccepts(sockets, "nvidia(-gpu|GPU.*)?\\.sock");
    }

    private boolean wasSeenLately(Instant now) {
        return now.isBefore(lastSeen.plus(ABSENCE));
    }

    /** Its sockets show it before the Node does. */
    private boolean listens() {
        return UnixSockets.anyAccepts(sockets, "nvidia(-gpu.*|-mig.*|GPU.*)?\\.sock");
    }
}
