package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.HostList;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import dev.fairlead.step.FilePattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row at one moment, with what Slurm's commands derive from it. */
public record JobFacts(JobRow row, long now, Spelling spelling) {
    private static final JobDetail NO_DETAIL =
            new JobDetail("", 0, 0, "", null, 0, Map.of(), Map.of(), List.of(), false, null, null, null, Map.of());

    public JobDetail detail() {
        return requireNonNullElse(row.detail(), NO_DETAIL);
    }

    public @Nullable String option(String name) {
        return detail().options().get(name);
    }

    public boolean hasStarted() {
        return row.state() != SlurmState.PENDING && row.start() != null;
    }

    public boolean awaitsEligibility() {
        return row.state() == SlurmState.PENDING && new Reason(row.reason()).kind() == ReasonKind.NOT_ELIGIBLE;
    }

    public long elapsed() {
        return hasStarted() ? requireNonNullElse(row.end(), now) - requireNonNull(row.start()) : 0;
    }

    /** When it ended, or is expected to. */
    public @Nullable Long end() {
        return row.end() != null || row.start() == null || row.timeLimit() == null
                ? row.end()
                : Long.valueOf(row.start() + row.timeLimit());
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

    /** Such as {@code gres:gpu:a100:4}. */
    public @Nullable String tresPerNode() {
        Stream<String> gres =
                Optional.ofNullable(option("gres")).stream().flatMap(list -> Stream.of(list.split(",", -1)));
        String all = Stream.concat(
                        gres, Optional.ofNullable(option("gpus-per-node")).map(gpus -> "gpu:" + gpus).stream())
                .map(each -> "gres:" + each)
                .collect(joining(","));
        return all.isEmpty() ? null : all;
    }

    /** The file that --output or --error names, with its patterns filled in. */
    public @Nullable String file(String option) {
        String pattern = option(option);
        if (pattern == null) {
            return null;
        }
        Map<String, String> variables = new HashMap<>(Map.of(
                "SLURM_JOB_ID",
                Long.toString(row.rawId()),
                "SLURM_ARRAY_JOB_ID",
                Long.toString(row.id()),
                "SLURM_JOB_NAME",
                row.name(),
                "SLURM_JOB_USER",
                row.owner(),
                "SLURMD_NODENAME",
                requireNonNullElse(firstNode(), "%N")));
        if (row.tasks() != null && row.tasks().matches("\\d+")) {
            variables.put("SLURM_ARRAY_TASK_ID", row.tasks());
        }
        String file = new FilePattern(pattern).resolve(variables);
        return file.startsWith("/") || option("chdir") == null ? file : option("chdir") + "/" + file;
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
