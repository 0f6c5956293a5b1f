package dev.fairlead.operator.lifecycle;

import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;

/**
 * The request {@code access POD}. It names a pod and no user: whoever writes it, only the job's owner is let in, and a
 * request that is left over cannot open a later attempt.
 */
final class AccessRequest {

    private AccessRequest() {}

    /** @throws IllegalArgumentException if the pod is not to be opened */
    static Pod podToOpen(String name, Job job, StatusDraft draft, Observation observed) {
        if (job.resource().getSpec().user == null || job.workload().isPresent()) {
            throw new IllegalArgumentException(
                    "the job belongs to its namespace and to no user, so entering it takes the right to exec there");
        }
        return draft.activeAttempts().stream()
                .filter(attempt -> attempt.ending().isEmpty())
                .flatMap(attempt -> observed.pods(attempt.number()).values().stream())
                .filter(pod -> pod.getMetadata().getName().equals(name))
                .filter(pod -> !pod.isMarkedForDeletion() && !new PodState(pod).hasStopped())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the job has no running pod of that name"));
    }
}
