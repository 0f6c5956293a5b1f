package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.LiveClient;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.live.JobRows;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description =
                "Says why a job waits, who is ahead of it, when it should start, and what smaller request would start now.",
        footer = "  fairlead why 42")
public final class Why implements Callable<Integer> {
    private final Shell shell;
    private final Spelling spelling;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(paramLabel = "JOB", description = "Its id, or its name.")
    private String job = "";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    Why(Shell shell) {
        this.shell = shell;
        this.spelling = new Spelling(shell.clock().getZone());
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        ClusterSession session = cluster.open();
        JobRow found = Logs.find(session, job);
        JobQuery query =
                JobQuery.ALL.with(JobQuery.Filter.JOB, job.matches("[\\d_]+") ? job : Long.toString(found.id()));
        List<JobRow> rows = found.tasks() == null
                ? List.of(found)
                : session.jobs(LiveApi.JOBS, query.inAnyState().with(JobQuery.Flag.DETAIL))
                        .jobs();
        JobRow row = rows.stream().min(JobRows.mostTellingFirst()).orElse(found);
        Explanation why;
        try {
            why = session.ask(query.on(LiveApi.WHY), Explanation.class);
        } catch (LiveClient.Unavailable away) {
            why = new Explanation(
                    shell.clock().instant().getEpochSecond(), row, null, List.of(), 0, List.of(), List.of(), List.of());
        }
        if (json) {
            Documents.printJson(why, shell.out());
        } else {
            describe(why, new ArrayTasks(rows));
        }
        return 0;
    }

    private void describe(Explanation why, ArrayTasks tasks) {
        JobRow row = why.job();
        Reason reason = new Reason(row.reason());
        boolean isSummary = tasks.areSeveral() && row.state().hasEnded();
        say("Job " + (isSummary ? Long.toString(row.id()) : row.label()) + " (" + row.name()
                + (row.workload() == null ? "" : ", for " + row.workload())
                + ") is "
                + row.state()
                + (isSummary || reason.equals(Reason.NONE) ? "" : ", for the reason " + reason) + ". "
                + (isSummary ? tasks.outcome() : requireNonNull(row.detail()).message()));
        if (tasks.areSeveral()) {
            section("Its tasks:", tasks.byState());
        }
        if (row.state() != SlurmState.PENDING || row.nodeList() != null) {
            return;
        }
        Long start = row.start();
        if (start != null) {
            say("It should start by " + spelling.time(start, "") + ", in " + Spelling.shortSpan(start - why.now(), "")
                    + (row.plannedNodes() == null ? "" : ", on " + row.plannedNodes())
                    + ", unless a job of higher priority comes.");
        } else if (why.points() != null) {
            say("No start can be foreseen: a limit holds it, or it waits for a job that has no time limit.");
        }
        section(
                new Reason(why.job().reason()).equals(Reason.LICENSES)
                        ? "Holding its licences:"
                        : "Running where it is planned:",
                why.inTheWay().stream()
                        .map(other -> name(other) + " on " + other.nodeList() + ", until "
                                + spelling.time(new JobFacts(other, why.now(), spelling).end(), "it ends")));
        section(
                why.aheadCount() == 1 ? "1 job is ahead of it:" : why.aheadCount() + " jobs are ahead of it:",
                why.ahead().stream().map(rival -> name(rival.job()) + ": " + rival.because()));
        PriorityList.Points points = why.points();
        if (points != null) {
            section(
                    String.format(
                            Locale.ROOT,
                            "Its priority is %d: fair share %.0f, age %.0f, QOS %.0f, partition %.0f, size %.0f. Its fair share comes about so:",
                            row.priority(),
                            points.fairShare(),
                            points.age(),
                            points.qos(),
                            points.partition(),
                            points.jobSize()),
                    why.standing().stream());
        }
        section(
                "It would start now with:",
                why.alternatives().stream().map(other -> other.options() + "  (on " + other.nodeList() + ")"));
    }

    private void section(String heading, Stream<String> entries) {
        List<String> lines = entries.toList();
        if (!lines.isEmpty()) {
            say("");
            say(heading);
            lines.forEach(line -> say("  " + line));
        }
    }

    private static String name(JobRow row) {
        return row.label() + " (" + row.name() + ", of " + row.owner() + " in " + row.account() + ")";
    }

    private void say(String line) {
        shell.out().println(Printable.of(line));
    }
}
