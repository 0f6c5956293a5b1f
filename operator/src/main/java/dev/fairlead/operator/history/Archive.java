package dev.fairlead.operator.history;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.translation.live.Capacity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where ended jobs are kept. Any call may fail with an {@link ArchiveException}. */
public interface Archive {
    /** A page ends with the row that takes it to so many steps. */
    int STEPS_PER_PAGE = 50_000;

    /**
     * What is new of one job.
     *
     * @param attempts some that have ended. One that it has stays as it is, for a restored job may know less.
     * @param unstarted all its tasks that ended without starting, in place of those stored before
     */
    record Update(String jobUid, List<JobRow> attempts, List<JobRow> unstarted) {}

    /** What tells one row from all others. */
    record Key(String jobUid, int attempt, String state) {
        public static Key of(JobRow row) {
            JobDetail detail = Objects.requireNonNull(row.detail());
            return new Key(detail.uid(), detail.attempt(), row.state().name());
        }
    }

    /** Stores all or none. One thread calls this. */
    void store(List<Update> updates, Instant now);

    /**
     * Shows, in no order, at least the rows that the query's jobs, users, names and times match. They may lack their
     * steps unless the query asks for those.
     */
    void search(JobQuery query, Consumer<JobRow> found);

    /** So many rows, in an order of its own, after the row with this key or else from the first. */
    List<JobRow> page(@Nullable Key after, int size);

    /**
     * Adds those of the rows, and of their measurements, that it lacks, all or none. One thread calls this, and none
     * {@link #store} meanwhile.
     */
    void restore(List<JobRow> rows, Instant now);

    /** The highest attempt of each of these jobs that it has. */
    Map<String, Integer> lastAttempts(List<String> jobUids);

    /** The number above those of all its jobs and their tasks. */
    long firstFreeNumber();

    /** From this time on the nodes have this. The thread that calls {@link #store} calls it. */
    void storeCapacity(Instant since, Capacity capacity);

    /** Shows, in order of time, each capacity that held within the query's times. */
    void capacities(JobQuery query, BiConsumer<Instant, Capacity> found);

    void forgetBefore(Instant time);

    static int stepsOf(JobRow row) {
        return row.measured().map(measured -> measured.steps().size()).orElse(0);
    }
}
