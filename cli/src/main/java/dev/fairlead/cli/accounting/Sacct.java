package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.OtherOptions;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "sacct",
        description =
                "Shows jobs from history, and those that the cluster still holds. By default: yours, since midnight.",
        footer = {
            "  sacct -j 42 -o JobID,State,ExitCode,Elapsed,AllocTRES%%60",
            "  sacct -j 42 -o JobID,JobName,TotalCPU,MaxRSS,TRESUsageInTot%%60",
            "  sacct -aX -s RUNNING -S 2030-01-31T09:00 -E 2030-01-31T09:30",
            "  sacct -aX -S now-7days -P --delimiter=, > week.csv"
        })
public final class Sacct implements Callable<Integer> {
    private static final String OTHER_OPTIONS = """
        -L --allclusters
        --local
        --federation
        --use-local-uid
        --whole-hetjob[=]
        -W --wckeys=: history does not keep wckeys
        -c --completion: there is no log of completions beside history
        -f --file=: there is no log of completions beside history
        """;

    /** Some tools cannot read a blank CPU time. With the value {@code zero}, one that was not measured is 00:00:00. */
    private static final String UNMEASURED = "FAIRLEAD_UNMEASURED_CPU";

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private JobSelection selection = new JobSelection();

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Mixin
    private SizeUnits units = new SizeUnits();

    @Option(
            names = {"-X", "--allocations"},
            description = "No lines for steps.")
    private boolean jobsOnly;

    @Option(names = "--array", description = "A line for each task of an array.")
    private boolean unfold;

    @Option(
            names = {"-T", "--truncate"},
            description = "Cut starts and ends to the time from -S to -E.")
    private boolean truncate;

    @Option(names = "--expand-patterns", description = "Fill in the patterns of StdIn, StdOut and StdErr.")
    private boolean expandPatterns;

    @Option(
            names = {"-o", "--format", "--fields"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[%%[-]WIDTH], joined by commas.")
    private List<String> formats = new ArrayList<>();

    @Option(
            names = {"-b", "--brief"},
            description = "Id, state and exit code.")
    private boolean brief;

    @Option(
            names = {"-l", "--long"},
            description = "Slurm's long list of fields.")
    private boolean longForm;

    @Option(
            names = {"-e", "--helpformat"},
            description = "List the fields.")
    private boolean listFields;

    @Option(
            names = {"-v", "--verbose"},
            description = "Say which time is looked at.")
    private boolean verbose;

    @Option(
            names = {"-B", "--batch-script"},
            hidden = true)
    private boolean script;

    @Option(names = "--env-vars", hidden = true)
    private boolean environment;

    Sacct(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Spec
    void addOtherOptions(CommandSpec command) {
        OtherOptions.add(command, OTHER_OPTIONS);
    }

    @Override
    public Integer call() {
        ClusterSession session = cluster.open();
        Logins logins = new Logins(session);
        List<Field<HistoryLine>> all =
                SacctFields.in(new SacctFields.Style(units, expandPatterns, unmeasuredIsZero()), logins);
        if (listFields) {
            SacctFields.printNames(all, shell.out());
            return 0;
        }
        List<Field<HistoryLine>> fields = SacctFields.choose(format(), all);
        List<StepSelection> named = selection.named();
        if ((script || environment) && named.isEmpty()) {
            throw new BadInputException("--batch-script and --env-vars need jobs, as in -j 42");
        }
        SlurmJson json = layout.wantsJson() ? layout.json().form("sacct", shell) : null;
        JobSelection.Found found = selection.find(session, logins, shell, !jobsOnly, json != null && !json.isExact());
        if (verbose) {
            describe(found);
        }
        if (script || environment) {
            found.jobs().forEach(this::printUnstored);
        } else if (json != null) {
            new HistoryJson(json, !jobsOnly).print(found.list(), found.jobs());
        } else {
            Predicate<HistoryLine> stepIsShown = selection.steps();
            layout.print(
                    fields,
                    found.jobs().stream()
                            .map(job -> truncate ? job.cutTo(found.window()) : job)
                            .flatMap(job -> unfold ? job.unfolded() : Stream.of(job))
                            .flatMap(job -> lines(job, named, stepIsShown))
                            .toList(),
                    shell.out());
        }
        return 0;
    }

    private Stream<HistoryLine> lines(HistoryLine job, List<StepSelection> named, Predicate<HistoryLine> stepIsShown) {
        if (jobsOnly) {
            return Stream.of(job);
        }
        boolean namesSteps = named.stream().anyMatch(each -> each.step() != null);
        return Stream.concat(Stream.of(job), job.steps().filter(stepIsShown))
                .filter(line -> !namesSteps || named.stream().anyMatch(each -> each.includes(line)));
    }

    /** As in Slurm, --brief adds to the others. */
    private String format() {
        if (longForm && !formats.isEmpty()) {
            throw new BadInputException("Options -o(--format) and -l(--long) are mutually exclusive.");
        }
        List<String> all = new ArrayList<>(formats);
        if (brief) {
            all.add("JobID,State,ExitCode");
        }
        if (longForm) {
            all.add(SacctFields.LONG);
        }
        return all.isEmpty()
                ? shell.variable("SACCT_FORMAT").orElse("JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode")
                : String.join(",", all);
    }

    private boolean unmeasuredIsZero() {
        String value = shell.variable(UNMEASURED).orElse("blank");
        if (!List.of("blank", "zero").contains(value)) {
            throw new BadInputException(UNMEASURED + ": \"" + value + "\" is neither blank nor zero");
        }
        return value.equals("zero");
    }

    private void describe(JobSelection.Found found) {
        Spelling spelling = Spelling.of(shell);
        TimeWindow window = found.window();
        shell.err()
                .println("sacct: Jobs in the time window from "
                        + (window.since() == 0 ? "Epoch 0" : spelling.heading(window.since())) + " to "
                        + spelling.heading(
                                requireNonNullElse(window.until(), found.list().now())));
    }

    /** Every viewer may read history, so it holds neither. This is the answer of a Slurm that does not store them. */
    private void printUnstored(HistoryLine job) {
        String label = job.row().label();
        if (layout.hasHeader()) {
            shell.out()
                    .println(
                            script
                                    ? "Batch Script for " + label
                                    : "Environment used for " + label + " (must be batch to display)");
            shell.out().println("-".repeat(80));
        }
        shell.out().println("NONE");
    }
}
