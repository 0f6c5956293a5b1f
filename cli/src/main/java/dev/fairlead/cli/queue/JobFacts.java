package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.HostList;
import dev.fairlead.translation.Moments;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row at one moment, with what Slurm's commands derive from it. */
public record JobFacts(JobRow row, long now, Spelling spelling) {
    private static final JobDetail NO_DETAIL =
            new JobDetail("", 0, 0, "", null, 0, Map.of(), Map.of(), List.of(), false, null, null, null, Map.of());

    public static Stream<JobFacts> of(JobList list, Spelling spelling) {
        return list.jobs().stream().map(row -> new JobFacts(row, list.now(), spelling));
    }

    public JobDetail detail() {
        return requireNonNullElse(row.detail(), NO_DETAIL);
    }

    public @Nullable String option(String name) {
        return detail().options().get(name);
    }

    String option(String name, String otherwise) {
        return requireNonNullElse(option(name), otherwise);
    }

    public boolean hasStarted() {
        return !waits() && row.start() != null;
    }

    public boolean waits() {
        return row.state() == SlurmState.PENDING;
    }

    public long elapsed() {
        return hasStarted() ? requireNonNullElse(row.end(), now) - requireNonNull(row.start()) : 0;
    }

    /** A job that waits for its begin time is expected to start then, and one that never ran started as it ended. */
    public @Nullable Long start() {
        return row.start() != null ? row.start() : waits() ? laterBegin() : row.end();
    }

    /** When it ended, or is expected to. */
    public @Nullable Long end() {
        Long start = start();
        Long limit = row.timeLimit();
        return row.end() != null || start == null || limit == null ? row.end() : Long.valueOf(start + limit);
    }

    public @Nullable Long eligible() {
        Long eligible = detail().eligible();
        return eligible != null ? eligible : waits() ? laterBegin() : row.start();
    }

    public @Nullable Long deadline() {
        return timeOf("deadline");
    }

    private @Nullable Long laterBegin() {
        Long begin = timeOf("begin");
        return begin != null && begin > now ? begin : null;
    }

    private @Nullable Long timeOf(String option) {
        String text = option(option);
        return text == null
                ? null
                : Moments.parse(text, Instant.ofEpochSecond(row.submit())).getEpochSecond();
    }

    /** In MiB: what it asks for on a node, for a CPU or for a GPU; or else what each CPU comes to. */
    public double leastMemory() {
        String perCpu = Long.toString(row.memoryMiB() / Math.max(1, row.cpus()));
        return Double.parseDouble(option("mem", option("mem-per-gpu", option("mem-per-cpu", perCpu))));
    }

    public boolean memoryIsPerCpu() {
        return option("mem") == null && option("mem-per-gpu") == null;
    }

    /** What it has been given, or until then what it asks for. */
    public Map<String, Double> tres() {
        return detail().allocated().isEmpty() ? detail().requested() : detail().allocated();
    }

    public boolean isOneTask() {
        return row.tasks() != null && row.tasks().matches("\\d+");
    }

    /** Such as {@code 3} or {@code 2-9%2}. */
    public @Nullable String tasks() {
        return row.tasks() == null || isOneTask() || row.throttle() == null
                ? row.tasks()
                : row.tasks() + "%" + row.throttle();
    }

    int firstTask() {
        String tasks = row.tasks();
        return tasks == null ? 0 : Integer.parseInt(tasks.split("[-,]", 2)[0]);
    }

    /** {@code CODE:SIGNAL}. Slurm has a made-up signal for running out of memory. */
    public String exitCode() {
        if (row.state() == SlurmState.OUT_OF_MEMORY) {
            return "0:125";
        }
        return detail().signal() != null ? "0:" + detail().signal() : requireNonNullElse(detail().exitCode(), 0) + ":0";
    }

    public @Nullable String firstNode() {
        return row.nodeList() == null ? null : HostList.expand(row.nodeList()).getFirst();
    }

    public JobFiles files() {
        return new JobFiles(this);
    }

    /** One for each task. */
    public Stream<JobFacts> unfolded() {
        return row.tasks() == null
                ? Stream.of(this)
                : TaskSet.parse(row.tasks()).stream()
                        .mapToObj(task ->
                                new JobFacts(row.withTasks(Integer.toString(task), row.rawId()), now, spelling));
    }
}
