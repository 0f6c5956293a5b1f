package dev.fairlead.operator.cache;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What other projects' controllers write on their pods. */
public final class WorkloadLabels {
    public static final String POD_GROUP = "scheduling.x-k8s.io/pod-group";

    static final String JOB_SET = "jobset.sigs.k8s.io/jobset-name";
    static final String JOB_SET_UID = "jobset.sigs.k8s.io/jobset-uid";

    public static final String LWS_NAME = "leaderworkerset.sigs.k8s.io/name";
    static final String LWS_GROUP_KEY = "leaderworkerset.sigs.k8s.io/group-key";
    public static final String LWS_GROUP_INDEX = "leaderworkerset.sigs.k8s.io/group-index";
    private static final String LWS_WORKER_INDEX = "leaderworkerset.sigs.k8s.io/worker-index";

    /** An annotation: how many pods the group has, with its leader. */
    public static final String LWS_SIZE = "leaderworkerset.sigs.k8s.io/size";

    public static final String LEADER = "leader";
    public static final String LAUNCHER = "launcher";
    public static final String WORKER = "worker";

    private static final Set<String> LEADING_ROLES = Set.of(LEADER, LAUNCHER, "master", "chief", "headgroup");

    private static final List<String> ROLES = List.of(
            "jobset.sigs.k8s.io/replicatedjob-name",
            "training.kubeflow.org/replica-type",
            "training.kubeflow.org/job-role",
            "ray.io/group");

    private static final List<String> INDEXES = List.of(
            "jobset.sigs.k8s.io/job-index",
            "batch.kubernetes.io/job-completion-index",
            "training.kubeflow.org/replica-index",
            LWS_WORKER_INDEX,
            "apps.kubernetes.io/pod-index");

    static final Set<String> ALL = Stream.of(
                    List.of(POD_GROUP, JOB_SET, JOB_SET_UID, LWS_NAME, LWS_GROUP_KEY, LWS_GROUP_INDEX), ROLES, INDEXES)
            .flatMap(List::stream)
            .collect(Collectors.toUnmodifiableSet());

    private WorkloadLabels() {}

    /** What the pod is within its group; empty if nothing says. */
    static String role(Pod pod) {
        Map<String, String> labels = pod.getMetadata().getLabels();
        if (labels.containsKey(LWS_GROUP_KEY)) {
            return "0".equals(labels.get(LWS_WORKER_INDEX)) ? LEADER : WORKER;
        }
        return ROLES.stream()
                .map(labels::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    /** Whether the group is of no use without the pods of this role. */
    static boolean leads(String role) {
        return LEADING_ROLES.contains(role);
    }

    /** Its place among the pods of its role, the weightiest part first. */
    static int[] indexes(Pod pod) {
        return INDEXES.stream()
                .map(pod.getMetadata().getLabels()::get)
                .filter(index -> index != null && index.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .toArray();
    }
}
