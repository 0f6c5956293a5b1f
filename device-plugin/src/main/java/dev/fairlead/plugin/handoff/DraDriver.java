package dev.fairlead.plugin.handoff;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.cluster.GpuPods;
import dev.fairlead.plugin.kubelet.UnixSockets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Whether NVIDIA's DRA driver hands out this node's cards. The kubelet keeps claims and device plugins apart, and would
 * give one card to both. NVIDIA's other DRA driver, for compute domains, hands out none.
 */
public final class DraDriver {
    public static final Problem PRESENT =
            new Problem("DraDriver", "NVIDIA's DRA driver hands out this node's cards, or pods still have its claims");

    /** The kubelet withdraws a driver's ResourceSlices 30 s after it has gone, and until then claims are allocated. */
    private static final Duration ABSENCE = Duration.ofSeconds(35);

    private final Path sockets;
    private Instant lastSeen;

    /** Takes the kubelet's plugins_registry folder, and whether the driver was there before a restart. */
    public DraDriver(Path sockets, boolean presentBefore, Instant now) {
        this.sockets = sockets;
        this.lastSeen = presentBefore ? now : Instant.EPOCH;
    }

    /** Pods keep their cards when the driver leaves, so from then on any pod with a claim may be holding one. */
    public Optional<Problem> problem(GpuPods gpuPods, Instant now) {
        if ((isRecent(now) && gpuPods.anyHasClaims())
                || UnixSockets.anyAccepts(sockets, "gpu\\.nvidia\\.com(-.*)?\\.sock")) {
            lastSeen = now;
        }
        return isRecent(now) ? Optional.of(PRESENT) : Optional.empty();
    }

    private boolean isRecent(Instant now) {
        return now.isBefore(lastSeen.plus(ABSENCE));
    }
}
