package dev.fairlead.operator.workload;

import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.WaitingPod;
import java.util.List;

/** Picks the rule for a group's kind, and holds those that are too short for a file. */
final class GroupRules {
    private static final int LARGEST_GROUP = 100_000;

    private GroupRules() {}

    /** There is at least one pod, and they are in the order of ranks. */
    static Group read(GroupKey key, List<WaitingPod> pods, Owners owners, Pods allPods) {
        return switch (key.kind()) {
            case ANNOTATED -> annotated(pods, owners);
            case JOB_SET -> JobSetRule.read(pods, owners);
            case LEADER_WORKER_SET -> LeaderWorkerSetRule.read(pods, owners, allPods);
            case POD_GROUP -> PodGroupRule.read(pods, owners);
            case JOB -> JobRule.read(pods, owners);
            case STATEFUL_SET -> single("StatefulSet", pods.getFirst(), true);
            // A Deployment's next pod has another uid, and so is another job.
            case ALONE -> single("Pod", pods.getFirst(), false);
        };
    }

    static boolean haveControllers(List<WaitingPod> pods) {
        return pods.stream().allMatch(pod -> GroupKey.controllerOf(pod.pod()).isPresent());
    }

    /** The size that all the pods state in this annotation. */
    static int statedSize(List<WaitingPod> pods, String annotation) {
        String size = pods.getFirst().annotation(annotation).orElse("");
        for (WaitingPod pod : pods) {
            String own = pod.annotation(annotation).orElse("");
            if (!own.matches("[1-9]\\d{0,5}") || Integer.parseInt(own) > LARGEST_GROUP) {
                throw NotQueuedException.annotation(
                        pod.name(), annotation, "it must say how many pods start together, from 1 to " + LARGEST_GROUP);
            }
            if (!own.equals(size)) {
                throw NotQueuedException.annotation(
                        pod.name(),
                        annotation,
                        "it is " + own + ", but " + size + " on pod "
                                + pods.getFirst().name());
            }
        }
        return Integer.parseInt(size);
    }

    private static Group annotated(List<WaitingPod> pods, Owners owners) {
        int size = statedSize(pods, WorkloadAnnotations.POD_GROUP_SIZE);
        return new Group(
                "Pods",
                pods.getFirst().annotation(WorkloadAnnotations.POD_GROUP).orElseThrow(),
                owners.commonTo(pods).orElse(null),
                haveControllers(pods),
                false,
                List.of(new Group.Mixed(pods, size)));
    }

    private static Group single(String kind, WaitingPod pod, boolean replaced) {
        return new Group(kind, pod.name(), null, replaced, false, List.of(new Group.Alike(List.of(pod), 1)));
    }
}
