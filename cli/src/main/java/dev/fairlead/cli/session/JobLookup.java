package dev.fairlead.cli.session;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.JobIds;
import java.util.Comparator;
import java.util.List;

/** Finds the one job that a command's argument names, by id or by name. */
public final class JobLookup {
    private JobLookup() {}

    /** The first row of the job with this id, or of the latest with this name. */
    public static JobRow inAnyState(ClusterSession session, String job) {
        JobQuery query = JobQuery.ALL
                .with(job.matches("[\\d_]+") ? JobQuery.Filter.JOB : JobQuery.Filter.NAME, JobIds.ofWholeJob(job))
                .inAnyState()
                .with(JobQuery.Flag.DETAIL);
        return session.jobs(LiveApi.JOBS, query).jobs().stream()
                .max(Comparator.comparingLong(JobRow::id))
                .orElseThrow(() -> new BadInputException(
                        "the cluster holds no job " + job + "; sacct knows those that have expired"));
    }

    /** The running job with this id, or the user's latest with this name. */
    public static JobRow running(ClusterSession session, String job) {
        JobQuery query = job.matches(JobIds.ONE)
                ? JobQuery.ALL.with(JobQuery.Filter.JOB, job)
                : JobQuery.ALL.with(JobQuery.Filter.NAME, job).with(JobQuery.Filter.USER, session.me());
        // The statuses do as well as the live API, which fairlead-user may not use, unless they lack the job.
        JobList found =
                session.jobsWithoutWarning(LiveApi.JOBS, query.inAnyState().with(JobQuery.Flag.DETAIL));
        List<JobRow> rows = found.jobs();
        JobRow latest = rows.stream()
                .max(Comparator.comparing(JobLookup::runs).thenComparingLong(JobRow::id))
                .orElseThrow(() -> new BadInputException("Invalid job id specified: the cluster holds no job " + job
                        + found.warnings().stream()
                                .map(warning -> " (" + warning + ")")
                                .collect(joining())));
        if (!runs(latest)) {
            throw new BadInputException(("job " + latest.label() + " is " + latest.state()
                            + ", and only a running job can be entered. "
                            + requireNonNull(latest.detail()).message())
                    .strip());
        } else if (rows.stream()
                        .filter(row -> row.id() == latest.id() && runs(row))
                        .count()
                > 1) {
            throw new BadInputException(
                    "job " + latest.id() + " is an array; name one of its tasks, such as " + latest.label());
        }
        return latest;
    }

    private static boolean runs(JobRow row) {
        return row.state() == SlurmState.RUNNING;
    }
}
