package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.WaitingPod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A JobSet starts the pods of all its replicated jobs together, and holds room for those that wait for others. */
final class JobSetRule {
    private static final String EXCLUSIVE_TOPOLOGY = "alpha.jobset.sigs.k8s.io/exclusive-topology";
    private static final String BY_NODE_SELECTOR = "alpha.jobset.sigs.k8s.io/node-selector";

    private JobSetRule() {}

    static Group read(List<WaitingPod> pods, Owners owners) {
        Owner jobSet = owners.parentOf(owners.controllerOf(pods.getFirst(), OwnerKind.JOB), OwnerKind.JOB_SET);
        boolean inOrder =
                jobSet.at("/spec/startupPolicy/startupPolicyOrder").asText().equals("InOrder");
        List<Group.Part> parts = new ArrayList<>();
        boolean inWaves = false;
        boolean first = true;
        for (JsonNode replicated : jobSet.at("/spec/replicatedJobs")) {
            String name = replicated.path("name").asText();
            JsonNode job = replicated.path("template");
            int each = JobRule.atOnce(job);
            if (each > 1 && hasFollowers(jobSet, job)) {
                throw Owners.unreadable("JobSet " + jobSet.name() + " has the annotation " + EXCLUSIVE_TOPOLOGY
                        + ", under which the other pods of a Job are made only once its first has a node."
                        + " Fairlead cannot start them together; use a node selector instead.");
            }
            long jobs = replicated.path("replicas").asLong(1) - jobsThatAre("succeeded", jobSet, name);
            List<WaitingPod> own =
                    pods.stream().filter(pod -> pod.shape().role().equals(name)).toList();
            if (!own.isEmpty()) {
                long count = jobs * each - ended(own, each, owners);
                parts.add(new Group.Alike(own, Math.clamp(count, 1, Integer.MAX_VALUE)));
            } else if (each > 0 && jobs > jobsThatAre("ready", jobSet, name)) {
                // Jobs that are ready already run under another scheduler.
                boolean later =
                        (inOrder && !first) || !replicated.path("dependsOn").isEmpty();
                int count = Math.clamp(jobs * each, 1, Integer.MAX_VALUE);
                parts.add(Group.Absent.of(jobSet, name, job.at("/spec/template"), count, later));
                inWaves |= later;
            }
            inWaves |= JobRule.completionsLeft(job) > each;
            first = false;
        }
        if (parts.stream().noneMatch(Group.Alike.class::isInstance)) {
            throw Owners.unreadable("JobSet " + jobSet.name() + " has no replicated job that its pods' labels name.");
        }
        // A TrainJob would resume a JobSet that was suspended behind its back.
        return Group.of(jobSet.parent().flatMap(owners::suspendable).orElse(jobSet), inWaves, parts);
    }

    /** Whether JobSet's webhook refuses a Job's pods until it can send them after the first. */
    private static boolean hasFollowers(Owner jobSet, JsonNode job) {
        Predicate<String> isSet = name -> jobSet.metadata().getAnnotations().containsKey(name)
                || job.at("/metadata/annotations").has(name);
        return isSet.test(EXCLUSIVE_TOPOLOGY) && !isSet.test(BY_NODE_SELECTOR);
    }

    private static long jobsThatAre(String state, Owner jobSet, String replicated) {
        return jobSet.at("/status/replicatedJobsStatus")
                .valueStream()
                .filter(status -> status.path("name").asText().equals(replicated))
                .mapToLong(status -> status.path(state).asLong())
                .sum();
    }

    /** How many pods will not come again, since their Jobs have few completions left. Only a Job short of pods is read. */
    private static long ended(List<WaitingPod> pods, int each, Owners owners) {
        return pods.stream().collect(Collectors.groupingBy(pod -> GroupKey.controllerOf(pod.pod()))).values().stream()
                .filter(ofJob -> ofJob.size() < each)
                .map(ofJob -> owners.controllerOf(ofJob.getFirst(), OwnerKind.JOB))
                .mapToLong(job -> Math.max(0, each - JobRule.atOnce(job.fields())))
                .sum();
    }
}
