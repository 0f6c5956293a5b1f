package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.When;
import dev.fairlead.cli.print.Spelling;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The time that sacct looks at, in seconds since 1970, with the rules by which a job belongs to it.
 *
 * @param until null if it reaches to the present, which only the operator's clock can tell
 */
record TimeWindow(long since, @Nullable Long until) {
    /**
     * Slurm's defaults: from midnight, or for named jobs from the beginning, until now. A single moment is that of the
     * start, which for jobs that are not named is now.
     */
    static TimeWindow of(
            @Nullable String start, @Nullable String end, boolean namesJobs, boolean atOneMoment, ZonedDateTime now) {
        String usual = atOneMoment ? "now" : "today";
        long since = start == null && namesJobs ? 0 : When.past(requireNonNullElse(start, usual), now);
        if (end == null ? start == null || !atOneMoment : end.equalsIgnoreCase("now")) {
            return new TimeWindow(since, null);
        }
        long until = end == null ? since : When.past(end, now);
        if (since > until) {
            Spelling spelling = new Spelling(now.getZone());
            throw new BadInputException("Start time (" + spelling.time(since, "") + ") requested is after end time ("
                    + spelling.time(until, "") + ").");
        }
        return new TimeWindow(since, Math.max(until, since + 1));
    }

    /** Whether a job was eligible, waiting or running, at some time of it. */
    boolean meets(HistoryLine job) {
        Long end = job.row().end();
        return isBeforeEnd(job.eligibleTime()) && (end == null || end >= since);
    }

    private boolean isBeforeEnd(@Nullable Long time) {
        return time != null && (until == null || time < until);
    }

    /** Whether a job was in the state at some time of it. It is in a final state only at the moment of its end. */
    boolean sawIn(SlurmState state, HistoryLine job) {
        JobRow row = job.row();
        Long start = job.job().hasStarted() ? row.start() : null;
        Long end = row.end();
        return switch (state) {
            case PENDING -> isBeforeEnd(job.eligibleTime()) && isAfterStart(start == null ? end : start);
            case RUNNING -> isBeforeEnd(start) && isAfterStart(end);
            case COMPLETING -> row.state() == state;
            default -> row.state() == state && end != null && end >= since && (until == null || end <= until);
        };
    }

    /** The nearest time within it; null stands for what has yet to happen. */
    long clamp(@Nullable Long time, long now) {
        long last = Math.max(since, Math.min(now, requireNonNullElse(until, now)));
        return time == null ? last : Math.clamp(time, since, last);
    }

    private boolean isAfterStart(@Nullable Long time) {
        return time == null || time > since;
    }
}
