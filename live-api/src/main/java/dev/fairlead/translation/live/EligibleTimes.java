package dev.fairlead.translation.live;

import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Since when each of some rows could have started. A status has one such time, for the job's latest wait, so an attempt
 * after the first is eligible no sooner than the one before it ended.
 */
public final class EligibleTimes {
    private final Map<String, List<JobRow>> requeued;

    public EligibleTimes(Collection<JobRow> rows) {
        requeued =
                rows.stream().filter(row -> row.state() == SlurmState.REQUEUED).collect(groupingBy(EligibleTimes::key));
    }

    /** Null for a job that still waits for more than the queue, or was cancelled while it did. */
    public @Nullable Long of(JobRow row) {
        JobDetail detail = row.detail();
        Long stored = detail == null ? null : detail.eligible();
        Long start = row.state() == SlurmState.PENDING ? null : row.start();
        boolean never = row.state() == SlurmState.PENDING
                ? new Reason(row.reason()).kind() == ReasonKind.NOT_ELIGIBLE
                : row.state() == SlurmState.CANCELLED && start == null && stored == null;
        if (never) {
            return null;
        }
        long eligible = stored == null || (start != null && stored > start) ? row.submit() : stored;
        for (JobRow earlier : requeued.getOrDefault(key(row), List.of())) {
            Long end = earlier.end();
            if (end != null && RowFields.attemptOrder(earlier) < RowFields.attemptOrder(row)) {
                eligible = Math.max(eligible, start == null ? end : Math.min(end, start));
            }
        }
        return eligible;
    }

    private static String key(JobRow row) {
        return row.id() + "_" + row.tasks();
    }
}
