package dev.fairlead.cli.queue;

import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.JobLookup;
import dev.fairlead.cli.session.LiveClient;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.translation.live.JobRows;
import java.util.List;
import java.util.concurrent.Callable;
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
        JobRow found = JobLookup.inAnyState(session, job);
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
            ExplanationText.of(why, rows, spelling).forEach(shell.out()::println);
        }
        return 0;
    }
}
