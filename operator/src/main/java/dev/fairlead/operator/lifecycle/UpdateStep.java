package dev.fairlead.operator.lifecycle;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.JobUpdates;
import dev.fairlead.array.TaskSet;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.JobField;
import dev.fairlead.translation.job.JobUpdater;
import dev.fairlead.translation.job.UpdateChecks;
import dev.fairlead.translation.job.UpdateRequest;
import dev.fairlead.translation.job.UpdatedFields;

/** Keeps {@code status.updates}: it carries out an update, and notes what the scheduler says of each variant. */
final class UpdateStep {
    /** Some tasks have taken the update, and others could not. */
    static final class PartlyCarriedOut extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private PartlyCarriedOut(String sentence) {
            super(sentence);
        }
    }

    private UpdateStep() {}

    /** Returns what was done, as a sentence. */
    static String carryOut(UpdateRequest request, StatusDraft draft, Job job, Observation observed) {
        JobUpdater.Result result = JobUpdater.apply(
                request, job, draft.tasks(), new UpdateChecks(observed.rules(), observed::tryOut), draft.now);
        draft.status.updates = result.updated().toStatus(job.submittedSpec());
        draft.isUpdated = true;
        UpdatedFields.repeatIn(draft.status, result.updated().common());
        draft.limit(result.limits());
        String done = "Updated "
                + request.fields().keySet().stream().map(JobField::word).collect(joining(", "))
                + (draft.terms.array() == null ? "" : " of " + result.changed().size() + " of the array's tasks");
        if (!result.tooLate().isEmpty()) {
            throw new PartlyCarriedOut(
                    done + ", but not of " + result.tooLate().size() + " that are no longer pending.");
        }
        return done + ".";
    }

    /** Drops the updates that an edit of the spec has replaced, so that undoing the edit does not bring them back. */
    static void followSpec(StatusDraft draft, Job job) {
        if (draft.status.updates != null) {
            draft.status.updates = job.updated().toStatus(job.submittedSpec());
        }
    }

    static void note(WaitStatus.OfTasks said, StatusDraft draft) {
        JobUpdates updates = draft.status.updates;
        if (updates == null) {
            return;
        }
        if (updates.dependencyMet != null) {
            updates.dependencyMet = TaskSet.parse(updates.dependencyMet)
                    .plus(said.dependencyMet())
                    .toString();
        }
        for (JobUpdates.Variant variant : updates.variants) {
            WaitStatus.Obstacle obstacle = said.obstacles().get(TaskSet.parse(variant.tasks));
            variant.reason = obstacle == null ? null : obstacle.reason().word();
            variant.message = obstacle == null ? null : obstacle.message();
        }
    }
}
