package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.submit.NewJob;
import dev.fairlead.policy.Access;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Decay;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Memory;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The records of {@code scontrol show}, with those of Slurm's keys that mean something here. */
record ShowRecords(Spelling spelling, boolean detailed) {

    ShowRecord job(JobFacts job) {
        JobRow row = job.row();
        JobDetail detail = job.detail();
        String tasks = row.tasks() == null || row.tasks().matches("\\d+") || row.throttle() == null
                ? row.tasks()
                : row.tasks() + "%" + row.throttle();
        String timeMin = job.option("time-min");
        String tmp = job.option("tmp");
        String mailType = job.option("mail-type");
        ShowRecord record = new ShowRecord()
                .line(
                        "JobId",
                        row.rawId(),
                        "ArrayJobId",
                        tasks == null ? null : Long.valueOf(row.id()),
                        "ArrayTaskId",
                        tasks,
                        "ArrayTaskThrottle",
                        row.throttle(),
                        "JobName",
                        row.name())
                .line("UserId", row.owner(), "Namespace", row.namespace(), "BatchJob", row.object())
                .line("Workload", row.workload(), "PodSets", job.option("pod-sets"))
                .line(
                        "Priority",
                        row.priority(),
                        "Nice",
                        requireNonNullElse(job.option("nice"), "0"),
                        "Account",
                        row.account(),
                        "QOS",
                        row.qos())
                .line(
                        "JobState",
                        row.state(),
                        "Reason",
                        row.reason(),
                        "Dependency",
                        Spelling.orNull(job.option("dependency")))
                .line(
                        "Requeue",
                        job.option("no-requeue") == null ? 1 : 0,
                        "Restarts",
                        detail.restarts(),
                        "BatchFlag",
                        job.option("batch") == null ? 0 : 1,
                        "ExitCode",
                        job.exitCode())
                .line(
                        "RunTime",
                        Spelling.span(job.elapsed(), ""),
                        "TimeLimit",
                        Spelling.span(row.timeLimit(), "UNLIMITED"),
                        "TimeMin",
                        timeMin == null ? "N/A" : TimeLimit.parse(timeMin))
                .line(
                        "SubmitTime",
                        spelling.time(row.submit(), ""),
                        "EligibleTime",
                        spelling.time(detail.eligible(), "Unknown"))
                .line(
                        "StartTime",
                        spelling.time(row.start(), "Unknown"),
                        "EndTime",
                        spelling.time(job.end(), "Unknown"),
                        "Deadline",
                        requireNonNullElse(job.option("deadline"), "N/A"))
                .line("Partition", row.partition())
                .line(
                        "ReqNodeList",
                        Spelling.orNull(job.option("nodelist")),
                        "ExcNodeList",
                        Spelling.orNull(job.option("exclude")))
                .line("NodeList", requireNonNullElse(row.nodeList(), ""), "SchedNodeList", row.plannedNodes())
                .line("BatchHost", job.firstNode())
                .line(
                        "NumNodes",
                        row.nodes(),
                        "NumCPUs",
                        row.cpus(),
                        "NumTasks",
                        detail.taskCount(),
                        "CPUs/Task",
                        requireNonNullElse(job.option("cpus-per-task"), "1"))
                .line("TRES", Spelling.tres(detail.allocated().isEmpty() ? detail.requested() : detail.allocated()));
        addComponents(job, record);
        if (detailed) {
            detail.shares()
                    .forEach(share -> record.line(
                            "  Nodes",
                            share.node(),
                            "CPUs",
                            share.cpus(),
                            "Mem",
                            share.memoryMiB(),
                            "GRES",
                            share.cards()));
        }
        return record.line(
                        "MinCPUsNode",
                        requireNonNullElse(job.option("mincpus"), requireNonNullElse(job.option("cpus-per-task"), "1")),
                        job.option("mem") == null ? "MinMemoryCPU" : "MinMemoryNode",
                        job.leastMemory())
                .line("Features", Spelling.orNull(job.option("constraint")), "Reservation", job.option("reservation"))
                .line("WorkDir", job.option("chdir"))
                .line("Comment", job.option("comment"))
                .line("StdErr", job.file(job.option("error") == null ? "output" : "error"))
                .line("StdIn", requireNonNullElse(job.file("input"), "/dev/null"))
                .line("StdOut", job.file("output"))
                .line("TresPerNode", job.tresPerNode())
                .line("MinTmpDiskNode", tmp == null ? null : tmp.replaceFirst("i$", ""))
                .line(
                        "MailUser",
                        mailType == null ? null : requireNonNullElse(job.option("mail-user"), row.owner()),
                        "MailType",
                        mailType)
                .line("Message", detail.message().isEmpty() ? null : detail.message());
    }

    /** Their keys are unlike the job's own, which a script that reads the record must still find once. */
    private static void addComponents(JobFacts job, ShowRecord record) {
        for (int place = 0; job.option("component-" + place) != null; place++) {
            String component = Integer.toString(place);
            List<String> nodes = job.detail().shares().stream()
                    .filter(share -> component.equals(share.component()))
                    .map(JobDetail.Share::node)
                    .toList();
            record.line(
                    "Component",
                    component,
                    "Hosts",
                    nodes.isEmpty() ? null : HostList.compress(nodes),
                    "Options",
                    job.option("component-" + component));
        }
    }

    ShowRecord node(NodeRow row) {
        NodeFacts node = new NodeFacts(row, spelling);
        String state = switch (row.state()) {
            case DRAINING -> "MIXED+DRAIN";
            case DRAINED -> "IDLE+DRAIN";
            default -> row.state().name();
        };
        Map<String, Double> configured = new TreeMap<>(row.configured());
        configured.remove(Tres.NODE);
        return new ShowRecord()
                .line("NodeName", row.name())
                .line("CPUAlloc", node.inUse(Tres.CPU), "CPUEfctv", node.cpus(), "CPUTot", node.cpus())
                .line("AvailableFeatures", node.features())
                .line("ActiveFeatures", node.features())
                .line("Gres", node.gres())
                .line("GresUsed", detailed ? node.gresInUse() : null)
                .line("RealMemory", node.memory(), "AllocMem", node.inUse(Tres.MEMORY))
                .line("State", state + (row.reservation() == null ? "" : "+RESERVED"), "Weight", row.weight())
                .line("Partitions", String.join(",", row.partitions()))
                .line("CfgTRES", Spelling.tres(configured))
                .line("AllocTRES", Spelling.tres(row.allocated()))
                .line("ReservationName", row.reservation())
                .line("Reason", row.reason());
    }

    ShowRecord partition(PartitionRow row, Partition partition, Policy policy) {
        Memory usual = partition.resources().defaultMemory();
        Memory most = partition.resources().maxMemory();
        List<String> perGpu = new ArrayList<>(List.of(
                "DefCpuPerGPU=" + partition.resources().defaultCpusPerGpu(),
                "DefMemPerGPU=" + partition.resources().defaultMemoryPerGpuMiB()));
        perGpu.removeIf(setting -> setting.endsWith("=0"));
        return new ShowRecord()
                .line("PartitionName", row.name())
                .line(
                        "AllowGroups",
                        "ALL",
                        "AllowAccounts",
                        allowed(partition.accounts()),
                        "AllowQos",
                        allowed(partition.allowedQos()),
                        "DenyAccounts",
                        denied(partition.accounts()),
                        "DenyQos",
                        denied(partition.allowedQos()))
                .line(
                        "AllocNodes",
                        "ALL",
                        "Default",
                        row.isDefault() ? "YES" : "NO",
                        "QoS",
                        requireNonNullElse(partition.qos(), "N/A"))
                .line(
                        "DefaultTime",
                        Spelling.span(row.defaultTime(), "NONE"),
                        "GraceTime",
                        partition.graceTime().toSeconds(),
                        "Hidden",
                        "NO")
                .line(
                        "MaxNodes",
                        Objects.toString(row.maxNodes(), "UNLIMITED"),
                        "MaxTime",
                        Spelling.span(row.maxTime(), "UNLIMITED"),
                        "MinNodes",
                        row.minNodes() == 1 ? 0 : row.minNodes(),
                        "LLN",
                        partition.placement() == Partition.Placement.SPREAD ? "YES" : "NO",
                        "MaxCPUsPerNode",
                        "UNLIMITED")
                .line("Nodes", Spelling.orNull(row.nodeList()))
                .line(
                        "PriorityJobFactor",
                        row.priorityFactor(),
                        "PriorityTier",
                        row.priorityTier(),
                        "OverSubscribe",
                        "NO")
                .line(
                        "PreemptMode",
                        policy.preemption().by() == Preemption.By.NOTHING
                                ? "OFF"
                                : requireNonNullElse(
                                        partition.preemptMode(),
                                        policy.preemption().mode()))
                .line(
                        "State",
                        row.state(),
                        "TotalCPUs",
                        row.configured().getOrDefault(Tres.CPU, 0.0).longValue(),
                        "TotalNodes",
                        row.configured().getOrDefault(Tres.NODE, 0.0).longValue())
                .line("JobDefaults", Spelling.orNull(String.join(",", perGpu)))
                .line(
                        usual.per() == Memory.Per.CPU ? "DefMemPerCPU" : "DefMemPerNode",
                        usual.mib(),
                        most != null && most.per() == Memory.Per.CPU ? "MaxMemPerCPU" : "MaxMemPerNode",
                        most == null ? "UNLIMITED" : most.mib())
                .line("TRES", Spelling.tres(row.configured()));
    }

    ShowRecord reservation(ReservationRow row, long now) {
        return new ShowRecord()
                .line(
                        "ReservationName",
                        row.name(),
                        "StartTime",
                        spelling.time(row.start(), ""),
                        "EndTime",
                        spelling.time(row.end(), "Unknown"),
                        "Duration",
                        row.end() == null ? "UNLIMITED" : Spelling.span(row.end() - row.start(), ""))
                .line(
                        "Nodes",
                        Spelling.orNull(row.nodeList()),
                        "NodeCnt",
                        HostList.expand(row.nodeList()).size(),
                        "Flags",
                        row.maintenance() ? "MAINT" : "")
                .line(
                        "Users",
                        Spelling.orNull(String.join(",", row.users())),
                        "Accounts",
                        Spelling.orNull(String.join(",", row.accounts())),
                        "State",
                        row.start() > now ? "INACTIVE" : "ACTIVE");
    }

    static Map<String, Object> config(Policy policy) {
        Weights weights = policy.weights();
        Map<String, Object> config = new TreeMap<>(Map.of(
                "ClusterName",
                "fairlead",
                "MaxArraySize",
                TaskSet.MAX_INDEX + 1,
                "MinJobAge",
                NewJob.USUAL_LIFE.toSeconds() + " sec",
                "SelectType",
                "select/cons_tres",
                "SchedulerType",
                policy.backfill().mode() == Backfill.Mode.OFF ? "sched/builtin" : "sched/backfill",
                "PriorityType",
                "priority/multifactor",
                "PriorityDecayHalfLife",
                Spelling.span(policy.decay().halfLife().toSeconds(), ""),
                "PriorityMaxAge",
                Spelling.span(weights.maxAge().toSeconds(), ""),
                "PriorityFavorSmall",
                weights.favorSmall() ? "Yes" : "No",
                "PriorityUsageResetPeriod",
                policy.decay().reset() == Decay.Reset.NEVER
                        ? "NONE"
                        : policy.decay().reset()));
        config.putAll(Map.of(
                "PriorityWeightAge",
                weights.age(),
                "PriorityWeightAssoc",
                weights.association(),
                "PriorityWeightFairShare",
                weights.fairShare(),
                "PriorityWeightJobSize",
                weights.jobSize(),
                "PriorityWeightPartition",
                weights.partition(),
                "PriorityWeightQOS",
                weights.qos(),
                "PriorityWeightTRES",
                Spelling.orNull(weights.tres().toString()),
                "AccountingStorageEnforce",
                "associations,limits,qos,safe"));
        config.put(
                "PreemptMode",
                policy.preemption().by() == Preemption.By.NOTHING
                        ? "OFF"
                        : policy.preemption().mode());
        config.put(
                "PreemptType",
                switch (policy.preemption().by()) {
                    case NOTHING -> "preempt/none";
                    case PARTITION_TIER -> "preempt/partition_prio";
                    case QOS -> "preempt/qos";
                });
        return config;
    }

    private static String allowed(Access access) {
        return access.allow().isEmpty() ? "ALL" : String.join(",", access.allow());
    }

    private static @Nullable String denied(Access access) {
        return access.deny().isEmpty() ? null : String.join(",", access.deny());
    }
}
