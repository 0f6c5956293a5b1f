package dev.fairlead.operator.health;

import dev.fairlead.api.Fairlead;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Node;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.pod.ProgramPodBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Makes the pod of a health check, which sees all of its node's cards and holds none. */
record CheckPodFactory(String namespace) {
    private static final int LONGEST_NODE_NAME = 200;

    Pod pod(Check check, Node node, Instant now) {
        boolean servedByNvidia = node.cardDelivery() instanceof CardDelivery.ByCount;
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("SLURMD_NODENAME", node.name());
        if (servedByNvidia) {
            variables.put("NVIDIA_VISIBLE_DEVICES", "all");
        }
        Pod pod = ProgramPodBuilder.build(
                check.spec(), CheckPod.KIND, namespace, name(check, node.name(), now), node.name(), variables);
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        annotations.put(Pods.CHECK_OWNER, check.owner());
        annotations.put(Pods.CHECK_STATE, check.isIdleOnly() ? CheckPod.ALONE : CheckPod.BESIDE_JOBS);
        if (needsPlugin(node)) {
            Container container = pod.getSpec().getContainers().getFirst();
            container.setResources(Objects.requireNonNullElseGet(container.getResources(), ResourceRequirements::new)
                    .edit()
                    .addToLimits(Fairlead.HEALTH_CHECK_RESOURCE, new Quantity("1"))
                    .build());
        }
        return pod;
    }

    /** Whether a check gets the node's cards from Fairlead's device plugin. */
    static boolean needsPlugin(Node node) {
        return node.cardDelivery() instanceof CardDelivery.ByUuid
                && !node.cards().isEmpty();
    }

    private static String name(Check check, String node, Instant now) {
        String start = node.substring(0, Math.min(node.length(), LONGEST_NODE_NAME));
        return "%s-%s-%08x-%d"
                .formatted(
                        CheckPod.KIND,
                        start.replace('.', '-'),
                        (check.owner() + "/" + node).hashCode(),
                        now.getEpochSecond());
    }
}
