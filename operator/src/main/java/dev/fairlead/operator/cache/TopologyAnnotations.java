package dev.fairlead.operator.cache;

import dev.fairlead.api.PodSetTopology;
import dev.fairlead.api.WorkloadAnnotations;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's annotations ask of the network for its own pod set. Kueue's podset-preferred-topology and
 * podset-unconstrained-topology need no reading: they never wait, and any job is as compact as it can be without waiting.
 */
public final class TopologyAnnotations {
    public static final String KUEUE_REQUIRED = "kueue.x-k8s.io/podset-required-topology";
    public static final String KUEUE_SLICE_LEVEL = "kueue.x-k8s.io/podset-slice-required-topology";
    public static final String KUEUE_SLICE_SIZE = "kueue.x-k8s.io/podset-slice-size";
    public static final String KUEUE_NESTED_SLICES = "kueue.x-k8s.io/podset-slice-required-topology-constraints";

    /** Pod sets that share it lie in one domain together. */
    public static final String KUEUE_GROUP = "kueue.x-k8s.io/podset-group-name";

    static final Set<String> OF_KUEUE =
            Set.of(KUEUE_REQUIRED, KUEUE_SLICE_LEVEL, KUEUE_SLICE_SIZE, KUEUE_NESTED_SLICES, KUEUE_GROUP);

    private TopologyAnnotations() {}

    /** Null if they ask nothing. The values are as written, and are checked before a stand-in is made. */
    static @Nullable PodSetTopology of(Map<String, String> annotations) {
        String required = annotations.containsKey(KUEUE_GROUP) ? null : annotations.get(KUEUE_REQUIRED);
        String segment = annotations.containsKey(KUEUE_SLICE_LEVEL)
                ? annotations.get(KUEUE_SLICE_LEVEL) + ":" + annotations.getOrDefault(KUEUE_SLICE_SIZE, "")
                : annotations.get(WorkloadAnnotations.SEGMENT);
        return required == null && segment == null ? null : new PodSetTopology(required, segment);
    }

    /** The level that the pod requires of its whole group, in Kueue's way. */
    public static Optional<String> requiredOfGroup(Map<String, String> annotations) {
        return Optional.ofNullable(annotations.get(KUEUE_REQUIRED)).filter(_ -> annotations.containsKey(KUEUE_GROUP));
    }
}
