package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Jobs and their steps as sacct has them in Slurm's JSON. */
record HistoryJson(SlurmJson json, boolean withSteps) {
    /** The keys that say what an option of sbatch did. */
    private static final Map<String, String> OPTIONS = Map.of(
            "comment.job", "comment",
            "constraints", "constraint",
            "licenses", "licenses",
            "reservation.name", "reservation",
            "working_directory", "chdir");

    void print(JobList list, List<HistoryLine> jobs) {
        json.print(
                new JobList(list.now(), List.of(), list.warnings()),
                json.answer().setRows("jobs", json.rows(jobs, HistoryLine::row, this::job)));
    }

    private SlurmObject job(HistoryLine line) {
        JobFacts job = line.job();
        JobRow row = line.row();
        String started = job.detail().backfilled() ? "STARTED_ON_BACKFILL" : "STARTED_ON_SCHEDULE";
        SlurmObject object = common(line, json.object("history-job"))
                .set("account", row.account())
                .set("allocation_nodes", job.detail().shares().size())
                .set("association.account", row.account())
                .set("association.cluster", ReportedCluster.NAME)
                .set("association.user", row.owner())
                .set("association.id", SlurmIds.association(row))
                .set("cluster", ReportedCluster.NAME)
                .setExit("derived_exit_code", line.derivedExitCode())
                .set("time.eligible", line.times().eligible())
                .set("time.planned", line.times().planned())
                .set("time.submission", row.submit())
                .setMinutes("time.limit", row.timeLimit())
                .set("flags", job.hasStarted() ? List.of(started, "START_RECEIVED") : List.of("START_RECEIVED"))
                .set("job_id", row.rawId())
                .set("name", row.name())
                .set("nodes", line.nodeList())
                .set("partition", row.partition())
                .set("priority", row.priority())
                .set("qos", row.qos())
                .set("required.CPUs", job.detail().requested().get(Tres.CPU))
                .set("required.memory_per_" + (job.memoryIsPerCpu() ? "cpu" : "node"), job.leastMemory())
                .set("kill_request_user", job.detail().cancelledBy())
                .set("restart_cnt", job.detail().restarts())
                .set("state.current", row.state().name())
                .set("state.reason", row.reason())
                .set("steps", withSteps ? line.steps().map(this::step).toList() : null)
                .set("tres.requested", SlurmIds.tresList(job.detail().requested(), json))
                .set("user", row.owner());
        OPTIONS.forEach((key, option) -> object.set(key, job.option(option)));
        Map.of("stdin", "input", "stdout", "output", "stderr", "error").forEach((key, option) -> {
            String usual = key.equals("stdin") && job.option("batch") != null ? "/dev/null" : "";
            object.set(key, Objects.toString(job.files().pattern(option), usual))
                    .set(key + "_expanded", Objects.toString(job.files().expanded(option), usual));
        });
        return row.tasks() == null
                ? object
                : object.set("array.job_id", row.id())
                        .set("array.limits.max.running.tasks", job.isOneTask() ? null : row.throttle())
                        .set(job.isOneTask() ? "array.task_id" : "array.task", row.tasks());
    }

    private SlurmObject step(HistoryLine line) {
        StepRow step = requireNonNull(line.step());
        Measurements used = line.used();
        return common(line, json.object("history-step"))
                .set("nodes.count", step.nodes())
                .set("nodes.range", step.nodeList())
                .set("nodes.list", HostList.expand(step.nodeList()))
                .set("tasks.count", step.tasks())
                .set("state", step.state().name())
                .set("step.id", line.row().rawId() + line.suffix())
                .set("step.name", step.name())
                .set("tres.requested.max", used.maxRssBytes() == null ? null : peakMemory(used))
                .set("tres.requested.average", usage(used, line.parts()))
                .set("tres.requested.total", usage(used, 1));
    }

    private SlurmObject common(HistoryLine line, SlurmObject object) {
        Long total = line.used().cpuMillis();
        if (total != null) {
            long system = requireNonNullElse(line.used().systemCpuMillis(), 0L);
            Map.of("time.total", total, "time.system", system, "time.user", total - system)
                    .forEach((key, millis) -> object.set(key + ".seconds", millis / 1000)
                            .set(key + ".microseconds", millis % 1000 * 1000));
        }
        return object.set("time.elapsed", line.times().elapsed())
                .set("time.start", line.times().start())
                .set("time.end", line.times().end())
                .setExit("exit_code", line.exitCode())
                .set("tres.allocated", SlurmIds.tresList(AllocationFields.allocated(line), json));
    }

    private SlurmObject peakMemory(Measurements used) {
        return SlurmIds.tres(Tres.MEMORY, json.object("tres-peak"))
                .set("count", used.maxRssBytes())
                .set("node", used.maxRssNode());
    }

    /** CPU time is in milliseconds, and memory in bytes. */
    private List<SlurmObject> usage(Measurements used, int parts) {
        Map<String, Double> amounts = new HashMap<>();
        BiConsumer<String, @Nullable Number> put = (name, amount) -> {
            if (amount != null) {
                amounts.put(name, Math.rint(amount.doubleValue() / parts));
            }
        };
        put.accept(Tres.CPU, used.cpuMillis());
        put.accept(Tres.MEMORY, used.totalMaxRssBytes());
        put.accept("gres/gpumem", used.maxGpuMemoryBytes());
        put.accept("gres/gpuutil", used.gpuUtilization());
        return SlurmIds.tresList(amounts, json);
    }
}
