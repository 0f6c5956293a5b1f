package dev.fairlead.api;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other schedulers' pods off a node where Fairlead's plugin advertises {@code nvidia.com/gpu}, since the plugin
 * would have to refuse them one after another. Every pod that Fairlead makes or adopts tolerates it.
 */
public final class QueueTaint {
    public static final String KEY = Fairlead.GROUP + "/queue-only";
    public static final String EFFECT = "NoSchedule";

    private QueueTaint() {}

    public static boolean is(Taint taint) {
        return KEY.equals(taint.getKey()) && EFFECT.equals(taint.getEffect());
    }

    public static boolean isOn(Node node) {
        return node.getSpec() != null && node.getSpec().getTaints().stream().anyMatch(QueueTaint::is);
    }

    /** It comes before the plugin offers the name, and goes after the Node has ceased to show it. */
    public static boolean isNeeded(Node node, Collection<NodeProfile> profiles, @Nullable GpuInventory inventory) {
        if (!"true".equals(node.getMetadata().getLabels().get(Fairlead.NODE_LABEL))) {
            return false;
        }
        boolean wanted = NodeSettings.of(node, profiles).advertisesNvidiaGpu();
        GpuInventoryStatus found = inventory == null ? null : inventory.getStatus();
        if (found == null) {
            return wanted && isOn(node);
        }
        if (found.servedBy == GpuInventoryStatus.Plugin.NVIDIA) {
            // Until the hand-over is done, it keeps other schedulers' pods from the cards that jobs still hold.
            return isOn(node) && (found.problem != null || found.nvidiaName != null);
        }
        // The inventory of a plugin that has left the node stays as it was.
        boolean pluginIsThere = NodeSupply.capacity(node, GpuMode.WHOLE.resource()) > 0;
        if (NvidiaPlugin.advertisesOn(node, found.nvidiaName)) {
            return isOn(node) && pluginIsThere;
        }
        return (wanted && !found.cards.isEmpty())
                || (found.nvidiaName != null && (pluginIsThere || NvidiaPlugin.capacity(node) > 0));
    }

    public static Toleration toleration() {
        return new TolerationBuilder()
                .withKey(KEY)
                .withOperator("Exists")
                .withEffect(EFFECT)
                .build();
    }

    public static void tolerate(PodSpec pod) {
        if (!pod.getTolerations().contains(toleration())) {
            pod.getTolerations().add(toleration());
        }
    }
}
