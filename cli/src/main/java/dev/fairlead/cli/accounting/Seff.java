package dev.fairlead.cli.accounting;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "seff",
        description = "Compares what a job used with what it held, and suggests what to ask for next time.",
        footer = {"  seff 42", "  seff 43_7"})
public final class Seff implements Callable<Integer> {
    private static final String UNKNOWN = "not measured";

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Parameters(paramLabel = "JOB", description = "A job or a task. An array stands for each of its tasks.")
    private String id = "";

    Seff(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        List<StepSelection> wanted = StepSelection.parse(List.of(id));
        if (wanted.size() != 1 || wanted.getFirst().step() != null) {
            throw new BadInputException("name one job, as in seff 42; sacct shows what its steps used");
        }
        JobList list = cluster.open()
                .jobs(
                        LiveApi.HISTORY,
                        JobQuery.ALL.with(JobQuery.Filter.JOB, wanted.getFirst().job()));
        if (list.jobs().isEmpty()) {
            throw new BadInputException("there is no job " + id + " in the cluster or in its history");
        }
        Spelling spelling = new Spelling(shell.clock().getZone());
        for (int place = 0; place < list.jobs().size(); place++) {
            if (place > 0) {
                shell.out().println();
            }
            report(new JobFacts(list.jobs().get(place), list.now(), spelling));
        }
        return 0;
    }

    private void report(JobFacts job) {
        JobRow row = job.row();
        say("Job ID", Long.toString(row.rawId()));
        if (row.tasks() != null) {
            say("Array Job ID", row.label());
        }
        say("Cluster", ReportedCluster.NAME);
        say("User/Account", row.owner() + "/" + row.account());
        Integer code = job.detail().exitCode();
        say("State", row.state() + (row.state().hasEnded() && code != null ? " (exit code " + code + ")" : ""));
        if (!job.hasStarted()) {
            say("Note", "It has not run, so it has used nothing.");
            return;
        }
        say("Nodes", Integer.toString(row.nodes()));
        say("Cores", Integer.toString(row.cpus()));
        reportCpuAndMemory(job, HistoryLine.of(job).used());
        reportCards(job);
        if (row.measured().filter(MeasuredUsage::partial).isPresent()) {
            say("Note", "Part of the run was not measured, so these figures may be too low.");
        } else if (!row.state().hasEnded()) {
            say("Note", "It still runs, so these are its figures so far.");
        } else {
            SuggestedRequest.of(job).ifPresent(suggestion -> {
                say("Suggested request", suggestion.request());
                suggestion.notes().forEach(note -> say("Note", note));
            });
        }
    }

    private void reportCpuAndMemory(JobFacts job, Measurements used) {
        Long cpu = used.cpuMillis();
        long held = job.elapsed() * job.row().cpus();
        say("CPU Utilized", cpu == null ? UNKNOWN : Spelling.span(Math.round(cpu / 1000.0), ""));
        say(
                "CPU Efficiency",
                cpu == null || held == 0
                        ? UNKNOWN
                        : percent(cpu / 10.0 / held) + " of " + Spelling.span(held, "") + " core-walltime");
        say("Job Wall-clock time", Spelling.span(job.elapsed(), ""));
        say("Memory Utilized", size(used.totalMaxRssBytes()));
        say("Memory Efficiency", share(used.totalMaxRssBytes(), job.row().memoryMiB() << 20));
    }

    private void reportCards(JobFacts job) {
        List<MeasuredUsage.Rank> ranks =
                job.row().measured().map(MeasuredUsage::ranks).orElse(List.of());
        if (job.row().gpus() > 0) {
            say("GPUs", Tres.format(Tres.GPU, job.row().gpus()));
            if (ranks.stream().allMatch(rank -> rank.cards().isEmpty())) {
                say("GPU Utilization", UNKNOWN);
            }
        }
        for (MeasuredUsage.Rank rank : ranks) {
            for (MeasuredUsage.Card card : rank.cards()) {
                Long peak = card.maxMemoryBytes();
                long all = Objects.requireNonNullElse(card.memoryBytes(), 0L);
                say(
                        "GPU " + card.index() + " on " + rank.node(),
                        "utilization " + percent(card.utilization()) + ", memory " + size(peak)
                                + (peak == null || all == 0 ? "" : " (" + share(peak, all) + ")"));
            }
        }
    }

    private void say(String label, String value) {
        shell.out().println(Printable.of(label + ": " + value));
    }

    private static String share(@Nullable Long part, long whole) {
        return part == null || whole == 0 ? UNKNOWN : percent(100.0 * part / whole) + " of " + size(whole);
    }

    private static String percent(@Nullable Double value) {
        return value == null ? UNKNOWN : String.format(Locale.ROOT, "%.2f%%", value);
    }

    /** With the labels of Slurm's seff, whose units are powers of 1024. */
    private static String size(@Nullable Long bytes) {
        if (bytes == null) {
            return UNKNOWN;
        }
        double mib = bytes / 1048576.0;
        return mib < 1024
                ? String.format(Locale.ROOT, "%.2f MB", mib)
                : String.format(Locale.ROOT, "%.2f GB", mib / 1024);
    }
}
