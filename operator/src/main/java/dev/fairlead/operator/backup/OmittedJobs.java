package dev.fairlead.operator.backup;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.JobState;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.usage.Checkpoint;
import dev.fairlead.policy.Policy;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.live.JobRows;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The stand-ins, which a backup leaves out since they are nothing without their pods. What only their statuses know is
 * added to the backup's usage, ended jobs and history, as if their nodes had failed at this moment.
 */
record OmittedJobs(List<Job> jobs, Policy policy, Instant now) {
    private static final String CUT_SHORT = "The cluster was restored from a backup that was made while this job ran.";

    static OmittedJobs among(Collection<Job> all, Policy policy, Instant now) {
        return new OmittedJobs(
                all.stream()
                        .filter(job ->
                                job.workload().isPresent() && job.number().isPresent())
                        .toList(),
                policy,
                now);
    }

    /** The checkpoint must have been read after the jobs, or it could lack an attempt that has left its status. */
    Checkpoint addedTo(Checkpoint stored) {
        return stored.closing(jobs, policy, now);
    }

    EndedJobs.Entries addedTo(EndedJobs.Entries ended) {
        Set<Long> known = ended.jobs().stream().map(EndedJobs.Entry::id).collect(Collectors.toSet());
        return new EndedJobs.Entries(Stream.concat(
                        ended.jobs().stream(),
                        jobs.stream()
                                .map(job -> EndedJobs.Entry.of(job, false, now))
                                .filter(entry -> !known.contains(entry.id())))
                .toList());
    }

    /** The archive may have some of these too, and a restore takes each once. */
    Stream<JobRow> rows() {
        return jobs.stream().flatMap(job -> {
            JobRows rows = new JobRows(job, policy);
            return Stream.concat(
                    job.attempts().stream()
                            .filter(attempt -> attempt.start().isPresent())
                            .map(attempt -> rows.of(attempt.isActive() ? cutShort(attempt) : attempt)),
                    rows.current().stream()
                            .filter(row -> row.state().hasEnded()
                                    && requireNonNull(row.detail()).attempt() == 0));
        });
    }

    private Attempt cutShort(Attempt attempt) {
        Instant start = attempt.start().orElseThrow();
        Ending ending = attempt.ending()
                .orElseGet(() -> new Ending(JobState.NODE_FAIL, EndReason.NODE_DOWN, CUT_SHORT, now, null, false));
        return attempt.withState(new Attempt.Ended(start, ending, start.isAfter(now) ? start : now));
    }
}
