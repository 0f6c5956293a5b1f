package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.JobOrigin;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.ProgramProgress;
import java.time.Instant;
import java.util.List;

/**
 * Attempts that were under way when a job was backed up. Their pods are not in this cluster, so they end as if their
 * nodes had failed at that moment, and are charged for none of the time until the restore.
 */
final class RestoredAttempts {
    private static final EndCause LOST =
            EndCause.nodeFailure("The job was restored from a backup that was made while it ran.");

    private RestoredAttempts() {}

    static void end(StatusDraft draft) {
        JobOrigin origin = draft.status.origin;
        if (origin == null) {
            return;
        }
        Instant backup = Instant.parse(origin.backupTime);
        for (Attempt attempt : draft.tasks().attempts()) {
            if (attempt.number() <= origin.lastAttempt) {
                draft.setPrograms(attempt, ProgramProgress.NONE);
            }
        }
        for (Attempt attempt : leftBehind(draft, origin)) {
            // One that was starting has most likely run since, and such a job must not run twice.
            draft.stop(draft.terms.maxRestarts() == 0 ? draft.start(attempt, backup) : attempt, LOST);
        }
        for (Attempt attempt : leftBehind(draft, origin)) {
            draft.end(attempt, attempt.start().filter(backup::isBefore).orElse(backup), null);
        }
    }

    private static List<Attempt> leftBehind(StatusDraft draft, JobOrigin origin) {
        return draft.activeAttempts().stream()
                .filter(attempt -> attempt.number() <= origin.lastAttempt)
                .toList();
    }
}
