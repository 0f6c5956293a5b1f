package dev.fairlead.cli.queue;

import dev.fairlead.api.live.JobRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job's line of squeue. With {@code --priority}, a waiting job has one for each of its partitions.
 *
 * @param tier its partition's, where that counts in the order
 */
record QueueLine(JobFacts job, String partition, long priority, int tier) {

    static QueueLine of(JobFacts job) {
        return new QueueLine(job, job.row().partition(), job.row().priority(), 0);
    }

    JobRow row() {
        return job.row();
    }

    @Nullable
    Long timeLeft() {
        Long limit = row().timeLimit();
        return limit == null ? null : Long.valueOf(limit - job.elapsed());
    }

    long secondsPending() {
        return (job.waits() ? job.now() : Objects.requireNonNullElse(job.start(), job.now())) - row().submit();
    }
}
