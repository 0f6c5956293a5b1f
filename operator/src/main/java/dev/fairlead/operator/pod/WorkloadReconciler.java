package dev.fairlead.operator.pod;

import dev.fairlead.api.JobState;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.NodeHealth;
import dev.fairlead.operator.lifecycle.AdoptedPod;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.Lifecycle;
import dev.fairlead.operator.lifecycle.Ranks;
import dev.fairlead.operator.lifecycle.WorkloadPods;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.WorkloadReader;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/**
 * Brings a workload's pods into line with the stored status of its stand-in: adopts them, takes allocations back, has them
 * stopped and lets go of them. Every step can be repeated. A pod that has stopped is left to whoever made it.
 */
public final class WorkloadReconciler {
    private static final Logger LOG = Logger.getLogger(WorkloadReconciler.class);

    private final PodApi api;
    private final AdoptionApi adoptions;
    private final OwnerSuspender owners;
    private final WorkloadStopper stopper;
    private final NodeHealth health;
    private final Supplier<Rulebook> rules;

    public WorkloadReconciler(
            ApiServer server, PodApi api, ClusterCache cache, EventRecorder events, Supplier<Rulebook> rules) {
        this.api = api;
        this.adoptions = new AdoptionApi(server, cache.pods());
        this.owners = new OwnerSuspender(server, events);
        this.health = cache.health();
        this.stopper = new WorkloadStopper(api, health, owners, events);
        this.rules = rules;
    }

    /** To be called before the job's pods are looked at. */
    public void resolveDoubts(String jobUid) {
        adoptions.resolveDoubts(jobUid);
    }

    /**
     * Does what must not be left undone once the step is stored. The pods that wait for a finished job would be taken for a
     * new one, and nothing would come back to an owner that is still suspended.
     */
    public void beforeStoring(Job job, Lifecycle.Step step, WorkloadPods pods, Instant now) {
        Attempt last = step.attempts().isEmpty() ? null : step.attempts().getLast();
        Ending ending = last == null ? null : last.ending().orElse(null);
        if (step.workloadStoppedBy().isPresent()) {
            Instant since = ending == null || !job.isActive() ? now : ending.time();
            stopper.stopWaiting(job, step.workloadStoppedBy().get(), pods.allWaiting(), since, now);
            return;
        }
        boolean requeued = last != null
                && ending != null
                && ending.outcome() == JobState.PENDING
                && !last.isActive()
                && last.start().isPresent();
        if (requeued && job.isActive()) {
            resumeIfPossible(job);
        } else if (requeued && job.end().isEmpty() && pods.allWaiting().isEmpty()) {
            owners.resume(job);
        }
    }

    /** Tells {@code refused} of an attempt whose pod the API server will not let it adopt. Returns when to come back. */
    public Optional<Instant> align(Job job, WorkloadPods pods, Instant now, BiConsumer<Integer, EndCause> refused) {
        Attempt attempt =
                job.attempts().stream().filter(Attempt::isActive).findFirst().orElse(null);
        List<Runnable> writes = new ArrayList<>();
        pods.adopted().stream()
                .filter(pod -> attempt == null || pod.allocation().attempt() != attempt.number())
                .forEach(pod -> retirement(pod).ifPresent(writes::add));
        if (attempt == null) {
            stopper.forget(job);
            api.runAll(writes);
            return Optional.empty();
        }

        var ranks = new Ranks(job.workload().orElseThrow(), attempt, pods);
        boolean stopping = attempt.ending().isPresent();
        List<Pod> toStop = new ArrayList<>();
        for (AdoptedPod pod : pods.of(attempt)) {
            boolean stays = pod.isLive() ? ranks.isHolder(pod) && (pod.isBound() || !stopping) : ranks.isNeeded(pod);
            if (!stays) {
                retirement(pod).ifPresent(writes::add);
            } else if (stopping && pod.isLive()) {
                toStop.add(pod.pod());
            }
        }
        if (!stopping && !attempt.programs().inProlog()) {
            ranks.adoptions().forEach(adoption -> writes.add(() -> adopt(job, attempt, adoption, now, refused)));
        }
        Optional<Instant> due;
        try {
            api.runAll(writes);
        } finally {
            // A write that is refused for one pod must not let the others run on.
            due = stopper.stop(job, attempt, toStop, now);
        }
        return due;
    }

    /** Lets go of a pod whose job is gone. */
    public void retireOrphan(AdoptedPod pod) {
        retirement(pod).ifPresent(Runnable::run);
    }

    private void adopt(
            Job job, Attempt attempt, Ranks.Adoption adoption, Instant now, BiConsumer<Integer, EndCause> refused) {
        List<Toleration> tolerations = WorkloadReader.tolerationsToAdd(
                adoption.podSet(),
                attempt.assignment().partition(),
                rules.get(),
                adoption.pod().getSpec().getTolerations());
        try {
            adoptions.adopt(job.uid(), adoption.pod(), AdoptionPatches.adopt(job, attempt, adoption, tolerations, now));
        } catch (KubernetesClientException failure) {
            refused.accept(attempt.number(), PodRefusals.causeOf(failure));
        }
    }

    /** The cards must not wait for an owner's webhook. It is tried again while the job waits for its pods. */
    private void resumeIfPossible(Job job) {
        try {
            owners.resume(job);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusalOrInternalError(e)) {
                throw e;
            }
            LOG.warnf("The owner of BatchJob %s could not be resumed yet: %s", job, e.getMessage());
        }
    }

    /** The next write for a pod that has no rank any more. One that runs on is deleted, and held until it has stopped. */
    private Optional<Runnable> retirement(AdoptedPod adopted) {
        Pod pod = adopted.pod();
        if (adopted.isLive() && !adopted.isBound()) {
            return Optional.of(() -> adoptions.takeBack(pod));
        }
        if (adopted.isLive() && !pod.isMarkedForDeletion()) {
            return Optional.of(() -> api.delete(pod, null));
        }
        boolean stopped =
                !adopted.isLive() || health.isGone(adopted.allocation().node());
        return stopped && pod.hasFinalizer(PodReconciler.FINALIZER)
                ? Optional.of(() -> api.removeFinalizer(pod, PodReconciler.FINALIZER))
                : Optional.empty();
    }
}
