package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Jobs as squeue and scontrol have them in Slurm's JSON. */
public record JobJson(SlurmJson json, Logins logins) {
    /** The keys that say what an option of sbatch did. */
    private static final Map<String, String> OPTIONS = Map.ofEntries(
            Map.entry("comment", "comment"),
            Map.entry("excluded_nodes", "exclude"),
            Map.entry("features", "constraint"),
            Map.entry("licenses", "licenses"),
            Map.entry("nice", "nice"),
            Map.entry("prefer", "prefer"),
            Map.entry("required_nodes", "nodelist"),
            Map.entry("resv_name", "reservation"),
            Map.entry("tasks_per_node", "ntasks-per-node"),
            Map.entry("tasks_per_tres", "ntasks-per-gpu"),
            Map.entry("current_working_directory", "chdir"));
    /** Those that say what a field of squeue does. */
    private static final Map<String, String> FIELDS = Map.of(
            "cpus_per_task", "cpus-per-task",
            "cpus_per_tres", "cpus-per-tres",
            "dependency", "Dependency",
            "memory_per_tres", "mem-per-tres",
            "minimum_cpus_per_node", "MinCpus",
            "tres_bind", "tres-bind",
            "tres_per_job", "tres-per-job",
            "tres_per_node", "tres-per-node",
            "tres_per_task", "tres-per-task");

    private static final Set<String> HOLDS = Set.of("JobHeldUser", "JobHeldAdmin");

    /** All that {@code squeue --json} prints. */
    void print(JobList list, List<JobFacts> jobs, boolean onlyState) {
        JobList own = new JobList(list.now(), List.of(), list.warnings());
        if (onlyState && json.isExact()) {
            List<JobFacts> tasks = jobs.stream().flatMap(JobFacts::unfolded).toList();
            json.print(own, json.answer().setRows("jobs", json.rows(tasks, this::stateOf)));
        } else {
            json.print(own, answer(list.now()).setRows("jobs", json.rows(jobs, JobFacts::row, this::of)));
        }
    }

    /** With no jobs yet. */
    public SlurmObject answer(long now) {
        return json.object("jobs").set("last_update", now);
    }

    public SlurmObject of(JobFacts job) {
        JobRow row = job.row();
        JobDetail detail = job.detail();
        RequestValues request = new RequestValues(job);
        String exclusive = job.option("exclusive");
        String timeMin = job.option("time-min");
        SlurmObject object = json.object("job")
                .set("account", row.account())
                .set("accrue_time", job.hasStarted() ? job.eligible() : detail.eligible())
                .set("association_id", SlurmIds.association(row))
                .set("batch_flag", job.option("batch") != null)
                .set("batch_host", job.firstNode())
                .set("cluster", ReportedCluster.NAME)
                .set("billable_tres", detail.allocated().get(Tres.BILLING))
                .set("deadline", job.deadline())
                .set("eligible_time", job.eligible())
                .set("end_time", job.end())
                .set("gres_detail", cardsOf(detail))
                .set("job_id", row.rawId())
                .set("job_resources", detail.shares().isEmpty() ? null : resourcesOf(job))
                .set("job_state", row.state().name())
                .set("mail_type", CommaList.of(job.option("mail-type")))
                .set("mail_user", job.option("mail-user", row.owner()))
                .set("max_nodes", job.waits() && job.option("nodes") != null ? request.of("MaxNodes") : null)
                .set("name", row.name())
                .set("nodes", row.nodeList())
                .set("cpus", row.cpus())
                .set("node_count", row.nodes())
                .set("tasks", detail.taskCount())
                .set("partition", row.partition())
                .set(job.memoryIsPerCpu() ? "memory_per_cpu" : "memory_per_node", job.leastMemory())
                .set("minimum_tmp_disk_per_node", RequestFields.scratchMiB(job))
                .set("hold", job.waits() && HOLDS.contains(row.reason()))
                .set("priority", row.priority())
                .set("qos", row.qos())
                .set("requeue", job.option("no-requeue") == null)
                .set("restart_cnt", detail.restarts())
                .set("scheduled_nodes", row.plannedNodes())
                .set("shared", exclusive == null ? null : exclusive.equals("user") ? "user" : "none")
                .set("exclusive", exclusive == null ? null : exclusive.equals("user") ? "user" : "true")
                .set("oversubscribe", exclusive == null)
                .set("start_time", job.start())
                .set("state_reason", row.reason())
                .set("standard_error", job.files().expanded(job.files().errorOption()))
                .set("standard_input", requireNonNullElse(job.files().expanded("input"), "/dev/null"))
                .set("standard_output", job.files().expanded("output"))
                .set("submit_time", row.submit())
                .setMinutes("time_limit", row.timeLimit())
                .setMinutes(
                        "time_minimum",
                        timeMin == null ? 0L : TimeLimit.parse(timeMin).seconds())
                .set("tres_req_str", Spelling.tres(detail.requested()))
                .set("tres_alloc_str", Spelling.tres(detail.allocated()))
                .set("user_name", row.owner())
                .setExit("exit_code", job.exitCode())
                .setExit("derived_exit_code", "0:0");
        Switches switches = Switches.of(job);
        object.set(object.has("required_switches") ? "required_switches" : "minimum_switches", switches.count())
                .set("maximum_switch_wait_time", switches.waitSeconds());
        OPTIONS.forEach((key, option) -> object.set(key, job.option(option)));
        FIELDS.forEach((key, field) -> object.set(key, request.of(field)));
        if (row.user() != null && logins.uidIfKnown(row.user()).isPresent()) {
            object.set("user_id", logins.uid(row.user()))
                    .set("group_id", logins.gid(row.user()))
                    .set("group_name", logins.group(row.user()));
        }
        return row.tasks() == null
                ? object
                : object.set("array_job_id", row.id())
                        .set("array_max_tasks", row.throttle())
                        .set(job.isOneTask() ? "array_task_id" : "array_task_string", job.tasks());
    }

    private SlurmObject stateOf(JobFacts job) {
        JobRow row = job.row();
        return json.object("job-state")
                .set("job_id", row.rawId() + (row.tasks() == null ? "" : "_" + row.tasks()))
                .set("state", row.state().name());
    }

    private static @Nullable List<String> cardsOf(JobDetail detail) {
        List<String> cards =
                detail.shares().stream().map(RequestValues::cardsOf).toList();
        return cards.stream().allMatch(String::isEmpty) ? null : cards;
    }

    private SlurmObject resourcesOf(JobFacts job) {
        List<JobDetail.Share> shares = job.detail().shares();
        List<SlurmObject> nodes = IntStream.range(0, shares.size())
                .mapToObj(rank -> nodeOf(rank, shares.get(rank)))
                .toList();
        String exclusive = job.option("exclusive");
        SlurmObject object = json.object("job-resources");
        return object.set(
                        object.has("nodes.list") ? "nodes.list" : "nodes",
                        job.row().nodeList())
                .set("nodes.count", shares.size())
                .set("nodes.whole", exclusive != null && !exclusive.equals("user"))
                .set("nodes.allocation", nodes)
                .set("cpus", job.row().cpus())
                .set("allocated_cores", job.row().cpus())
                .set("allocated_hosts", shares.size())
                .set("allocated_nodes", nodes);
    }

    /** No CPU is pinned, so a job's own are numbered from 0. */
    private SlurmObject nodeOf(int rank, JobDetail.Share share) {
        SlurmObject object = json.object("job-node")
                .set("index", rank)
                .set("name", share.node())
                .set("nodename", share.node())
                .set("cpus.count", share.cpus())
                .set("memory.allocated", share.memoryMiB())
                .set("memory_allocated", share.memoryMiB());
        if (object.has("sockets.0")) {
            return object.set(
                    "sockets.0.cores",
                    IntStream.range(0, share.cpus()).boxed().collect(toMap(core -> core, _ -> "allocated")));
        }
        List<Core> cores = IntStream.range(0, share.cpus())
                .mapToObj(core -> new Core(core, List.of("ALLOCATED")))
                .toList();
        return object.set("sockets", new Socket(0, cores));
    }

    record Socket(int index, List<Core> cores) {}

    record Core(int index, List<String> status) {}
}
