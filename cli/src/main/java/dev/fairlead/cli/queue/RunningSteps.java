package dev.fairlead.cli.queue;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.input.JobStates;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.ShowRecord;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import java.util.List;
import java.util.stream.Stream;

/** The steps that run, as {@code scontrol show step} and Slurm's JSON have them. */
public final class RunningSteps {
    private final long now;
    private final List<StepLine> lines;

    RunningSteps(long now, List<StepLine> lines) {
        this.now = now;
        this.lines = lines;
    }

    /** Those that these ids name, such as {@code 12} or {@code 12.0}; with none, all. */
    public static RunningSteps find(ClusterSession session, Shell shell, List<String> named) {
        JobList list = jobsWithSteps(session, shell, JobQuery.ALL.with(JobQuery.Filter.JOB, JobIds.of(named)));
        return new RunningSteps(
                list.now(), linesOf(list, Spelling.of(shell), named).toList());
    }

    /** Only history knows steps. */
    static JobList jobsWithSteps(ClusterSession session, Shell shell, JobQuery query) {
        return session.jobs(
                LiveApi.HISTORY,
                JobStates.narrow(query, List.of("R", "CG"))
                        .between(shell.clock().instant().getEpochSecond(), null)
                        .with(JobQuery.Flag.DETAIL)
                        .with(JobQuery.Flag.STEPS));
    }

    static Stream<StepLine> linesOf(JobList list, Spelling spelling, List<String> named) {
        return JobFacts.of(list, spelling)
                .filter(job -> job.hasStarted() && !job.row().state().hasEnded())
                .flatMap(StepLine::of)
                .filter(line -> named.isEmpty() || line.isAmong(named));
    }

    public List<ShowRecord> records(Logins logins) {
        return lines.stream().map(line -> recordOf(line, logins)).toList();
    }

    public void print(SlurmJson json) {
        json.print(json.object("updated")
                .set("last_update", now)
                .setRows("steps", json.rows(lines, line -> objectOf(line, json))));
    }

    private static ShowRecord recordOf(StepLine line, Logins logins) {
        JobRow row = line.job().row();
        StepRow step = line.step();
        return new ShowRecord()
                .line(
                        "StepId",
                        row.label() + "." + step.id(),
                        "UserId",
                        logins.uid(row.user()),
                        "StartTime",
                        line.job().spelling().time(step.start(), ""),
                        "TimeLimit",
                        "UNLIMITED")
                .line("State", step.state(), "Partition", row.partition(), "NodeList", step.nodeList())
                .line("Nodes", step.nodes(), "CPUs", line.cpus(), "Tasks", step.tasks(), "Name", step.name())
                .also("Network", "(null)")
                .line("TRES", "(null)")
                .line("ResvPorts", "(null)")
                .line("CPUFreqReq", "Default")
                .line("SrunHost:Pid", "(null):0");
    }

    private SlurmObject objectOf(StepLine line, SlurmJson json) {
        JobRow row = line.job().row();
        StepRow step = line.step();
        return json.object("step")
                .set("array.job_id", row.tasks() == null ? 0 : row.id())
                .set("array.task_id", row.tasks())
                .set("cluster", ReportedCluster.NAME)
                .set("name", step.name())
                .set("nodes", step.nodeList())
                .set("number_cpus", line.cpus())
                .set("number_tasks", step.tasks())
                .set("partition", row.partition())
                .set("time.running", now - step.start())
                .set("time.start", step.start())
                .set("state", step.state().name())
                .set("id", row.rawId() + "." + step.id())
                .set("user", row.owner());
    }
}
