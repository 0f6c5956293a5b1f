package dev.fairlead.operator.reconcile;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.lifecycle.Lifecycle;
import dev.fairlead.operator.pod.PodReconciler;
import dev.fairlead.operator.pod.WorkloadReconciler;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job one step further: observe, store the status, and only then touch its pods. Whatever is done to a pod
 * follows from a stored status, so an operator that dies at any point leaves its successor all it needs.
 */
// The SDK's own finalizer would sit on every job for ever. This mode leaves finalizers to us.
@ControllerConfiguration(
        name = JobReconciler.NAME,
        generationAwareEventProcessing = false,
        triggerReconcilerOnAllEvents = true,
        // The SDK would set a timer at each reconciliation, and keep even the cancelled ones for ten hours.
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 0))
public final class JobReconciler implements Reconciler<BatchJob> {
    static final String NAME = "batchjobs";

    private static final Logger LOG = Logger.getLogger(JobReconciler.class);
    /** Of the reconcilers, so many may be busy with jobs that neither start nor stop. */
    private static final int ROUTINE_AT_ONCE = 4;

    private static final Pattern TOO_LARGE = Pattern.compile("(?i)too large|larger than max");
    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);
    private static final Duration SET_ASIDE = Duration.ofSeconds(30);
    private static final Duration LONGEST_SLEEP = Duration.ofHours(1);

    private final CachedObservation.Sources sources;
    private final JobApi api;
    private final PodReconciler pods;
    private final WorkloadReconciler workloads;
    private final EndedJobs endedJobs;
    private final EventRecorder events;
    private final ReconcileTrigger<BatchJob> trigger;

    private final ReconcileMeters.OfController meters;
    private final Clock clock;
    private final StatusWriteLimiter limiter;

    public JobReconciler(
            CachedObservation.Sources sources,
            JobApi api,
            PodReconciler pods,
            WorkloadReconciler workloads,
            EndedJobs endedJobs,
            EventRecorder events,
            ReconcileTrigger<BatchJob> trigger,
            ReconcileMeters meters,
            Clock clock) {
        this.sources = sources;
        this.api = api;
        this.pods = pods;
        this.workloads = workloads;
        this.endedJobs = endedJobs;
        this.events = events;
        this.trigger = trigger;

        this.clock = clock;
        this.limiter = new StatusWriteLimiter(ROUTINE_AT_ONCE, id -> find(id) != null, trigger::enqueue);
        this.meters = meters.of(NAME);
        this.meters.addToQueueDepth(limiter::deferred);
    }

    @Override
    public List<EventSource<?, BatchJob>> prepareEventSources(EventSourceContext<BatchJob> context) {
        return List.of(trigger);
    }

    @Override
    public UpdateControl<BatchJob> reconcile(BatchJob seen, Context<BatchJob> context) {
        ResourceID id = ResourceID.fromResource(seen);
        BatchJob job = find(id);
        UpdateControl<BatchJob> control = UpdateControl.noUpdate();
        if (!sources.pending().isAfterFirstPass()) {
            if (job != null) {
                // Those that were asked something have a queue of their own, which is short.
                limiter.defer(isRoutine(job) ? ownerOf(job) : "", id);
            }
            return control;
        }
        if (job != null && isRoutine(job) && !limiter.admit(ownerOf(job), id)) {
            return control;
        }
        try {
            return job == null
                    ? control
                    : reconcile(job).map(control::rescheduleAfter).orElse(control);
        } finally {
            limiter.leave(id);
        }
    }

    /** Goes on with the jobs that came before the first pass. To be called after each, since some come during it. */
    public void resume() {
        limiter.callNext();
    }

    private static String ownerOf(BatchJob job) {
        return job.getMetadata().getNamespace() + "/" + job.getSpec().user;
    }

    /** Says how soon to come back unprompted. */
    private Optional<Duration> reconcile(BatchJob job) {
        if (job.getStatus().id == null
                && sources.pending().isSetAside(job.getMetadata().getUid(), clock.instant())) {
            return Optional.of(SET_ASIDE);
        }
        try {
            return advance(sources.cache().jobs().read(job)).map(this::until);
        } catch (RuntimeException e) {
            return Optional.of(afterFailure(job, e));
        }
    }

    private @Nullable BatchJob find(ResourceID id) {
        return sources.cache().jobs().find(id.getNamespace().orElse(null), id.getName());
    }

    /** Whether the job holds nothing, is not about to, and has been asked nothing. */
    private boolean isRoutine(BatchJob job) {
        BatchJobStatus status = job.getStatus();
        String request = job.getMetadata().getAnnotations().get(Fairlead.REQUEST_ANNOTATION);
        return status.attempts.stream().allMatch(attempt -> attempt.endTime != null)
                && sources.pending().proposals(job.getMetadata().getUid()).isEmpty()
                && (request == null || (status.request != null && request.equals(status.request.value)));
    }

    private Duration afterFailure(BatchJob job, RuntimeException failure) {
        String name = job.getMetadata().getNamespace() + "/" + job.getMetadata().getName();
        if (failure instanceof KubernetesClientException e && !ApiErrors.isRefusal(e) && !isTooLarge(e)) {
            if (ApiErrors.isOutdated(e)) {
                return SOON;
            }
            meters.countError();
            LOG.warnf("BatchJob %s will be tried again: %s", name, e.getMessage());
            return AFTER_FAILURE;
        }
        meters.countError();
        LOG.errorf(failure, "BatchJob %s is set aside for %d s", name, SET_ASIDE.toSeconds());
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        events.record(
                job,
                new JobEvent(true, "SetAside", "The operator cannot go on with this job: " + failure.getMessage()),
                now);
        sources.pending().setAside(job.getMetadata().getUid(), now.plus(SET_ASIDE));
        return SET_ASIDE;
    }

    private Optional<Instant> advance(Job read) {
        String uid = read.uid();
        sources.podApi().resolveDoubts(uid);
        workloads.resolveDoubts(uid);
        CachedObservation observed = new CachedObservation(sources, read, clock);
        Instant now = observed.now();
        Lifecycle.Step step = Lifecycle.step(read, observed).orElse(null);
        if (step == null) {
            if (read.isDeleted()) {
                // It was deleted between getting its finalizer and its first status, and will never be numbered.
                api.setFinalizer(read, false);
            }
            return Optional.empty();
        }
        boolean active = step.attempts().stream()
                .anyMatch(attempt -> attempt.isActive() || attempt.programs().inEpilog());
        List<Attempt> owed = step.attempts().stream()
                .filter(attempt -> !attempt.isActive() && !observed.isAccountedFor(attempt))
                .toList();
        step.drains().forEach(drain -> sources.drains().drain(drain.node(), drain.cause(), drain.reason()));
        step.podToOpen().flatMap(pod -> pods.grantAccess(read, pod)).ifPresent(step::refuseRequest);
        if (read.workload().isPresent()) {
            workloads.beforeStoring(read, step, observed.workloadPods(), now);
        }
        Job job = store(active ? api.setFinalizer(read, true) : read, step.status(), now);
        sources.pending().settle(job, observed.proposals());
        step.events().forEach(event -> events.record(job.resource(), event, now));
        Optional<Instant> podsDue = alignPods(job, observed);
        if (sources.programs().align(job, now)) {
            trigger.enqueue(job.resource());
        }

        if (!owed.stream().allMatch(observed::isCharged)) {
            sources.checkpoints().afterNextSave(uid, job.isDeleted(), () -> trigger.enqueue(job.resource()));
        } else if (!owed.isEmpty()) {
            sources.recorder().enqueueWhenRecorded(job);
        }
        Optional<Instant> expiry =
                active || !owed.isEmpty() ? Optional.empty() : expire(api.setFinalizer(job, false), now);
        return Stream.of(step.wakeAt(), expiry, podsDue, sources.programs().nextDeadline(job, now))
                .flatMap(Optional::stream)
                .min(Instant::compareTo);
    }

    /** Says when the pods need the next look. */
    private Optional<Instant> alignPods(Job job, CachedObservation observed) {
        BiConsumer<Integer, EndCause> refused = (attempt, cause) -> {
            sources.pending().interrupt(job.uid(), attempt, cause);
            trigger.enqueue(job.resource());
        };
        if (job.workload().isPresent()) {
            return workloads.align(job, observed.workloadPods(), observed.now(), refused);
        }
        pods.align(job, observed.jobPods(), observed.now()).forEach(refused);
        return pods.remind(job, observed.now());
    }

    /** Without this, an owner could fill a running job with annotations until its end could not be stored. */
    private Job store(Job job, BatchJobStatus status, Instant now) {
        try {
            return api.storeStatus(job, status);
        } catch (KubernetesClientException e) {
            if (isTooLarge(e) && job.isActive() && api.stripMetadata(job)) {
                events.record(
                        job.resource(),
                        new JobEvent(
                                true,
                                "TooLarge",
                                "Its labels, annotations, owner references and others' finalizers were removed to make room for its status."),
                        now);
                throw new KubernetesClientException("the job has changed", HttpURLConnection.HTTP_CONFLICT, null);
            }
            throw e;
        }
    }

    /** etcd's refusal arrives as an internal error. */
    private static boolean isTooLarge(KubernetesClientException e) {
        return TOO_LARGE.matcher(String.valueOf(e.getMessage())).find();
    }

    /** Deletes a finished job whose time to live is over, once history has it and those that depend on it can find it. */
    private Optional<Instant> expire(Job job, Instant now) {
        Integer ttl = job.resource().getSpec().ttlSecondsAfterFinished;
        if (ttl == null || job.end().isEmpty() || job.isDeleted()) {
            return Optional.empty();
        }
        Instant due = job.end().get().plusSeconds(ttl);
        if (now.isBefore(due)) {
            return Optional.of(due);
        }
        if (!sources.recorder().holdsAll(job.uid())) {
            sources.recorder().enqueueWhenRecorded(job);
            return Optional.empty();
        }
        endedJobs.add(job, true, now);
        if (!endedJobs.isStored(job.number().orElseThrow())) {
            return Optional.of(now.plusSeconds(2));
        }
        api.delete(job);
        return Optional.empty();
    }

    private Duration until(Instant time) {
        Duration wait = Duration.between(clock.instant(), time).plusMillis(10);
        return wait.isNegative() ? Duration.ofMillis(10) : wait.compareTo(LONGEST_SLEEP) > 0 ? LONGEST_SLEEP : wait;
    }
}
