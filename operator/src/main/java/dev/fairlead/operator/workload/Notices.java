package dev.fairlead.operator.workload;

import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.PodResources;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Says what there is to tell a pod at this moment. It makes no request. */
public final class Notices {
    private final Pods pods;
    private final Workloads workloads;
    private final StandIns standIns;
    private final Function<String, Optional<WaitStatus>> waitStatusOfJob;
    private final BooleanSupplier hasCards;

    public Notices(
            ClusterCache cache,
            StandIns standIns,
            Function<String, Optional<WaitStatus>> waitStatusOfJob,
            BooleanSupplier hasCards) {
        this.pods = cache.pods();
        this.workloads = cache.workloads();
        this.standIns = standIns;
        this.waitStatusOfJob = waitStatusOfJob;
        this.hasCards = hasCards;
    }

    /** Whether there may ever be a notice for the pod as it is. */
    boolean concerns(Pod pod) {
        return pods.isWaiting(pod) || findsNoGpu(pod);
    }

    Optional<Notice> forPod(Pod pod) {
        if (!pods.hasOurScheduler(pod)) {
            return hasCards.getAsBoolean() ? Optional.of(new Notice.Hint()) : Optional.empty();
        }
        return workloads
                .find(pod)
                .flatMap(waiting -> standIns.problemOf(waiting)
                        .<Notice>map(problem -> new Notice.NotQueued(problem.why, String.valueOf(problem.getMessage())))
                        .or(() -> standInOf(pod).flatMap(this::forJob)));
    }

    Optional<Job> standInOf(Pod pod) {
        return workloads.find(pod).map(workloads::keyOf).flatMap(workloads::standInOf);
    }

    /** The stored status would do, but for its planned start, which is as old as its reason. */
    private Optional<Notice> forJob(Job job) {
        return waitStatusOfJob
                .apply(job.uid())
                .filter(wait -> !job.isActive() && !wait.reason().equals(Reason.NONE))
                .map(wait -> new Notice.Waits(wait.id(), wait.reason(), wait.message(), wait.plannedStart()));
    }

    /** Fairlead's nodes either do not offer NVIDIA's resource, or have a taint that keeps other pods from it. */
    private boolean findsNoGpu(Pod pod) {
        return pod.getSpec().getNodeName() == null
                && !pod.isMarkedForDeletion()
                && !pods.hasOurScheduler(pod)
                && pod.getStatus() != null
                && pod.getStatus().getConditions().stream()
                        .filter(condition -> "Unschedulable".equals(condition.getReason()))
                        .map(condition -> String.valueOf(condition.getMessage()))
                        .anyMatch(words -> words.contains(NvidiaPlugin.RESOURCE) || words.contains("untolerated taint"))
                && PodResources.of(pod).extended().containsKey(NvidiaPlugin.RESOURCE);
    }
}
