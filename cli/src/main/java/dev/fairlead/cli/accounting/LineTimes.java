package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.queue.JobFacts;
import org.jspecify.annotations.Nullable;

/** The times of a line of sacct, in seconds since 1970. What has not happened is null. */
record LineTimes(
        JobFacts job,
        long submit,
        @Nullable Long eligible,
        @Nullable Long start,
        @Nullable Long end) {

    /** A step is submitted and eligible when it starts. Truncated, a job that has not started does so at its end. */
    static LineTimes of(HistoryLine line) {
        JobFacts job = line.job();
        StepRow step = line.step();
        Long start = step != null
                ? Long.valueOf(step.start())
                : job.hasStarted() ? job.row().start() : null;
        Long end = step != null ? step.end() : job.row().end();
        TimeWindow cut = line.cut();
        if (cut != null) {
            start = cut.clamp(start == null ? end : start, job.now());
            end = cut.clamp(end, job.now());
        }
        return step == null
                ? new LineTimes(job, job.row().submit(), line.eligibleTime(), start, end)
                : new LineTimes(job, requireNonNull(start), start, start, end);
    }

    long elapsed() {
        return start == null ? 0 : Math.max(0, requireNonNullElse(end, job.now()) - start);
    }

    /** How long it has waited while eligible. */
    long planned() {
        return eligible == null
                ? 0
                : Math.max(0, requireNonNullElse(start, requireNonNullElse(end, job.now())) - eligible);
    }

    String submitText() {
        return job.spelling().time(submit, "");
    }

    String eligibleText() {
        return job.spelling().time(eligible, "Unknown");
    }

    String startText() {
        return job.spelling().time(start, job.row().state().hasEnded() ? "None" : "Unknown");
    }

    String endText() {
        return job.spelling().time(end, "Unknown");
    }
}
