package dev.fairlead.operator.workload;

import dev.fairlead.api.PodSetSpec;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.translation.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The waiting pods that a running group has no rank for. Each of them becomes a job of its own. */
final class Surplus {
    private Surplus() {}

    /** None unless a pod of the job runs: a group that is starting, stopping or between two waves may need them all. */
    static List<WaitingPod> of(Job job, Members members, List<JobPod> adopted) {
        List<JobPod> holders = adopted.stream()
                .filter(pod -> pod.allocation().attempt() == job.lastAttempt())
                .filter(pod -> !pod.pod().isMarkedForDeletion() && !new PodState(pod.pod()).hasStopped())
                .toList();
        boolean goesOn = job.attempts().stream()
                .anyMatch(attempt -> attempt.isActive() && attempt.ending().isEmpty());
        if (!goesOn || holders.stream().allMatch(pod -> pod.pod().getSpec().getNodeName() == null)) {
            return List.of();
        }
        Set<Integer> held = holders.stream().map(pod -> pod.allocation().rank()).collect(Collectors.toSet());
        // A pod that was adopted since the members were read is among both.
        Set<String> taken =
                adopted.stream().map(pod -> pod.pod().getMetadata().getUid()).collect(Collectors.toSet());
        List<WaitingPod> surplus = new ArrayList<>(members.misfits());
        List<PodSetSpec> sets = job.workload().orElseThrow().podSets();
        int firstRank = 0;
        for (int index = 0; index < sets.size(); index++) {
            int end = firstRank + sets.get(index).count();
            long free = IntStream.range(firstRank, end)
                    .filter(rank -> !held.contains(rank))
                    .count();
            members.of(index).stream()
                    .filter(pod -> !taken.contains(pod.uid()))
                    .skip(free)
                    .forEach(surplus::add);
            firstRank = end;
        }
        return List.copyOf(surplus);
    }
}
