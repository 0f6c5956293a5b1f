package dev.fairlead.operator.cache;

import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.cluster.Resources;
import dev.fairlead.translation.PodResources;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A pod's shape is the pod set that would hold it alone. Pods of one shape can take each other's places. */
public final class PodShapes {
    private static final String HOST_LABEL = "kubernetes.io/hostname";

    private PodShapes() {}

    /** Without regard to its volumes. */
    public static PodSetSpec of(Pod pod, String role) {
        PodSpec spec = pod.getSpec();
        boolean hasHostPort = Stream.concat(spec.getContainers().stream(), spec.getInitContainers().stream())
                .anyMatch(container -> !hostPorts(spec, container).isEmpty());
        return new PodSetSpec(
                role.isEmpty() ? "main" : role,
                role,
                1,
                false,
                hasHostPort || !antiAffinityToItself(pod).isEmpty(),
                requests(PodResources.of(pod)),
                pod.getMetadata().getAnnotations().get(WorkloadAnnotations.GPU_TYPE),
                needsNvidiaPlugin(spec),
                spec.getNodeSelector(),
                spec.getTolerations(),
                nodeAffinity(spec),
                List.of(),
                PodResources.graceSeconds(spec),
                TopologyAnnotations.of(pod.getMetadata().getAnnotations()));
    }

    /** Whether a pod of this shape can run in the room that the set's pods get. Its cards must be just those. */
    static boolean hasRoomIn(PodSetSpec shape, PodSetSpec set) {
        return shape.requests().equals(set.requests())
                || Stream.concat(shape.requests().keySet().stream(), set.requests().keySet().stream())
                        .allMatch(resource -> {
                            int order = amount(shape, resource).compareTo(amount(set, resource));
                            return PodResources.isCard(resource) ? order == 0 : order <= 0;
                        });
    }

    private static boolean needsNvidiaPlugin(PodSpec pod) {
        Predicate<Container> asks = container -> PodResources.asksFor(container, NvidiaPlugin.RESOURCE);
        return pod.getInitContainers().stream().anyMatch(asks)
                || pod.getContainers().stream().filter(asks).count() > 1;
    }

    static List<ContainerPort> hostPorts(PodSpec pod, Container container) {
        return container.getPorts().stream()
                .filter(port -> Boolean.TRUE.equals(pod.getHostNetwork())
                        || (port.getHostPort() != null && port.getHostPort() > 0))
                .toList();
    }

    static List<NodeSelectorTerm> nodeAffinity(PodSpec pod) {
        return Optional.ofNullable(pod.getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .map(NodeSelector::getNodeSelectorTerms)
                .orElse(List.of());
    }

    /** The required terms that keep the pod off a node that has a pod with its own labels. */
    static List<PodAffinityTerm> antiAffinityToItself(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getAffinity())
                .map(Affinity::getPodAntiAffinity)
                .map(PodAntiAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of())
                .stream()
                .filter(term -> HOST_LABEL.equals(term.getTopologyKey())
                        && term.getLabelSelector() != null
                        && selects(term.getLabelSelector(), pod.getMetadata().getLabels()))
                .toList();
    }

    private static boolean selects(LabelSelector selector, Map<String, String> labels) {
        return labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                && selector.getMatchExpressions().stream().allMatch(rule -> holds(rule, labels));
    }

    private static boolean holds(LabelSelectorRequirement rule, Map<String, String> labels) {
        String value = labels.get(rule.getKey());
        return switch (rule.getOperator()) {
            case "In" -> value != null && rule.getValues().contains(value);
            case "NotIn" -> value == null || !rule.getValues().contains(value);
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            case null, default -> false;
        };
    }

    private static Map<String, String> requests(Resources resources) {
        Map<String, String> requests = new HashMap<>();
        resources.extended().forEach((name, amount) -> requests.put(name, amount.toString()));
        if (resources.cpuMillis() > 0) {
            requests.put("cpu", resources.cpuMillis() + "m");
        }
        if (resources.memoryMiB() > 0) {
            requests.put("memory", resources.memoryMiB() + "Mi");
        }
        return requests;
    }

    private static BigDecimal amount(PodSetSpec set, String resource) {
        return new Quantity(set.requests().getOrDefault(resource, "0")).getNumericalAmount();
    }
}
