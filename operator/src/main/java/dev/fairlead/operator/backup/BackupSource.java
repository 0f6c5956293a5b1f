package dev.fairlead.operator.backup;

import dev.fairlead.api.live.HistoryPage;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.history.ArchiveException;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.usage.Checkpoints;
import dev.fairlead.policy.Policy;
import dev.fairlead.translation.live.BadQueryException;
import dev.fairlead.translation.live.NotReadyException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers the live API's routes for {@code fairlead backup}, on any thread. */
public final class BackupSource {
    static final int PAGE = 2000;
    private static final Pattern AFTER = Pattern.compile("after=([\\w-]+)\\.(\\d{1,9})\\.(\\w+)");

    private final Jobs jobs;
    private final JobNumbers numbers;
    private final Checkpoints checkpoints;
    private final EndedJobs endedJobs;
    private final Archive archive;

    public BackupSource(Jobs jobs, JobNumbers numbers, Checkpoints checkpoints, EndedJobs endedJobs, Archive archive) {
        this.jobs = jobs;
        this.numbers = numbers;
        this.checkpoints = checkpoints;
        this.endedJobs = endedJobs;
        this.archive = archive;
    }

    /** The stored checkpoint will do, since what it lacks is in the statuses of the jobs that were listed before it. */
    public Object state(Policy policy, Instant now) {
        OmittedJobs omitted = OmittedJobs.among(jobs.readable(), policy, now);
        return new BackupState(
                now.getEpochSecond(),
                numbers.reserved(),
                omitted.addedTo(checkpoints.stored()),
                omitted.addedTo(endedJobs.entries()));
    }

    /** The first page has the rows of the jobs that a backup omits besides. */
    public HistoryPage history(String query, Policy policy, Instant now) {
        List<JobRow> omitted = query.isEmpty()
                ? OmittedJobs.among(jobs.readable(), policy, now).rows().toList()
                : List.of();
        List<JobRow> rows;
        try {
            rows = archive.page(query.isEmpty() ? null : after(query), PAGE);
        } catch (ArchiveException failure) {
            throw new NotReadyException("job history cannot be read just now: " + failure.getMessage());
        }
        List<JobRow> all = Stream.concat(rows.stream(), omitted.stream()).toList();
        if (rows.size() < PAGE && rows.stream().mapToInt(Archive::stepsOf).sum() < Archive.STEPS_PER_PAGE) {
            return new HistoryPage(all, null);
        }
        Archive.Key last = Archive.Key.of(rows.getLast());
        return new HistoryPage(all, "after=" + last.jobUid() + "." + last.attempt() + "." + last.state());
    }

    private static Archive.Key after(String query) {
        Matcher key = AFTER.matcher(query);
        if (!key.matches()) {
            throw new BadQueryException("the query must be the 'next' of the page before");
        }
        return new Archive.Key(key.group(1), Integer.parseInt(key.group(2)), key.group(3));
    }
}
