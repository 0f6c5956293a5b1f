package dev.fairlead.cli.site;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.print.ShowRecord;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.queue.RequestValues;
import dev.fairlead.cli.queue.Switches;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job as {@code scontrol show} has it: Slurm's lines, and after them Fairlead's own. */
final class JobRecord {
    private final JobFacts job;
    private final JobRow row;
    private final JobDetail detail;
    private final RequestValues request;
    private final ShowRecord record = new ShowRecord();

    private JobRecord(JobFacts job) {
        this.job = job;
        this.row = job.row();
        this.detail = job.detail();
        this.request = new RequestValues(job);
    }

    static ShowRecord of(JobFacts job, Logins logins, boolean detailed) {
        JobRecord lines = new JobRecord(job);
        lines.addState(logins);
        lines.addTimes();
        lines.addResources(detailed);
        lines.addRequest();
        lines.addOwn();
        return lines.record;
    }

    private void addState(Logins logins) {
        boolean hasUid =
                Optional.ofNullable(row.user()).flatMap(logins::uidIfKnown).isPresent();
        record.line("JobId", row.rawId())
                .also("ArrayJobId", row.tasks() == null ? null : Long.valueOf(row.id()))
                .also("ArrayTaskId", job.tasks(), "ArrayTaskThrottle", row.throttle(), "JobName", row.name())
                .line("UserId", row.owner() + (hasUid ? "(" + logins.uid(row.user()) + ")" : ""))
                .also("GroupId", logins.group(row.user()) + "(" + logins.gid(row.user()) + ")", "MCS_label", "N/A")
                .line("Priority", row.priority(), "Nice", request.of("Nice"))
                .also("Account", row.account(), "QOS", row.qos())
                .line("JobState", row.state(), "Reason", row.reason())
                .also("Dependency", Spelling.orNull(request.of("Dependency")))
                .line("Requeue", request.of("Requeue"), "Restarts", detail.restarts())
                .also("BatchFlag", request.of("BatchFlag"), "Reboot", 0, "ExitCode", job.exitCode());
    }

    private void addTimes() {
        Spelling spelling = job.spelling();
        String timeMin = job.option("time-min");
        record.line("RunTime", Spelling.span(job.elapsed(), ""))
                .also("TimeLimit", Spelling.span(row.timeLimit(), "UNLIMITED"))
                .also("TimeMin", timeMin == null ? "N/A" : TimeLimit.parse(timeMin))
                .line("SubmitTime", spelling.time(row.submit(), ""))
                .also("EligibleTime", spelling.time(job.eligible(), "Unknown"))
                .line("AccrueTime", spelling.time(job.hasStarted() ? job.eligible() : detail.eligible(), "Unknown"))
                .line("StartTime", spelling.time(job.start(), "Unknown"))
                .also("EndTime", spelling.time(job.end(), "Unknown"))
                .also("Deadline", spelling.time(job.deadline(), "N/A"))
                .line("SuspendTime", "None", "SecsPreSuspend", 0)
                .also("LastSchedEval", spelling.time(job.hasStarted() ? row.start() : null, "Unknown"))
                .also("Scheduler", detail.backfilled() ? "Backfill" : "Main");
    }

    private void addResources(boolean detailed) {
        record.line("Partition", row.partition(), "AllocNode:Sid", "(null):0")
                .line("ReqNodeList", option("nodelist"), "ExcNodeList", option("exclude"))
                .line("NodeList", requireNonNullElse(row.nodeList(), ""), "SchedNodeList", row.plannedNodes())
                .line("BatchHost", job.firstNode())
                .line("NumNodes", row.nodes(), "NumCPUs", row.cpus(), "NumTasks", detail.taskCount())
                .also("CPUs/Task", request.of("cpus-per-task"), "ReqB:S:C:T", "0:0:*:*")
                .line("ReqTRES", Spelling.tres(detail.requested()))
                .line("AllocTRES", Spelling.orNull(Spelling.tres(detail.allocated())))
                .line("Socks/Node", "*", "NtasksPerN:B:S:C", request.of("NTPerNode") + ":0:*:*", "CoreSpec", "*");
        if (detailed) {
            detail.shares()
                    .forEach(share -> record.line("  Nodes", share.node(), "CPUs", share.cpus())
                            .also("CPU_IDs", share.cpus() > 1 ? "0-" + (share.cpus() - 1) : "0")
                            .also("Mem", share.memoryMiB(), "GRES", RequestValues.cardsOf(share)));
        }
    }

    private void addRequest() {
        String memory = job.memoryIsPerCpu() ? "CPU" : job.option("mem") == null ? "TRES" : "Node";
        String mailType = job.option("mail-type");
        record.line("MinCPUsNode", request.of("MinCpus"), "MinMemory" + memory, request.of("MinMemory"))
                .also("MinTmpDiskNode", request.of("MinTmpDisk"))
                .line("Features", option("constraint"), "DelayBoot", "00:00:00")
                .line("Prefer", job.option("prefer"))
                .line("Reservation", job.option("reservation"))
                .line("OverSubscribe", request.of("OverSubscribe"), "Contiguous", 0)
                .also("Licenses", option("licenses"), "Network", "(null)")
                .line("Command", "(null)")
                .line("WorkDir", job.option("chdir"))
                .line("Comment", job.option("comment"))
                .line("Switches", switches())
                .line("StdErr", job.files().expanded(job.files().errorOption()))
                .line("StdIn", requireNonNullElse(job.files().expanded("input"), "/dev/null"))
                .line("StdOut", job.files().expanded("output"))
                .line("CpusPerTres", request.of("cpus-per-tres"))
                .line("MemPerTres", request.of("mem-per-tres"))
                .line("TresBind", request.of("tres-bind"))
                .line("TresPerJob", request.of("tres-per-job"))
                .line("TresPerNode", request.of("tres-per-node"))
                .line("TresPerTask", request.of("tres-per-task"))
                .line("MailUser", mailType == null ? null : requireNonNullElse(job.option("mail-user"), row.owner()))
                .also("MailType", mailType);
    }

    /** The keys of components are unlike the job's own, which a script that reads the record must still find once. */
    private void addOwn() {
        record.line("TRES", Spelling.tres(job.tres()))
                .line("Namespace", row.namespace(), "BatchJob", row.object())
                .line("Workload", row.workload(), "PodSets", job.option("pod-sets"))
                .line("TopologyRequired", job.option("topology-required"))
                .line("TopologyPreferred", job.option("topology-preferred"))
                .line("SegmentSize", job.option("segment"));
        for (int place = 0; job.option("component-" + place) != null; place++) {
            String component = Integer.toString(place);
            List<String> nodes = detail.shares().stream()
                    .filter(share -> component.equals(share.component()))
                    .map(JobDetail.Share::node)
                    .toList();
            record.line("Component", component, "Hosts", nodes.isEmpty() ? null : HostList.compress(nodes))
                    .also("Options", job.option("component-" + component));
        }
        record.line("Message", detail.message().isEmpty() ? null : detail.message());
    }

    private @Nullable String switches() {
        Switches asked = Switches.of(job);
        String given = job.option("switches");
        return given == null || !given.contains("@")
                ? given
                : asked.count() + "@" + Spelling.span(asked.waitSeconds(), "");
    }

    private String option(String name) {
        return Spelling.orNull(job.option(name));
    }
}
