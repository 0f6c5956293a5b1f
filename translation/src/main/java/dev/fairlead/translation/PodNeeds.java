package dev.fairlead.translation;

import dev.fairlead.cluster.Resources;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.Map;

/** What scheduling reads of a job's pod template, once it has been laid over its partition's. */
record PodNeeds(PodPlacement placement, Resources overhead, long graceSeconds) {
    static PodNeeds of(PodSpec pod) {
        return new PodNeeds(PodPlacement.of(pod), PodResources.of(pod, Map.of()), PodResources.graceSeconds(pod));
    }
}
