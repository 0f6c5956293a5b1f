package dev.fairlead.extender;

import dev.fairlead.api.CardRules;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;

/**
 * What the extender keeps of a pod that has an allocation.
 *
 * @param adopted someone else made the pod, so the operator may take its allocation back until it is bound
 * @param leaving it is being deleted or has failed, and so does not make up a gang
 */
record AllocatedPod(
        String namespace,
        String name,
        String uid,
        String resourceVersion,
        PodAllocation allocation,
        boolean adopted,
        boolean bound,
        boolean leaving) {

    static AllocatedPod of(Pod pod, PodAllocation allocation) {
        ObjectMeta meta = pod.getMetadata();
        boolean succeeded =
                pod.getStatus() != null && "Succeeded".equals(pod.getStatus().getPhase());
        return new AllocatedPod(
                meta.getNamespace(),
                meta.getName(),
                meta.getUid(),
                meta.getResourceVersion(),
                allocation,
                meta.getAnnotations().containsKey(PodAllocation.ADOPTED_ANNOTATION),
                pod.getSpec().getNodeName() != null,
                meta.getDeletionTimestamp() != null || (CardRules.isTerminal(pod) && !succeeded));
    }

    Gang.Key gang() {
        return new Gang.Key(allocation.jobUid(), allocation.attempt());
    }
}
