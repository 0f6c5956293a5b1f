package dev.fairlead.api;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;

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
