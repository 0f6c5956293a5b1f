package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Fairlead;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step in a job's life. It is the only way to make a BatchJob's status. */
public final class Lifecycle {

    /**
     * The next status, and what is to be done with it.
     *
     * @param attempts those of the status
     * @param drains to be stored before the status, which may free the nodes for other jobs
     * @param workloadStoppedBy what has just finished a stand-in whose workload would go on
     * @param podToOpen to be opened to the job's owner before the status, whose receipt says that it has been
     * @param wakeAt when to take the next step if nothing triggers one sooner
     */
    public record Step(
            BatchJobStatus status,
            List<Attempt> attempts,
            List<JobEvent> events,
            List<Drain> drains,
            Optional<EndCause> workloadStoppedBy,
            Optional<Pod> podToOpen,
            Optional<Instant> wakeAt) {

        /** For a request that was accepted, and has then failed. */
        public void refuseRequest(String cause) {
            Requests.refuse(this, cause);
        }
    }

    public record Drain(String node, AutoDrain.Cause cause, String reason) {}

    /** A program may wait for a retry or for its node's return, of which no pod's event tells. */
    private static final long PROGRAM_POLL_SECONDS = 5;

    private static final long AGENT_SLACK_SECONDS = 3;

    /** Longer than a kubelet takes to start a container and say so, and shorter than the 10 s between its tries. */
    private static final long RETRY_SECONDS = 7;

    private final Job job;
    private final Observation observed;
    private final StatusDraft draft;
    private final PrologAndEpilog programs;
    private final Optional<StandInStep> standIn;
    private final BatchJobStatus status;
    private final @Nullable WaitStatus waitStatus;
    private final List<Instant> deadlines = new ArrayList<>();

    private Lifecycle(Job job, Observation observed) {
        this.job = job;
        this.observed = observed;
        this.draft = new StatusDraft(job, observed.now());
        this.programs = new PrologAndEpilog(draft, observed);
        this.standIn = job.workload().map(workload -> new StandInStep(workload, draft, observed));
        this.status = draft.status;
        this.waitStatus = observed.waitStatus().orElse(null);
    }

    /** Empty for a new job that the scheduling loop has not numbered yet. */
    public static Optional<Step> step(Job job, Observation observed) {
        Lifecycle lifecycle = new Lifecycle(job, observed);
        return job.number().isEmpty() && lifecycle.waitStatus == null
                ? Optional.empty()
                : Optional.of(lifecycle.step());
    }

    /** When a script whose agent was told to stop it should be gone. */
    public static Instant overdueAt(Attempt attempt) {
        return attempt.ending().orElseThrow().time().plus(attempt.grace()).plusSeconds(AGENT_SLACK_SECONDS);
    }

    /**
     * Whether the pods of a refused attempt are left alone for now. A kubelet reports a failure only as it begins the next
     * try, so a deletion at once would meet a container that is starting, and cost the job a restart or its only run.
     */
    public static boolean awaitsRetry(Attempt attempt, Stream<PodState> pods, Instant now) {
        return attempt.wasRefused() && now.isBefore(retriedBy(attempt)) && pods.anyMatch(PodState::isBeingRetried);
    }

    private Step step() {
        var spec = new SpecStep(job, draft, observed, deadlines::add);
        spec.read(waitStatus);
        RestoredAttempts.end(draft);
        draft.activeAttempts().forEach(programs::watchPrologs);
        // Pods come before requests, so that a job which has ended by itself is not called cancelled.
        draft.activeAttempts().forEach(this::watchPods);
        standIn.ifPresent(StandInStep::forgetRefusalOnceAdmitted);
        carryOutRequests();
        draft.activeAttempts().forEach(this::followCardVerdict);
        spec.checkDeadline();
        draft.activeAttempts().forEach(this::noteLateStart);
        draft.tasks().attempts().forEach(programs::watchEpilogs);
        draft.activeAttempts().forEach(this::endOnceStopped);
        acceptStarts();
        standIn.flatMap(StandInStep::watchAbsence).ifPresent(deadlines::add);
        draft.forget(attempt -> !attempt.programs().inEpilog() && observed.isAccountedFor(attempt));
        StatusSummary.write(draft, waitStatus, programs::describe);
        if (draft.tasks().attempts().stream()
                .map(Attempt::programs)
                .anyMatch(progress -> progress.inProlog() || progress.inEpilog())) {
            deadlines.add(draft.now.plusSeconds(PROGRAM_POLL_SECONDS));
        }
        if (status.refusal != null) {
            deadlines.add(Instant.parse(status.refusal.retryTime));
        }
        return new Step(
                status,
                draft.tasks().attempts(),
                draft.events,
                programs.drains,
                standIn.flatMap(StandInStep::stoppedBy),
                Optional.ofNullable(draft.podToOpen),
                deadlines.stream().filter(draft.now::isBefore).min(Instant::compareTo));
    }

    private static Instant retriedBy(Attempt attempt) {
        return attempt.ending().orElseThrow().time().plusSeconds(RETRY_SECONDS);
    }

    private void watchPods(Attempt stored) {
        if (stored.programs().epilogStart() != null) {
            return;
        }
        // If it was bound between the refusal and its deletion, to stop it now would waste a run.
        Attempt attempt = stored.wasRefused() && gang(stored).isUnderWay() ? draft.withdrawRefusal(stored) : stored;
        if (attempt.ending().isEmpty()) {
            watchForEnd(gang(attempt).hasStarted() ? noteStart(attempt) : attempt);
        }
    }

    private Attempt noteStart(Attempt attempt) {
        return gang(attempt).startTime().map(time -> draft.start(attempt, time)).orElse(attempt);
    }

    private void watchForEnd(Attempt attempt) {
        AttemptPods gang = gang(attempt);
        Optional<EndCause> ending = gang.ending().or(() -> observed.interruption(attempt.number()));
        ending.ifPresentOrElse(
                // A rank that ends before the last has started has run all the same. A refusal may yet be withdrawn.
                cause -> stop(cause.event() == Event.REFUSED ? attempt : noteStart(attempt), cause),
                () -> gang.nextDeadline().ifPresent(deadlines::add));
    }

    private void stop(Attempt attempt, EndCause cause) {
        if (!draft.stop(attempt, cause) && cause.event() == Event.REQUEUE) {
            draft.stop(
                    attempt,
                    new EndCause(
                            Event.FAILED,
                            EndReason.OUT_OF_RESTARTS,
                            "It ended to be requeued, which its spec does not allow."));
        }
    }

    private void carryOutRequests() {
        var annotations = job.resource().getMetadata().getAnnotations();
        Requests.carryOut(
                annotations == null ? null : annotations.get(Fairlead.REQUEST_ANNOTATION), draft, job, observed);
        if (job.isDeleted()) {
            draft.apply(draft.terms.tasks(), new EndCause(Event.CANCEL, EndReason.NONE, "The job was deleted."));
        }
    }

    private void followCardVerdict(Attempt attempt) {
        observed.cardVerdict(attempt.number()).ifPresent(verdict -> verdict.applyTo(draft, attempt));
    }

    /** Whatever stops an attempt that is starting, it is free only if none of it ran. */
    private void noteLateStart(Attempt attempt) {
        AttemptPods gang = gang(attempt);
        if (attempt.ending().isPresent()
                && attempt.start().isEmpty()
                && attempt.programs().epilogStart() == null
                && !gang.awaitsRetry()) {
            gang.possibleStartTime().ifPresent(time -> draft.startLate(attempt, time));
        }
    }

    private void endOnceStopped(Attempt attempt) {
        if (attempt.programs().inProlog()) {
            return;
        }
        AttemptPods gang = gang(attempt);
        Instant epilogStart = attempt.programs().epilogStart();
        if (attempt.state() instanceof Attempt.Stopping stopping && (epilogStart != null || gang.hasStopped())) {
            Instant end = epilogStart == null ? gang.endTime(stopping.start()) : epilogStart;
            Attempt stopped = epilogStart == null ? programs.awaitEpilogs(attempt, gang.reachedNodes(), end) : attempt;
            if (programs.holdsBack(stopped)) {
                return;
            }
            draft.end(stopped, end, gang.exitCode().orElse(null));
            if (stopping.ending().allowsOwnRequeue() && gang.askedToBeRequeued()) {
                draft.apply(TaskSet.of(attempt.taskIndex()), EndCause.OWN_REQUEUE);
            }
        } else if (attempt.endsFor(EndReason.PREEMPTED)) {
            deadlines.add(overdueAt(attempt));
        } else if (attempt.wasRefused()) {
            deadlines.add(retriedBy(attempt));
        }
    }

    private void acceptStarts() {
        if (draft.isUpdated) {
            return;
        }
        for (Attempt proposal : observed.proposedAttempts()) {
            Attempt attempt = LateStart.endingBy(draft.terms.deadline(), proposal, draft.now);
            if (attempt.number() > Objects.requireNonNullElse(status.lastAttempt, 0) && draft.schedule(attempt)) {
                gang(programs.awaitPrologs(attempt)).nextDeadline().ifPresent(deadlines::add);
            }
        }
    }

    private AttemptPods gang(Attempt attempt) {
        return standIn.isPresent() ? standIn.get().gang(attempt) : new Gang(attempt, job.isScript(), observed);
    }
}
