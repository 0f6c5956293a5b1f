package dev.fairlead.operator.lifecycle;

import dev.fairlead.translation.job.Attempt;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;

/**
 * A workload's pods at one moment. A step and the writes that follow it go by the same, so that no pod is let go of before
 * a stored status has taken account of its end.
 *
 * @param adopted those of all its attempts
 * @param waiting those without an allocation, by the pod set that they fit, in the order of ranks
 * @param allWaiting those, with the ones that have a scheduling gate or fit no pod set
 */
public record WorkloadPods(List<AdoptedPod> adopted, Map<String, List<Pod>> waiting, List<Pod> allWaiting) {
    public static final WorkloadPods NONE = new WorkloadPods(List.of(), Map.of(), List.of());

    public List<AdoptedPod> of(Attempt attempt) {
        return adopted.stream()
                .filter(pod -> pod.allocation().attempt() == attempt.number())
                .toList();
    }
}
