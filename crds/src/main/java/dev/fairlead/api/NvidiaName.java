package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.Node;
import org.jspecify.annotations.Nullable;

/** What Fairlead's plugin does with the name {@code nvidia.com/gpu}, for as long as the Node may show it as its own. */
public enum NvidiaName {
    @JsonProperty("offered")
    OFFERED,
    /** It offers no more cards under that name, which the Node may not show yet. */
    @JsonProperty("withdrawn")
    WITHDRAWN;

    /** Whether a new pod can get the node's cards from Fairlead's plugin under that name. */
    public static boolean isServed(Node node, NodeSupply supply, @Nullable GpuInventory inventory) {
        return of(inventory) == OFFERED
                && supply.servedBy() == GpuInventoryStatus.Plugin.FAIRLEAD
                && supply.settings().advertisesNvidiaGpu()
                && QueueTaint.isOn(node)
                && NvidiaPlugin.capacity(node) > 0;
    }

    static @Nullable NvidiaName of(@Nullable GpuInventory inventory) {
        return inventory == null || inventory.getStatus() == null ? null : inventory.getStatus().nvidiaName;
    }
}
