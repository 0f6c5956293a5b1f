package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.JsonOptions;
import dev.fairlead.cli.print.ListingOptions;
import dev.fairlead.cli.print.PercentLayout;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.session.Logins;
import dev.fairlead.cli.shell.EnvironmentDefaults;
import dev.fairlead.cli.shell.EnvironmentDefaults.Variable;
import dev.fairlead.cli.shell.OptionalValue;
import dev.fairlead.cli.shell.Shell;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "squeue",
        description = "Shows the jobs that wait and run.",
        footer = {
            "  squeue --me --start",
            "  squeue -t PD -o '%%.10i %%.20j %%.10Q %%r'",
            "  squeue -O JobID,Name:30,tres-alloc:60,Message:100"
        })
public final class Squeue implements Callable<Integer> {
    public static final List<Variable> VARIABLES = List.of(
            Variable.of("SLURM_CLUSTERS", "--clusters"),
            Variable.of("SQUEUE_ACCOUNT", "--account"),
            Variable.of("SQUEUE_ALL", "--all"),
            Variable.of("SQUEUE_ARRAY", "--array"),
            Variable.of("SQUEUE_FEDERATION", "--federation"),
            Variable.of("SQUEUE_FORMAT", "--format", "--Format", "--long", "--start", "--steps"),
            Variable.of("SQUEUE_FORMAT2", "--Format", "--format", "--long", "--start", "--steps"),
            Variable.of("SQUEUE_LICENSES", "--licenses"),
            Variable.of("SQUEUE_LOCAL", "--local"),
            Variable.of("SQUEUE_NAMES", "--name"),
            Variable.of("SQUEUE_PARTITION", "--partition"),
            Variable.of("SQUEUE_PRIORITY", "--priority"),
            Variable.of("SQUEUE_QOS", "--qos"),
            Variable.of("SQUEUE_SIBLING", "--sibling"),
            Variable.of("SQUEUE_SORT", "--sort"),
            Variable.of("SQUEUE_STATES", "--states"),
            Variable.of("SQUEUE_USERS", "--user", "--me"));

    private final Shell shell;

    @Spec
    private @Nullable CommandSpec command;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private QueueFilter filter;

    @Mixin
    private ListingOptions listing = new ListingOptions();

    @Option(
            names = {"-S", "--sort"},
            paramLabel = "LETTERS",
            description = "Order by these fields, such as P,-Q.")
    private @Nullable String sort;

    @Option(
            names = {"-l", "--long"},
            description = "Show time limits too.")
    private boolean longForm;

    @Option(names = "--start", description = "Show when and where waiting jobs are planned to start.")
    private boolean start;

    @Option(names = "--only-job-state", description = "Show ids and states alone.")
    private boolean onlyState;

    @Option(
            names = {"-r", "--array"},
            description = "A line for each task of an array.")
    private boolean unfold;

    @Option(
            names = {"-P", "--priority"},
            description = "A line for each partition of a waiting job, with its priority there.")
    private boolean byPartition;

    @Option(
            names = {"-s", "--steps"},
            arity = "0..1",
            preprocessor = OptionalValue.class,
            paramLabel = "STEPS",
            description = "Show the steps that run, or only these, such as 12.0.")
    private @Nullable String steps;

    @Option(names = "--noconvert", description = "Spell sizes in M.")
    private boolean noConvert;

    @Option(names = "--expand-patterns", description = "Fill in StdOut, StdErr and StdIn even for several tasks.")
    private boolean expandPatterns;

    @Mixin
    private JsonOptions json = new JsonOptions();

    /** No partition is hidden, and there is no federation. */
    @Option(
            names = {"-a", "--all", "--hide", "--local", "--federation", "--sibling"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Squeue(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
        this.filter = new QueueFilter(shell);
    }

    @Override
    public Integer call() throws InterruptedException {
        EnvironmentDefaults.apply(VARIABLES, requireNonNull(command), shell);
        ClusterSession session = cluster.open();
        Logins logins = new Logins(session);
        QueueLookups lookups = new QueueLookups(session);
        JobFields fields = new JobFields(
                new RequestFields(!noConvert, expandPatterns), logins, longestTaskList(), lookups::highestStepExitCode);
        Spelling spelling = Spelling.of(shell);
        return listing.run(shell, () -> {
            session.forgetLiveTimeout();
            return steps == null || (json.isWanted() && !form().isExact())
                    ? printJobs(session, logins, fields, lookups, spelling)
                    : printSteps(session, logins, StepLine.fields(fields.all(), logins), spelling);
        });
    }

    private int printJobs(
            ClusterSession session, Logins logins, JobFields fields, QueueLookups lookups, Spelling spelling) {
        PercentLayout<QueueLine> layout = layout(usualFormat(), fields.all());
        String keys = requireNonNullElse(sort, start ? "S" : "P,t,-p");
        Comparator<QueueLine> order = QueueOrder.of(keys, fields.all());
        JobQuery query = filter.ofJobs(session, logins, start ? List.of("PD") : List.of());
        boolean detail = json.isWanted()
                || QueueOrder.needsDetail(keys)
                || layout.fields().stream().anyMatch(fields::needsDetail);
        JobList list = session.jobs(LiveApi.JOBS, detail ? query.with(JobQuery.Flag.DETAIL) : query);
        if (list.jobs().isEmpty() && namesNoJob(session, query)) {
            return 1;
        }
        List<JobFacts> jobs =
                JobFacts.of(list, spelling).filter(filter.rest(session)).toList();
        if (json.isWanted()) {
            new JobJson(form(), logins).print(list, jobs, onlyState);
            return 0;
        }
        if (layout.fields().stream().anyMatch(fields::needsSteps)) {
            lookups.readStepExitCodes(jobs);
        }
        List<JobFacts> shown = jobs;
        if (unfold) {
            boolean needsPlan =
                    start || sort != null || layout.fields().stream().anyMatch(JobFields::needsPlan);
            shown = needsPlan
                    ? lookups.unfoldedWithPlans(jobs)
                    : jobs.stream().flatMap(JobFacts::unfolded).toList();
        }
        Stream<QueueLine> lines = byPartition
                ? lookups.byPartition(shown, query).filter(line -> filter.allowsPartition(line.partition()))
                : shown.stream().map(QueueLine::of);
        print(layout, lines.sorted(order).toList(), spelling.heading(list.now()));
        return 0;
    }

    private int printSteps(ClusterSession session, Logins logins, List<Field<StepLine>> fields, Spelling spelling) {
        PercentLayout<StepLine> layout = listing.asksForAllLetters()
                ? PercentLayout.ofLetters("%b|%i|%j|%l|%u|%A|%M|%N|%P|%S|%U|", fields)
                : layout("%.15i %.8j %.9P %.8u %.9M %N", fields);
        Comparator<StepLine> order = StepLine.order(requireNonNullElse(sort, "P,i"), fields);
        List<String> named = CommaList.nonEmpty(steps);
        JobQuery query = filter.common(session, logins);
        JobList list = RunningSteps.jobsWithSteps(session, shell, query);
        if (list.jobs().isEmpty() && namesNoJob(session, query)) {
            return 1;
        }
        Predicate<JobFacts> ownerIsWanted = filter.ofOthers(session);
        List<StepLine> lines = RunningSteps.linesOf(list, spelling, named)
                .filter(filter.onNodes().and(line -> ownerIsWanted.test(line.job())))
                .sorted(order)
                .toList();
        if (json.isWanted()) {
            new RunningSteps(list.now(), lines).print(form());
        } else {
            print(layout, lines, spelling.heading(list.now()));
        }
        return 0;
    }

    private SlurmJson form() {
        return json.form("squeue", shell);
    }

    /** For an empty answer. It complains of a node that does not exist, and of a single id that is no job's. */
    private boolean namesNoJob(ClusterSession session, JobQuery query) {
        filter.requireNodes(session);
        Set<String> ids = query.values(Filter.JOB);
        if (ids.size() != 1) {
            return false;
        }
        // A task that its array lacks is no mistake.
        String job = ids.iterator().next().split("_", 2)[0];
        boolean unknown = session.jobs(
                        LiveApi.JOBS, JobQuery.ALL.with(Filter.JOB, job).inAnyState())
                .jobs()
                .isEmpty();
        if (unknown) {
            shell.err().println("slurm_load_jobs error: Invalid job id specified");
        }
        return unknown;
    }

    private <R> PercentLayout<R> layout(String usual, List<Field<R>> fields) {
        PercentLayout<R> layout = listing.layout(usual, fields);
        layout.complain("squeue", shell.err());
        return layout;
    }

    private <R> void print(PercentLayout<R> layout, List<R> lines, String time) {
        if (listing.showsTime(longForm)) {
            shell.out().println(time);
        }
        if (listing.hasHeader()) {
            cluster.heading().ifPresent(shell.out()::println);
        }
        layout.print(lines, listing.hasHeader(), shell.out());
    }

    private String usualFormat() {
        if (start) {
            return "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
        } else if (longForm) {
            return "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
        }
        return onlyState ? "%.18i %.2t" : "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    }

    private int longestTaskList() {
        String given = shell.variable("SLURM_BITSTR_LEN").orElse("0");
        if (!given.matches("\\d{1,9}")) {
            throw new BadInputException("SLURM_BITSTR_LEN: \"" + given + "\" is not a number of characters");
        }
        return Integer.parseInt(given);
    }
}
