package dev.fairlead.operator.pod;

import dev.fairlead.api.JobState;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.NodeHealth;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** Stops a workload's pods: through their owner if that can be suspended, and else one by one. */
final class WorkloadStopper {
    private static final Logger LOG = Logger.getLogger(WorkloadStopper.class);

    /** How long a suspended owner has to delete its pods. */
    private static final Duration OWNER_TIMEOUT = Duration.ofSeconds(5);

    /** How long the API server may go without answering the suspension. */
    private static final Duration SUSPEND_TIMEOUT = Duration.ofSeconds(30);

    /** @param settled whether the suspension has been answered */
    private record OwnerDeadline(int attempt, Instant until, boolean settled) {}

    private final PodApi api;
    private final NodeHealth health;
    private final OwnerSuspender owners;
    private final EventRecorder events;

    /** By job, how long its pods are left to their owner. A new operator begins that time anew. */
    private final Map<String, OwnerDeadline> deadlines = new ConcurrentHashMap<>();

    WorkloadStopper(PodApi api, NodeHealth health, OwnerSuspender owners, EventRecorder events) {
        this.api = api;
        this.health = health;
        this.owners = owners;
        this.events = events;
    }

    /** Stops these bound pods of an attempt that is ending. Returns when to come back for those that are left. */
    Optional<Instant> stop(Job job, Attempt attempt, List<Pod> running, Instant now) {
        List<Pod> pods =
                running.stream().filter(pod -> !pod.isMarkedForDeletion()).toList();
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        WorkloadSpec workload = job.workload().orElseThrow();
        Ending ending = attempt.ending().orElseThrow();
        long graceTime = graceTime(workload, attempt);
        if (workload.suspend() != null) {
            // An owner deletes its pods with their own grace, so the graceTime of a preemption has to come first.
            Instant due = ending.time().plusSeconds(graceTime);
            Instant deletion = now.isBefore(due) ? due : suspend(job, attempt, now);
            if (now.isBefore(deletion)) {
                return Optional.of(deletion);
            }
        }
        long extra = workload.suspend() == null ? graceTime : 0;
        api.runAll(pods.stream()
                .<Runnable>map(pod -> () -> stop(job, attempt, pod, extra, now))
                .toList());
        return Optional.empty();
    }

    /** For a stand-in that is about to finish. A pod that was made after it was told to stop is a new job. */
    void stopWaiting(Job job, EndCause cause, List<Pod> waiting, Instant since, Instant now) {
        if (owners.suspend(job, cause.message(), true, now)) {
            return;
        }
        api.runAll(waiting.stream()
                .filter(pod ->
                        !Instant.parse(pod.getMetadata().getCreationTimestamp()).isAfter(since))
                .<Runnable>map(pod -> () -> {
                    api.deleteUnchanged(pod);
                    explain(job, pod, cause.message(), now);
                })
                .toList());
    }

    void forget(Job job) {
        deadlines.remove(job.uid());
    }

    /** Returns when the pods that the owner has not deleted are due. */
    private Instant suspend(Job job, Attempt attempt, Instant now) {
        OwnerDeadline deadline = deadlines.get(job.uid());
        if (deadline == null || deadline.attempt != attempt.number()) {
            deadline = new OwnerDeadline(attempt.number(), now.plus(SUSPEND_TIMEOUT), false);
            deadlines.put(job.uid(), deadline);
        }
        if (deadline.settled) {
            return deadline.until;
        }
        Ending ending = attempt.ending().orElseThrow();
        try {
            boolean suspended = owners.suspend(job, ending.message(), ending.outcome() != JobState.PENDING, now);
            Instant until = suspended ? now.plus(OWNER_TIMEOUT) : now;
            deadlines.put(job.uid(), new OwnerDeadline(attempt.number(), until, true));
            return until;
        } catch (KubernetesClientException e) {
            if (now.isBefore(deadline.until)) {
                throw e;
            }
            LOG.warnf("The owner of BatchJob %s cannot be suspended, so its pods are deleted: %s", job, e.getMessage());
            return now;
        }
    }

    /** A bare pod that has run is left for its log, unless it needs another grace than its own. */
    private void stop(Job job, Attempt attempt, Pod pod, long graceTime, Instant now) {
        PodState state = new PodState(pod);
        long own = PodReconciler.ownGrace(pod);
        long grace = Math.min(own + graceTime, attempt.grace().toSeconds());
        // One on a node that is away must be deleted, or it would never be given up on.
        boolean keep = grace == own
                && GroupKey.controllerOf(pod).isEmpty()
                && state.hasRun()
                && health.isReady(pod.getSpec().getNodeName());
        if (keep && state.isExpired()) {
            return;
        }
        if (!keep || !expire(pod)) {
            api.delete(pod, grace == own ? null : Long.valueOf(grace));
        }
        explain(job, pod, attempt.ending().orElseThrow().message(), now);
    }

    /** Returns false if admission refuses it, as a quota for pods with a deadline may. */
    private boolean expire(Pod pod) {
        try {
            api.expire(pod);
            return true;
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusalOrInternalError(e)) {
                throw e;
            }
            return false;
        }
    }

    private void explain(Job job, Pod pod, String cause, Instant now) {
        events.record(pod, new JobEvent(true, "Stopped", OwnerSuspender.describe(job, cause)), now);
    }

    /** What a preemption has added to the pods' own grace. */
    private static long graceTime(WorkloadSpec workload, Attempt attempt) {
        long own = workload.podSets().stream()
                .mapToLong(PodSetSpec::graceSeconds)
                .max()
                .orElse(0);
        return attempt.endsFor(EndReason.PREEMPTED)
                ? Math.max(0, attempt.grace().toSeconds() - own)
                : 0;
    }
}
