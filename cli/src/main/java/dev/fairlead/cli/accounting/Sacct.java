package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.When;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sacct",
        description =
                "Shows jobs from history, and those that the cluster still holds. By default: yours, since midnight.",
        footer = {
            "  sacct -j 42 -o JobID,State,ExitCode,Elapsed,AllocTRES%%60",
            "  sacct -j 42 -o JobID,JobName,TotalCPU,MaxRSS,TRESUsageInTot%%60",
            "  sacct -aX -S now-7days -P --delimiter=, > week.csv"
        })
public final class Sacct implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Mixin
    private SizeUnits units = new SizeUnits();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "IDS",
            description = "These jobs, whoever's and whenever. JOB.STEP is just that step.")
    private List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-a", "--allusers"},
            description = "Everyone's jobs.")
    private boolean everyone;

    @Option(
            names = {"-u", "--user", "--uid"},
            split = ",",
            paramLabel = "USER",
            description = "Those of these users.")
    private List<String> users = new ArrayList<>();

    @Option(
            names = {"-A", "--accounts"},
            split = ",",
            paramLabel = "ACCOUNT",
            description = "Only in these accounts.")
    private List<String> accounts = new ArrayList<>();

    @Option(
            names = {"-r", "--partition"},
            split = ",",
            paramLabel = "NAME",
            description = "Only in these partitions.")
    private List<String> partitions = new ArrayList<>();

    @Option(
            names = {"-q", "--qos"},
            split = ",",
            paramLabel = "QOS",
            description = "Only under these QOS.")
    private List<String> qos = new ArrayList<>();

    @Option(names = "--name", split = ",", paramLabel = "NAME", description = "Only those of these names.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-s", "--state"},
            split = ",",
            paramLabel = "STATE",
            description = "Only in these states.")
    private List<String> states = new ArrayList<>();

    @Option(
            names = {"-N", "--nodelist"},
            paramLabel = "NODES",
            description = "Only on these nodes.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = {"-S", "--starttime"},
            paramLabel = "TIME",
            description = "Not those that had ended before, such as 2030-01-31 or now-2days.")
    private @Nullable String since;

    @Option(
            names = {"-E", "--endtime"},
            paramLabel = "TIME",
            description = "Not those that were submitted after.")
    private @Nullable String until;

    @Option(
            names = {"-X", "--allocations"},
            description = "No lines for steps.")
    private boolean jobsOnly;

    @Option(
            names = {"-D", "--duplicates"},
            description = "Every attempt, and not only the latest.")
    private boolean duplicates;

    @Option(names = "--array", description = "A line for each task of an array.")
    private boolean unfold;

    @Option(
            names = {"-o", "--format", "--fields"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[%%[-]WIDTH], joined by commas.")
    private List<String> formats = new ArrayList<>();

    @Option(
            names = {"-b", "--brief"},
            description = "Only id, state and exit code.")
    private boolean brief;

    @Option(
            names = {"-l", "--long"},
            description = "More fields.")
    private boolean longForm;

    @Option(
            names = {"-e", "--helpformat"},
            description = "List the fields.")
    private boolean listFields;

    @Option(
            names = {"-L", "--allclusters", "--local"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sacct(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        List<Field<Line>> all = SacctFields.in(units);
        if (listFields) {
            all.stream().map(Field::name).sorted().forEach(shell.out()::println);
            return 0;
        }
        List<Field<Line>> fields = RuledLayout.choose(format(), all);
        List<StepSelection> wanted = StepSelection.parse(jobs);
        ClusterSession session = cluster.open();
        JobList list = session.jobs(LiveApi.HISTORY, query(session));
        if (layout.wantsJson()) {
            Documents.printJson(list, shell.out());
            return 0;
        }
        Spelling spelling = new Spelling(shell.clock().getZone());
        boolean named = !jobs.isEmpty() || !names.isEmpty() || !states.isEmpty();
        layout.print(
                fields,
                list.jobs().stream()
                        .map(row -> new JobFacts(row, list.now(), spelling))
                        // As in Slurm, a listing by time leaves out what is not yet eligible.
                        .filter(job -> named || !job.awaitsEligibility())
                        .flatMap(job -> unfold ? job.unfolded() : Stream.of(job))
                        .flatMap(job -> lines(job, wanted))
                        .toList(),
                shell.out());
        return 0;
    }

    private Stream<Line> lines(JobFacts job, List<StepSelection> wanted) {
        if (jobsOnly) {
            return Stream.of(Line.of(job));
        }
        boolean namesSteps = wanted.stream().anyMatch(each -> each.step() != null);
        return Stream.concat(Stream.of(Line.of(job)), Line.stepsOf(job))
                .filter(line -> !namesSteps || wanted.stream().anyMatch(each -> each.includes(line)));
    }

    private String format() {
        if (!formats.isEmpty()) {
            return String.join(",", formats);
        }
        return brief
                ? "JobID,State,ExitCode"
                : longForm
                        ? "JobID,JobIDRaw,JobName,User,Partition,Start,Elapsed,AllocCPUS,State,ExitCode,ReqMem,ReqTRES%40,AllocTRES%40,TotalCPU,MaxRSS,TRESUsageInTot%64"
                        : shell.variable("SACCT_FORMAT")
                                .orElse("JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode");
    }

    private JobQuery query(ClusterSession session) {
        ZonedDateTime now = ZonedDateTime.now(shell.clock());
        JobQuery query = JobQuery.ALL
                .with(Filter.JOB, JobFacts.ids(jobs))
                .with(Filter.USER, everyone || !jobs.isEmpty() || !users.isEmpty() ? users : List.of(session.me()))
                .with(Filter.ACCOUNT, accounts)
                .with(Filter.PARTITION, partitions)
                .with(Filter.QOS, qos)
                .with(Filter.NAME, names)
                .with(Filter.NODE, nodes)
                .between(
                        since == null && !jobs.isEmpty()
                                ? null
                                : Long.valueOf(When.past(requireNonNullElse(since, "today"), now)),
                        until == null || until.equalsIgnoreCase("now") ? null : Long.valueOf(When.past(until, now)));
        query = jobsOnly ? query : query.with(JobQuery.Flag.STEPS);
        return JobFacts.inStates(duplicates ? query.with(JobQuery.Flag.DUPLICATES) : query, states);
    }
}
