package dev.fairlead.operator.cache;

import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;

/** A pod that the operator made or adopted for a job. */
public record JobPod(Pod pod, PodAllocation allocation) {

    public String namespace() {
        return pod.getMetadata().getNamespace();
    }

    public String name() {
        return pod.getMetadata().getName();
    }
}
