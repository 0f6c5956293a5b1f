package dev.fairlead.operator.pool;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NodePoolSpec;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.translation.DeclaredPool;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.PodTemplateBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the objects that an autoscaler reads, all in Fairlead's namespace.
 *
 * <p>An autoscaler buys nothing for a pod that would fit a present node. Karpenter ignores a pod that excludes nodes by
 * name, and Cluster Autoscaler expects a new node to have the labels of a present one. So a placeholder keeps off
 * present nodes by anti-affinity: to the pods of jobs, and to a marker pod on each node that has none.
 */
public record PoolObjects(String namespace, String image) {
    /** The label of all of them, whose value is {@code placeholder} or {@code marker}. */
    public static final String LABEL = Fairlead.GROUP + "/scale-up";

    /** The annotation of a PodTemplate that says how many nodes its ProvisioningRequest is for. */
    static final String COUNT = Fairlead.GROUP + "/nodes";

    /** No scheduler has this name, so a placeholder never runs. The chart's admission knows one by it. */
    private static final String NO_SCHEDULER = "fairlead-placeholder";

    private static final String ATOMIC_CLASS = "best-effort-atomic-scale-up.autoscaling.x-k8s.io";
    private static final int LONGEST_STEM = 200;

    /** A name that is legal whatever the length of the stem, and differs if the stem or the suffix does. */
    static String name(String prefix, String stem, int suffix) {
        String start = stem.substring(0, Math.min(stem.length(), LONGEST_STEM));
        return "%s-%s-%08x".formatted(prefix, start.replace('.', '-'), suffix);
    }

    Pod placeholder(DeclaredPool pool, String name) {
        PodSpec spec = wholeNode(pool);
        spec.setSchedulerName(NO_SCHEDULER);
        return new PodBuilder()
                .withMetadata(marked(name, "placeholder", pool.name()))
                .withSpec(spec)
                .build();
    }

    /**
     * It asks for nothing, and keeps no node from scale-down. To Karpenter a node is empty only if all its pods belong to
     * DaemonSets or to the node itself, so the node owns it.
     */
    Pod marker(String pool, Node owner) {
        String node = owner.getMetadata().getName();
        ObjectMeta metadata = marked(name("marker", node, node.hashCode()), "marker", pool)
                .edit()
                .addNewOwnerReference()
                .withApiVersion("v1")
                .withKind("Node")
                .withName(node)
                .withUid(owner.getMetadata().getUid())
                .endOwnerReference()
                .build();
        metadata.getAnnotations().put(Pods.SAFE_TO_EVICT, "true");
        PodSpec spec = idlePod();
        spec.setNodeName(node);
        spec.getTolerations().add(new TolerationBuilder().withOperator("Exists").build());
        return new PodBuilder().withMetadata(metadata).withSpec(spec).build();
    }

    PodTemplate template(DeclaredPool pool, String name, int nodes) {
        ObjectMeta metadata = marked(name, "placeholder", pool.name());
        metadata.getAnnotations().put(COUNT, Integer.toString(nodes));
        return new PodTemplateBuilder()
                .withMetadata(metadata)
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels(LABEL, "placeholder")
                .endMetadata()
                .withSpec(wholeNode(pool))
                .endTemplate()
                .build();
    }

    /** Its stored template owns it, and has the same name. */
    GenericKubernetesResource provisioningRequest(
            NodePoolSpec.ProvisioningRequest settings, PodTemplate template, int nodes) {
        String name = template.getMetadata().getName();
        GenericKubernetesResource request = provisioningRequestNamed(name);
        request.setMetadata(request.getMetadata()
                .edit()
                .withLabels(template.getMetadata().getLabels())
                .addNewOwnerReference()
                .withApiVersion("v1")
                .withKind("PodTemplate")
                .withName(name)
                .withUid(template.getMetadata().getUid())
                .endOwnerReference()
                .build());
        request.setAdditionalProperty(
                "spec",
                Map.of(
                        "provisioningClassName", requireNonNullElse(settings.className, ATOMIC_CLASS),
                        "parameters", settings.parameters,
                        "podSets", List.of(Map.of("count", nodes, "podTemplateRef", Map.of("name", name)))));
        return request;
    }

    GenericKubernetesResource provisioningRequestNamed(String name) {
        var request = new GenericKubernetesResource();
        request.setApiVersion("autoscaling.x-k8s.io/v1");
        request.setKind("ProvisioningRequest");
        request.setMetadata(named(name));
        return request;
    }

    ObjectMeta named(String name) {
        return new ObjectMetaBuilder().withNamespace(namespace).withName(name).build();
    }

    private ObjectMeta marked(String name, String role, String pool) {
        return named(name)
                .edit()
                .addToLabels(LABEL, role)
                .addToAnnotations(Pods.SCALED_POOL, pool)
                .build();
    }

    private PodSpec wholeNode(DeclaredPool pool) {
        PodSpec spec = idlePod();
        // An extended resource needs a limit that equals its request.
        Map<String, Quantity> amounts = new HashMap<>(pool.requests());
        spec.getContainers()
                .getFirst()
                .setResources(new ResourceRequirementsBuilder()
                        .withRequests(amounts)
                        .withLimits(amounts)
                        .build());
        spec.setNodeSelector(pool.selector());
        QueueTaint.tolerate(spec);
        spec.getTolerations().add(toleration(NvidiaPlugin.RESOURCE));
        pool.empty().template().taints().stream()
                .map(taint -> toleration(taint.key()))
                .distinct()
                .filter(toleration -> !spec.getTolerations().contains(toleration))
                .forEach(toleration -> spec.getTolerations().add(toleration));
        spec.setAffinity(new AffinityBuilder()
                .withNewPodAntiAffinity()
                .withRequiredDuringSchedulingIgnoredDuringExecution(
                        apartFrom(LABEL).build(),
                        apartFrom(Fairlead.JOB_ID_LABEL)
                                .withNamespaceSelector(new LabelSelector())
                                .build())
                .endPodAntiAffinity()
                .build());
        return spec;
    }

    private static Toleration toleration(String key) {
        return new TolerationBuilder().withKey(key).withOperator("Exists").build();
    }

    private static PodAffinityTermBuilder apartFrom(String label) {
        return new PodAffinityTermBuilder()
                .withTopologyKey("kubernetes.io/hostname")
                .withNewLabelSelector()
                .addNewMatchExpression()
                .withKey(label)
                .withOperator("Exists")
                .endMatchExpression()
                .endLabelSelector();
    }

    private PodSpec idlePod() {
        return new PodSpecBuilder()
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withTerminationGracePeriodSeconds(1L)
                .addNewContainer()
                .withName("pause")
                .withImage(image)
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withAllowPrivilegeEscalation(false)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .endSecurityContext()
                .endContainer()
                .build();
    }
}
