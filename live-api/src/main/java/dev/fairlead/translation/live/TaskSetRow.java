package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobHold;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Decision;
import dev.fairlead.translation.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * The row of some tasks in one state that have no attempt to show: they wait, never started, or ended a while ago. It
 * shows what they ask for.
 */
final class TaskSetRow {
    private TaskSetRow() {}

    static RowBuilder of(Job job, TaskSet tasks, SlurmState state, @Nullable JobHold hold, JobRows.Outlook outlook) {
        BatchJobSpec spec = job.resource().getSpec();
        BatchJobStatus status = job.resource().getStatus();
        RowBuilder row = new RowBuilder(job, tasks, state);
        row.account = requireNonNullElse(status.account, requireNonNullElse(spec.account, ""));
        row.association = outlook.association();
        row.partition = requireNonNullElse(status.partition, requireNonNullElse(spec.partition, ""));
        row.qos = requireNonNullElse(status.qos, "");
        row.size = outlook.requested();
        row.timeLimit = status.timeLimit == null ? TimeLimit.UNLIMITED : TimeLimit.parse(status.timeLimit);
        row.end = state.hasEnded() ? RowFields.epochSecond(status.endTime) : null;
        if (hold != null) {
            row.reason = hold.reason;
            row.message = hold.message;
        } else if (job.terms().array() == null || state == SlurmState.PENDING) {
            // The reason in an array's status is that of its waiting tasks.
            row.reason = requireNonNullElse(status.reason, "None");
            row.message = requireNonNullElse(status.message, "");
        }
        if (state == SlurmState.PENDING && hold == null) {
            row.priority = outlook.priority();
            Decision.Forecast forecast = outlook.forecast();
            if (forecast == null) {
                row.start = RowFields.epochSecond(status.plannedStartTime);
            } else {
                row.start = forecast.start().getEpochSecond();
                row.plannedNodes = HostList.compress(forecast.nodes());
            }
        }
        return row;
    }
}
