package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.JobState;
import dev.fairlead.api.WithoutPods;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** The part of a job's step that only the stand-in of a workload has. */
final class StandInStep {
    /** For a controller to replace a waiting pod. */
    private static final Duration REPLACEMENT_WAIT = Duration.ofSeconds(15);

    /** For a controller that has been resumed, or that is backing off from the pods it has lost, to make them all anew. */
    private static final Duration REQUEUE_WAIT = Duration.ofMinutes(2);

    private static final Set<EndReason> PODS_OWN_ENDS =
            Set.of(EndReason.NON_ZERO_EXIT_CODE, EndReason.OUT_OF_MEMORY, EndReason.PODS_DELETED);

    private final WorkloadSpec workload;
    private final StatusDraft draft;
    private final Observation observed;

    StandInStep(WorkloadSpec workload, StatusDraft draft, Observation observed) {
        this.workload = workload;
        this.draft = draft;
        this.observed = observed;
    }

    AdoptedGang gang(Attempt attempt) {
        return new AdoptedGang(attempt, workload, draft.status.withoutPods, observed);
    }

    /** A workload starts before its kubelets have had their say, so a start does not yet end a row of refusals. */
    void forgetRefusalOnceAdmitted() {
        if (draft.status.refusal != null
                && draft.activeAttempts().stream()
                        .filter(attempt -> !attempt.endsFor(EndReason.LAUNCH_FAILURE))
                        .anyMatch(attempt -> gang(attempt).isAdmitted())) {
            draft.status.refusal = null;
        }
    }

    /** Notes since when the job has had no pod, and cancels one that has waited so for long. Returns when that is due. */
    Optional<Instant> watchAbsence() {
        WithoutPods stored = draft.status.withoutPods;
        if (draft.tasks().waiting().isEmpty()) {
            draft.status.withoutPods = draft.activeAttempts().stream()
                    .filter(attempt -> attempt.programs().epilogStart() == null)
                    .findFirst()
                    .flatMap(attempt -> gang(attempt).withoutPods())
                    .orElse(null);
            return Optional.empty();
        }
        draft.status.withoutPods = null;
        WorkloadPods pods = observed.workloadPods();
        // A StatefulSet does not replace a pod that is left on a lost node until that pod has gone.
        if (!pods.allWaiting().isEmpty() || pods.adopted().stream().anyMatch(AdoptedPod::isLive)) {
            return Optional.empty();
        }
        var absence = new WithoutPods();
        absence.since = stored != null && stored.outcome == null ? stored.since : draft.now.toString();
        Instant due = Instant.parse(absence.since).plus(longestAbsence());
        if (draft.now.isBefore(due)) {
            draft.status.withoutPods = absence;
            return Optional.of(due);
        }
        draft.apply(draft.tasks().waiting(), EndCause.podsDeleted("Its pods were deleted while it waited."));
        return Optional.empty();
    }

    /** What has finished the job in this step, unless that was the end of its pods. */
    Optional<EndCause> stoppedBy() {
        return Optional.ofNullable(draft.lastEnding)
                .filter(cause -> draft.status.state != JobState.COMPLETED && !PODS_OWN_ENDS.contains(cause.reason()));
    }

    private Duration longestAbsence() {
        if (!workload.replacesPods()) {
            return Duration.ZERO;
        }
        return draft.tasks().outcomes().totalRestarts() > 0 ? REQUEUE_WAIT : REPLACEMENT_WAIT;
    }
}
