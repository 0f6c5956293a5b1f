package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.cluster.Resources;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Map;

/** What scheduling reads of a job's pod template, once it has been laid over its partition's. */
record PodNeeds(PodPlacement placement, Resources overhead, long graceSeconds) {
    private static final long KUBELET_DEFAULT_GRACE_SECONDS = 30;

    static PodNeeds of(PodSpec pod) {
        return new PodNeeds(
                PodPlacement.of(pod),
                PodResources.of(pod, Map.of()),
                requireNonNullElse(pod.getTerminationGracePeriodSeconds(), KUBELET_DEFAULT_GRACE_SECONDS));
    }
}
