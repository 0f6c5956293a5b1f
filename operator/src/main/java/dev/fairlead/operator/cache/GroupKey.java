package dev.fairlead.operator.cache;

import dev.fairlead.api.WorkloadAnnotations;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Map;
import java.util.Optional;

/**
 * Which pods start together, by what is written on them.
 *
 * @param group as in {@code spec.workload.group}
 */
public record GroupKey(String namespace, String group) {

    /** The ways to belong to a group. The first that applies to a pod holds. */
    public enum Kind {
        ANNOTATED("pods"),
        JOB_SET("jobset"),
        LEADER_WORKER_SET("leaderworkerset"),
        POD_GROUP("podgroup"),
        JOB("job"),
        STATEFUL_SET("statefulset"),
        ALONE("pod");

        private final String prefix;

        Kind(String word) {
            this.prefix = word + "/";
        }

        private GroupKey key(Pod pod, String id) {
            return new GroupKey(pod.getMetadata().getNamespace(), prefix + id);
        }
    }

    /** It holds for a cached pod only until that is bound. */
    public static GroupKey of(Pod pod) {
        Map<String, String> labels = pod.getMetadata().getLabels();
        String annotated = pod.getMetadata().getAnnotations().get(WorkloadAnnotations.POD_GROUP);
        if (annotated != null) {
            return Kind.ANNOTATED.key(pod, annotated);
        }
        // These two come before a PodGroup, whose size counts pods that are made only once the others run.
        String jobSet = labels.get(WorkloadLabels.JOB_SET);
        if (jobSet != null) {
            return Kind.JOB_SET.key(pod, labels.getOrDefault(WorkloadLabels.JOB_SET_UID, jobSet));
        }
        String replica = labels.get(WorkloadLabels.LWS_GROUP_KEY);
        if (replica != null) {
            return Kind.LEADER_WORKER_SET.key(pod, replica);
        }
        String podGroup = labels.get(WorkloadLabels.POD_GROUP);
        if (podGroup != null) {
            return Kind.POD_GROUP.key(pod, podGroup);
        }
        return controllerOf(pod)
                .map(owner -> switch (owner.getApiVersion() + " " + owner.getKind()) {
                    case "batch/v1 Job" -> Kind.JOB.key(pod, owner.getUid());
                    case "apps/v1 StatefulSet" ->
                        Kind.STATEFUL_SET.key(
                                pod, owner.getUid() + "/" + pod.getMetadata().getName());
                    default -> alone(pod);
                })
                .orElseGet(() -> alone(pod));
    }

    /** The group of this pod and no other. */
    public static GroupKey alone(Pod pod) {
        return Kind.ALONE.key(pod, pod.getMetadata().getUid());
    }

    public static Optional<OwnerReference> controllerOf(HasMetadata object) {
        return object.getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                .findFirst();
    }

    public Kind kind() {
        for (Kind kind : Kind.values()) {
            if (group.startsWith(kind.prefix)) {
                return kind;
            }
        }
        return Kind.ALONE;
    }
}
