package dev.fairlead.operator.cache;

import dev.fairlead.api.PodSetSpec;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A pod that someone else has made for Fairlead's scheduler, and that has neither a node nor an allocation. */
public final class WaitingPod {
    /** Leaders first, and then by role, index and name. */
    public static final Comparator<WaitingPod> RANK_ORDER = Comparator.comparing(
                    (WaitingPod pod) -> !WorkloadLabels.leads(pod.shape.role()))
            .thenComparing(pod -> pod.shape.role())
            .thenComparing(pod -> pod.indexes, Arrays::compare)
            .thenComparing(WaitingPod::name);

    private final Pod pod;
    private final GroupKey group;
    private final PodSetSpec shape;
    private final int[] indexes;

    WaitingPod(Pod pod) {
        this.pod = pod;
        this.group = GroupKey.of(pod);
        this.shape = PodShapes.of(pod, WorkloadLabels.role(pod));
        this.indexes = WorkloadLabels.indexes(pod);
    }

    /** As the cache has it: with all its tolerations, but only some of its labels and annotations. */
    public Pod pod() {
        return pod;
    }

    public String name() {
        return pod.getMetadata().getName();
    }

    public String uid() {
        return pod.getMetadata().getUid();
    }

    /** The group that it was made for, even if it has come to stand alone. */
    public GroupKey group() {
        return group;
    }

    public PodSetSpec shape() {
        return shape;
    }

    public Optional<String> annotation(String name) {
        return Optional.ofNullable(pod.getMetadata().getAnnotations().get(name));
    }

    /** The name of an annotation that has Fairlead's prefix and no meaning. */
    public Optional<String> unknownAnnotation() {
        return pod.getMetadata().getAnnotations().keySet().stream()
                .filter(PodTrimmer::isUnknown)
                .min(Comparator.naturalOrder());
    }

    /** The names of its PersistentVolumeClaims. */
    public List<String> claims() {
        return pod.getSpec().getVolumes().stream()
                .map(volume -> volume.getPersistentVolumeClaim().getClaimName())
                .toList();
    }

    /** Somebody's scheduling gate. While it has one, the pod does not count as present. */
    public Optional<String> gate() {
        return pod.getSpec().getSchedulingGates().stream()
                .map(PodSchedulingGate::getName)
                .findFirst();
    }

    /**
     * Whether it can take a rank of this set, on any node that the set may get. A later set was read off a template,
     * to which the pod's controller and admission have since added rules of their own.
     */
    boolean fits(PodSetSpec set) {
        return shape.role().equals(set.role())
                && PodShapes.hasRoomIn(shape, set)
                && Objects.equals(shape.gpuType(), set.gpuType())
                && Objects.equals(shape.topology(), set.topology())
                && shape.needsNvidiaPlugin() == set.needsNvidiaPlugin()
                && (set.later() || acceptsNodesOf(set));
    }

    private boolean acceptsNodesOf(PodSetSpec set) {
        boolean sameAffinity = set.claims().isEmpty()
                ? shape.nodeAffinity().equals(set.nodeAffinity())
                : claims().containsAll(set.claims());
        return sameAffinity
                && shape.nodeSelector().equals(set.nodeSelector())
                // A pod whose allocation was taken back keeps the tolerations that came with it.
                && shape.tolerations().containsAll(set.tolerations())
                && (set.onePerNode() || !shape.onePerNode())
                && shape.graceSeconds() <= set.graceSeconds();
    }
}
