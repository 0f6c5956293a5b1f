package dev.fairlead.operator.cache;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.operator.lifecycle.NodeTimeLimit;
import dev.fairlead.operator.lifecycle.ProgramPod;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Cuts a pod down to what the operator reads. Doing so again changes nothing. */
final class PodTrimmer {
    private static final String PREFIX = Fairlead.GROUP + "/";

    private static final Set<String> KEPT_ANNOTATIONS = Set.of(
            PodAllocation.ANNOTATION,
            Fairlead.CONTAINER_ANNOTATION,
            PodAllocation.ADOPTED_ANNOTATION,
            Pods.PEERS,
            Pods.ORDERS,
            NodeTimeLimit.ANNOTATION,
            Pods.TOLD,
            Pods.ACCESS,
            Pods.CHECK_OWNER,
            Pods.CHECK_STATE,
            Pods.SCALED_POOL,
            ProgramPod.ANNOTATION,
            JobProgramPod.JOB_NAMESPACE);

    private static final Set<String> KEPT_WHILE_QUEUED =
            Set.of(WorkloadLabels.LWS_SIZE, Pods.SAFE_TO_EVICT, Pods.DO_NOT_DISRUPT);

    private PodTrimmer() {}

    /** A pod that is {@code queued} keeps what grouping it and placing it depend on. */
    static void trim(Pod pod, boolean queued) {
        PodSpec spec = pod.getSpec();
        spec.setAffinity(queued ? requiredAffinity(pod) : null);
        Map<String, String> annotations = only(
                pod.getMetadata().getAnnotations(),
                name -> KEPT_ANNOTATIONS.contains(name)
                        || (queued && (KEPT_WHILE_QUEUED.contains(name) || isReadOnAnothersPod(name, pod))));
        annotations.computeIfPresent(Pods.PEERS, (_, peers) -> Pods.cachedPeers(peers));
        pod.getMetadata().setAnnotations(Map.copyOf(annotations));
        pod.getMetadata()
                .setLabels(
                        queued
                                ? Map.copyOf(only(pod.getMetadata().getLabels(), WorkloadLabels.ALL::contains))
                                : Map.of());
        spec.setVolumes(spec.getVolumes().stream()
                .filter(volume -> queued && volume.getPersistentVolumeClaim() != null)
                .toList());
        if (!queued) {
            spec.setTolerations(List.of());
        }
        spec.setContainers(trimmed(spec, spec.getContainers(), queued));
        spec.setInitContainers(trimmed(spec, spec.getInitContainers(), queued));
    }

    /** Whether the annotation looks like one of Fairlead's, but is read by nothing. */
    static boolean isUnknown(String annotation) {
        return annotation.startsWith(PREFIX)
                && !KEPT_ANNOTATIONS.contains(annotation)
                && !WorkloadAnnotations.ALL.contains(annotation);
    }

    /** A misspelt one is kept too, to be refused. The operator's own pods have scripts among theirs. */
    private static boolean isReadOnAnothersPod(String annotation, Pod pod) {
        return WorkloadAnnotations.ALL.contains(annotation)
                || TopologyAnnotations.OF_KUEUE.contains(annotation)
                || (annotation.startsWith(PREFIX)
                        && !pod.getMetadata().getAnnotations().containsKey(PodAllocation.ANNOTATION));
    }

    private static List<Container> trimmed(PodSpec pod, List<Container> containers, boolean queued) {
        return containers.stream()
                .map(whole -> {
                    Container container = new Container();
                    container.setName(whole.getName());
                    container.setResources(whole.getResources());
                    container.setRestartPolicy(whole.getRestartPolicy());
                    container.setPorts(queued ? PodShapes.hostPorts(pod, whole) : List.of());
                    return container;
                })
                .toList();
    }

    private static @Nullable Affinity requiredAffinity(Pod pod) {
        List<NodeSelectorTerm> nodes = PodShapes.nodeAffinity(pod.getSpec());
        List<PodAffinityTerm> apart = PodShapes.antiAffinityToItself(pod);
        if (nodes.isEmpty() && apart.isEmpty()) {
            return null;
        }
        // The labels that these terms select are dropped, so they are left to select any pod.
        apart.forEach(term -> term.setLabelSelector(new LabelSelector()));
        return new Affinity(
                new NodeAffinity(List.of(), new NodeSelector(nodes)), null, new PodAntiAffinity(List.of(), apart));
    }

    private static Map<String, String> only(Map<String, String> all, Predicate<String> kept) {
        Map<String, String> some = new HashMap<>(all);
        some.keySet().removeIf(kept.negate());
        return some;
    }
}
