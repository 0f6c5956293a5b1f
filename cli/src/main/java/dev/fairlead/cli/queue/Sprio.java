package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.JobIds;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.PercentLayout;
import dev.fairlead.cli.queue.PriorityFields.Entry;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.EnvironmentDefaults;
import dev.fairlead.cli.shell.EnvironmentDefaults.Variable;
import dev.fairlead.cli.shell.OptionalValue;
import dev.fairlead.cli.shell.Shell;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "sprio",
        description = "Shows what the priority of each waiting job is made of.",
        footer = {"  sprio -l -u alice", "  sprio -w"})
public final class Sprio implements Callable<Integer> {
    public static final List<Variable> VARIABLES = List.of(
            Variable.of("SLURM_CLUSTERS", "--clusters"),
            Variable.of("SPRIO_FEDERATION", "--federation"),
            Variable.of("SPRIO_FORMAT", "--format", "--long"),
            Variable.of("SPRIO_LOCAL", "--local"),
            Variable.of("SPRIO_SIBLING", "--sibling"));

    private final Shell shell;

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Option(
            names = {"-j", "--jobs"},
            arity = "0..1",
            preprocessor = OptionalValue.class,
            paramLabel = "IDS",
            description = "Only these jobs.")
    private String jobs = "";

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Only those of these users.")
    private @Nullable String users;

    @Option(
            names = {"-p", "--partition"},
            paramLabel = "NAME",
            description = "Only in these partitions.")
    private @Nullable String partitions;

    @Option(
            names = {"-l", "--long"},
            description = "Every factor, those without weight too.")
    private boolean longForm;

    @Option(
            names = {"-n", "--norm"},
            description = "The factors before they are weighted.")
    private boolean unweighted;

    @Option(
            names = {"-w", "--weights"},
            description = "The weights.")
    private boolean weights;

    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "Fields as %%[[.]WIDTH]LETTER, with Slurm's letters.")
    private @Nullable String format;

    @Option(
            names = {"-S", "--sort"},
            paramLabel = "LETTERS",
            description = "Order by these fields, such as u,-y.")
    private String sort = "";

    @Option(
            names = {"-h", "--noheader"},
            description = "Leave out the header.")
    private boolean noHeader;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--sibling", hidden = true)
    private boolean sibling;

    @Option(
            names = {"-v", "--verbose", "--local", "--federation"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sprio(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        EnvironmentDefaults.apply(VARIABLES, requireNonNull(command), shell);
        ClusterSession session = cluster.open();
        List<String> chosen = CommaList.of(partitions);
        JobQuery query = JobQuery.ALL
                .with(Filter.JOB, JobIds.of(jobs))
                .with(Filter.USER, new Logins(session).withNames(CommaList.of(users)))
                .with(Filter.PARTITION, chosen);
        PriorityList list = session.ask(query.on(LiveApi.PRIORITIES), PriorityList.class);
        if (json) {
            Documents.printJson(list, shell.out());
            return 0;
        }
        PriorityFields fields = new PriorityFields(list.weights());
        List<Entry> entries = weights
                ? List.of(new Entry(null, list.weights()))
                : list.jobs().stream()
                        .filter(row -> chosen.isEmpty() || chosen.contains(row.partition()))
                        .map(row -> new Entry(row, row.points()))
                        .sorted(fields.order(sort))
                        .toList();
        PercentLayout<Entry> layout = PercentLayout.ofLetters(
                requireNonNullElse(format, fields.usualFormat(longForm, unweighted, sibling)), fields.all());
        layout.complain("sprio", shell.err());
        layout.print(entries, !noHeader, shell.out());
        return 0;
    }
}
