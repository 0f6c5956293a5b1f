package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.array.TaskNumbers;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a job's step that follows from its spec, and from what the scheduling loop has made of that. */
final class SpecStep {
    private final Job job;
    private final BatchJobSpec spec;
    private final StatusDraft draft;
    private final BatchJobStatus status;
    private final Observation observed;
    private final Consumer<Instant> wakeAt;

    /** Tells {@code wakeAt} of each time at which the job needs another step. */
    SpecStep(Job job, StatusDraft draft, Observation observed, Consumer<Instant> wakeAt) {
        this.job = job;
        this.spec = job.resource().getSpec();
        this.draft = draft;
        this.status = draft.status;
        this.observed = observed;
        this.wakeAt = wakeAt;
    }

    void read(@Nullable WaitStatus waitStatus) {
        if (waitStatus != null) {
            if (status.id == null) {
                admit(waitStatus.id());
            }
            copyOwnerAndDefaults(waitStatus);
            followEligibility(waitStatus);
        }
        if (status.observedGeneration != job.generation()) {
            followTimeLimit();
            UpdateStep.followSpec(draft, job);
            status.observedGeneration = job.generation();
        }
        if (waitStatus != null) {
            UpdateStep.note(waitStatus.tasks(), draft);
        }
        if (draft.terms.problem() != null) {
            draft.apply(
                    draft.terms.tasks(), new EndCause(Event.FAILED, EndReason.BAD_CONSTRAINTS, draft.terms.problem()));
        }
    }

    /** Ends the waiting tasks that can no longer end by the job's deadline. */
    void checkDeadline() {
        if (!draft.isUpdated) {
            job.variants().forEach(this::checkDeadline);
        }
    }

    private void admit(long number) {
        status.id = number;
        long first = TaskNumbers.ofNewJob(number, draft.terms.tasks()).first();
        status.firstTaskId = first == number ? null : Long.valueOf(first);
        if (Boolean.TRUE.equals(spec.hold)) {
            draft.holds.hold(
                    draft.terms.tasks(), Reason.JOB_HELD_USER, "Submitted held; it waits until it is released.");
        }
    }

    private void copyOwnerAndDefaults(WaitStatus waitStatus) {
        Person owner = waitStatus.owner();
        status.user = owner == null ? null : owner.name();
        status.ownerNames = owner == null || owner.kubernetesUsers().isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(owner.name()), owner.kubernetesUsers().stream())
                        .toList();
        WaitStatus.Defaults defaults = waitStatus.defaults();
        if (defaults != null) {
            status.partition = defaults.partition();
            status.account = defaults.account();
            status.qos = defaults.qos();
            status.timeLimit = defaults.timeLimit();
        }
    }

    private void followEligibility(WaitStatus waitStatus) {
        status.eligibleTime = waitStatus.eligibility() == WaitStatus.Eligibility.ELIGIBLE
                ? Objects.requireNonNullElse(status.eligibleTime, draft.now.toString())
                : null;
        if (waitStatus.eligibility() == WaitStatus.Eligibility.INVALID) {
            EndReason reason = EndReason.ofInvalidJob(waitStatus.reason());
            draft.apply(draft.tasks().waiting(), new EndCause(Event.FAILED, reason, waitStatus.message()));
        } else if (job.hasVariants()) {
            waitStatus.tasks().obstacles().forEach(this::cancelIfDependencyFailed);
        } else {
            cancelIfDependencyFailed(
                    draft.terms.tasks(), new WaitStatus.Obstacle(waitStatus.reason(), waitStatus.message()));
        }
    }

    private void cancelIfDependencyFailed(TaskSet tasks, WaitStatus.Obstacle obstacle) {
        if (obstacle.reason().equals(Reason.DEPENDENCY_NEVER_SATISFIED)
                && Objects.requireNonNullElseGet(
                        spec.killOnInvalidDependency, () -> observed.rules().killsOnInvalidDependency())) {
            // An array keeps no reason for the end of its tasks. It first waits with this one, for the Event and mail.
            if (draft.terms.array() != null
                    && !job.hasVariants()
                    && !job.reason().equals(Reason.DEPENDENCY_NEVER_SATISFIED)) {
                wakeAt.accept(draft.now.plusSeconds(1));
                return;
            }
            draft.apply(
                    tasks.and(draft.tasks().waiting()).minus(draft.holds.held()),
                    new EndCause(Event.CANCEL, EndReason.DEPENDENCY_NEVER_SATISFIED, obstacle.message()));
        }
    }

    /** The admission policy lets only an administrator change the limit of a job that has started. */
    private void followTimeLimit() {
        var edited = job.submittedSpec().timeLimit;
        String asked = edited == null ? null : edited.getValue().toString();
        boolean changed = !Objects.equals(asked, status.observedTimeLimit);
        status.observedTimeLimit = asked;
        if (asked != null && changed && !draft.activeAttempts().isEmpty()) {
            draft.limit(TimeLimit.parse(asked));
        }
    }

    private void checkDeadline(Job variant) {
        Instant deadline = draft.terms.deadline();
        if (deadline == null) {
            return;
        }
        var timeMin = variant.resource().getSpec().timeMin;
        String limit = job.hasVariants() ? variant.resource().getStatus().timeLimit : status.timeLimit;
        String shortest = timeMin == null ? limit : timeMin.getValue().toString();
        TimeLimit needed = shortest == null ? TimeLimit.UNLIMITED : TimeLimit.parse(shortest);
        Instant lastStart = needed.isUnlimited() ? deadline : deadline.minusSeconds(needed.seconds());
        if (draft.now.isAfter(lastStart)) {
            String message = "The job can no longer end by its deadline, " + deadline + ".";
            draft.apply(
                    draft.tasks().waiting().and(variant.variantTasks()),
                    new EndCause(Event.DEADLINE, EndReason.DEADLINE, message));
        }
        wakeAt.accept(lastStart.plusSeconds(1));
    }
}
