package dev.fairlead.cli.queue;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.translation.Moments;
import java.time.Instant;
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

    boolean waits() {
        return row().state() == SlurmState.PENDING;
    }

    @Nullable
    String option(String name) {
        return job.option(name);
    }

    String option(String name, String otherwise) {
        return Objects.requireNonNullElse(option(name), otherwise);
    }

    /** An option that is a time, such as {@code deadline}. */
    @Nullable
    Long moment(String name) {
        String text = option(name);
        return text == null
                ? null
                : Moments.parse(text, Instant.ofEpochSecond(row().submit())).getEpochSecond();
    }

    /** A job that waits for its begin time is expected to start then, and one that never ran started as it ended. */
    @Nullable
    Long start() {
        return row().start() != null ? row().start() : waits() ? laterBegin() : row().end();
    }

    @Nullable
    Long end() {
        Long start = start();
        Long limit = row().timeLimit();
        return row().end() != null || start == null || limit == null ? row().end() : Long.valueOf(start + limit);
    }

    @Nullable
    Long eligible() {
        Long eligible = job.detail().eligible();
        return eligible != null ? eligible : waits() ? laterBegin() : row().start();
    }

    @Nullable
    Long timeLeft() {
        Long limit = row().timeLimit();
        return limit == null ? null : Long.valueOf(limit - job.elapsed());
    }

    long secondsPending() {
        return (waits() ? job.now() : Objects.requireNonNullElse(start(), job.now())) - row().submit();
    }

    /** In MiB: what it asks for on a node, for a CPU or for a GPU; or else what each CPU comes to. */
    double leastMemory() {
        String perCpu = Long.toString(row().memoryMiB() / Math.max(1, row().cpus()));
        return Double.parseDouble(option("mem", option("mem-per-gpu", option("mem-per-cpu", perCpu))));
    }

    int firstTask() {
        String tasks = row().tasks();
        return tasks == null ? 0 : Integer.parseInt(tasks.split("[-,]", 2)[0]);
    }

    private @Nullable Long laterBegin() {
        Long begin = moment("begin");
        return begin != null && begin > job.now() ? begin : null;
    }
}
