package dev.fairlead.plugin.handoff;

import dev.fairlead.api.NodeSettings;
import dev.fairlead.api.NvidiaName;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.plugin.kubelet.Endpoint;
import io.fabric8.kubernetes.api.model.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Offers the whole cards as {@code nvidia.com/gpu} too, while the NodeProfile says so and the node has its taint. */
public final class NvidiaNameEndpoint {
    /** A status that the kubelet wrote just before the withdrawal may still be on its way. */
    private static final Duration STATUS_LAG = Duration.ofSeconds(5);

    /** By then the Node shows no healthy device of this plugin's, so any that it shows are another's. */
    private static final Duration LONGEST_WITHDRAWAL = Duration.ofMinutes(1);

    private final Endpoint endpoint;
    private final NvidiaPluginDetector nvidiaPlugin;
    private @Nullable NvidiaName state;
    private Instant lastOffered;

    /** Takes the state that the GpuInventory had before a restart. */
    public NvidiaNameEndpoint(
            Endpoint endpoint, NvidiaPluginDetector nvidiaPlugin, @Nullable NvidiaName before, Instant now) {
        this.endpoint = endpoint;
        this.nvidiaPlugin = nvidiaPlugin;
        this.state = before;
        this.lastOffered = now;
    }

    /** Null unless the Node may be showing this plugin's devices under that name. */
    public @Nullable NvidiaName state() {
        return state;
    }

    /** Called at every turn of the loop. */
    public void advertise(Node node, NodeSettings settings, Offer offer, Instant now) {
        if (nvidiaPlugin.listensForWholeCards()) {
            // The kubelet has given it the name, but would take a list from here for that plugin's, and the end of
            // this connection for that plugin's end.
            state = null;
            return;
        }
        NvidiaName before = state;
        if (settings.advertisesNvidiaGpu()
                && QueueTaint.isOn(node)
                && !offer.advertised().isEmpty()) {
            state = NvidiaName.OFFERED;
            lastOffered = now;
        } else if (state != null) {
            state = mayStillShow(node, now) ? NvidiaName.WITHDRAWN : null;
        }
        // Each offer begins with a registration, and none leaves a connection that could harm NVIDIA's plugin later.
        if ((before == null || state == null) && !offer.leftToNvidia()) {
            endpoint.close();
        }
        endpoint.advertise(state == NvidiaName.OFFERED ? offer.advertised() : List.of(), now);
    }

    /** The devices of a plugin that has ended stay in the capacity, as unhealthy ones, for five minutes. */
    private boolean mayStillShow(Node node, Instant now) {
        if (NvidiaPlugin.allocatable(node) > 0) {
            return now.isBefore(lastOffered.plus(LONGEST_WITHDRAWAL));
        }
        return NvidiaPlugin.capacity(node) > 0 || now.isBefore(lastOffered.plus(STATUS_LAG));
    }
}
