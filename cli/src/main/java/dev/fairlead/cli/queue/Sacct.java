package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.When;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.RuledLayout;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.Tres;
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
            "  sacct -aX -S now-7days -P --delimiter=, > week.csv"
        })
public final class Sacct implements Callable<Integer> {

    /** A job, or the step that stands for its script. */
    private record Entry(JobFacts job, boolean batch) {
        JobRow row() {
            return job.row();
        }

        @Nullable
        Object ofJob(@Nullable Object value) {
            return batch ? null : value;
        }

        int cpus() {
            return batch ? job.detail().shares().getFirst().cpus() : row().cpus();
        }
    }

    private static final List<Field<Entry>> FIELDS = Stream.concat(
                    Stream.<Field<Entry>>of(
                            Field.of("JobID", -12, it -> it.row().label() + (it.batch ? ".batch" : "")),
                            Field.of("JobIDRaw", -12, it -> it.row().rawId() + (it.batch ? ".batch" : "")),
                            Field.of(
                                    "JobName",
                                    10,
                                    it -> it.batch ? "batch" : it.row().name()),
                            Field.of("User", 9, it -> it.ofJob(it.row().owner())),
                            Field.of("Partition", 10, it -> it.ofJob(it.row().partition())),
                            Field.of("Account", 10, it -> it.row().account()),
                            Field.of("QOS", 10, it -> it.ofJob(it.row().qos())),
                            Field.of("Cluster", 10, _ -> "fairlead"),
                            Field.of(
                                    "State",
                                    10,
                                    it -> it.row().state()
                                            + (it.batch || it.job.detail().cancelledBy() == null
                                                    ? ""
                                                    : " by " + it.job.detail().cancelledBy())),
                            Field.of("Reason", 22, it -> it.ofJob(it.row().reason())),
                            Field.of("ExitCode", 8, it -> it.job.exitCode()),
                            Field.of("DerivedExitCode", 15, it -> it.job.exitCode()),
                            Field.of(
                                    "Submit",
                                    19,
                                    it -> it.job.spelling().time(it.row().submit(), "")),
                            Field.of(
                                    "Eligible",
                                    19,
                                    it -> it.job.spelling().time(it.job.detail().eligible(), "Unknown")),
                            Field.of(
                                    "Start",
                                    19,
                                    it -> it.job
                                            .spelling()
                                            .time(
                                                    it.job.hasStarted()
                                                            ? it.row().start()
                                                            : null,
                                                    it.row().state().hasEnded() ? "None" : "Unknown")),
                            Field.of(
                                    "End",
                                    19,
                                    it -> it.job.spelling().time(it.row().end(), "Unknown")),
                            Field.of("Elapsed", 10, it -> Spelling.span(it.job.elapsed(), "")),
                            Field.of("ElapsedRaw", 10, it -> it.job.elapsed()),
                            Field.of(
                                    "Timelimit",
                                    10,
                                    it -> it.ofJob(Spelling.span(it.row().timeLimit(), "UNLIMITED"))),
                            Field.of(
                                    "TimelimitRaw",
                                    12,
                                    it -> it.ofJob(
                                            it.row().timeLimit() == null
                                                    ? "UNLIMITED"
                                                    : Math.ceilDiv(it.row().timeLimit(), 60))),
                            Field.of("CPUTime", 10, it -> Spelling.span(it.job.elapsed() * it.cpus(), "")),
                            Field.of("CPUTimeRAW", 10, it -> it.job.elapsed() * it.cpus()),
                            Field.of(
                                    "NodeList",
                                    15,
                                    it -> it.batch
                                            ? it.job.firstNode()
                                            : requireNonNullElse(it.row().nodeList(), "None assigned")),
                            Field.of("NNodes", 8, it -> it.batch ? 1 : it.row().nodes()),
                            Field.of(
                                    "AllocNodes",
                                    10,
                                    it -> it.batch
                                            ? 1
                                            : it.job.detail().shares().size()),
                            Field.of("AllocCPUS", 10, Entry::cpus),
                            Field.of("NCPUS", 10, Entry::cpus),
                            Field.of("NTasks", 8, it -> it.batch ? "1" : ""),
                            Field.of(
                                    "ReqCPUS",
                                    8,
                                    it -> Math.ceilDiv(
                                            Math.round(
                                                    it.job.detail().requested().getOrDefault(Tres.CPU, 0.0) * 1000),
                                            1000)),
                            Field.of(
                                    "ReqNodes",
                                    8,
                                    it -> it.job
                                            .detail()
                                            .requested()
                                            .getOrDefault(Tres.NODE, 0.0)
                                            .longValue()),
                            Field.of(
                                    "ReqMem",
                                    10,
                                    it -> it.ofJob(
                                            Spelling.memory((double) it.row().memoryMiB()))),
                            Field.of(
                                    "ReqTRES",
                                    10,
                                    it -> it.ofJob(
                                            Spelling.sortedTres(it.job.detail().requested()))),
                            Field.of(
                                    "AllocTRES",
                                    10,
                                    it -> it.ofJob(
                                            Spelling.sortedTres(it.job.detail().allocated()))),
                            Field.of("Priority", 10, it -> it.ofJob(it.row().priority())),
                            Field.of(
                                    "Restarts",
                                    8,
                                    it -> it.ofJob(it.job.detail().restarts())),
                            Field.of("Comment", 14, it -> it.ofJob(it.job.option("comment"))),
                            Field.of("Constraints", 19, it -> it.ofJob(it.job.option("constraint"))),
                            Field.of("Reservation", 20, it -> it.ofJob(it.job.option("reservation"))),
                            Field.of("WorkDir", 20, it -> it.ofJob(it.job.option("chdir"))),
                            Field.of("Namespace", 12, it -> it.row().namespace()),
                            Field.of("Workload", 20, it -> it.row().workload()),
                            Field.of(
                                    "Message",
                                    -60,
                                    it -> it.ofJob(it.job.detail().message())),
                            // What processes consume is not measured. Clients ask for these all the same.
                            Field.of("TotalCPU", 10, _ -> "00:00:00")),
                    Stream.of(
                                    "MaxRSS",
                                    "MaxVMSize",
                                    "AveRSS",
                                    "AveCPU",
                                    "UserCPU",
                                    "SystemCPU",
                                    "MaxDiskRead",
                                    "MaxDiskWrite",
                                    "ConsumedEnergy",
                                    "UID",
                                    "GID",
                                    "Group",
                                    "WCKey")
                            .map(name -> Field.<Entry>of(name, 10, _ -> null)))
            .toList();

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private RuledLayout layout = new RuledLayout();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "IDS",
            description = "These jobs, whoever's and whenever.")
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
            description = "No line for each job's script.")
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
            names = {"-L", "--allclusters", "--noconvert", "--local"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Sacct(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        if (listFields) {
            FIELDS.stream().map(Field::name).sorted().forEach(shell.out()::println);
            return 0;
        }
        List<Field<Entry>> fields = RuledLayout.choose(format(), FIELDS);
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
                        .flatMap(this::entries)
                        .toList(),
                shell.out());
        return 0;
    }

    private Stream<Entry> entries(JobFacts job) {
        boolean hasScript = !jobsOnly && job.hasStarted() && job.option("batch") != null;
        return hasScript ? Stream.of(new Entry(job, false), new Entry(job, true)) : Stream.of(new Entry(job, false));
    }

    private String format() {
        if (!formats.isEmpty()) {
            return String.join(",", formats);
        }
        return brief
                ? "JobID,State,ExitCode"
                : longForm
                        ? "JobID,JobIDRaw,JobName,User,Partition,Start,Elapsed,AllocCPUS,State,ExitCode,ReqMem,ReqTRES%40,AllocTRES%40"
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
        return JobFacts.inStates(duplicates ? query.with(JobQuery.Flag.DUPLICATES) : query, states);
    }
}
