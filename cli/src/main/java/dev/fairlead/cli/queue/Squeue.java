package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.cli.print.Documents;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.PercentLayout;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.session.ClusterOptions;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "squeue",
        description = "Shows the jobs that wait and run.",
        footer = {
            "  squeue --me --start",
            "  squeue -t PD -o '%%.10i %%.20j %%.10Q %%r'",
            "  squeue -O JobID,Name:30,tres-alloc:60,Message:100"
        })
public final class Squeue implements Callable<Integer> {
    private static final List<Field<JobFacts>> FIELDS = List.of(
            Field.of('i', "JobArrayID", "JOBID", job -> job.row().label()),
            Field.of('A', "JobID", "JOBID", job -> job.row().rawId()),
            Field.of('F', "ArrayJobID", "ARRAY_JOB_ID", job -> job.row().id()),
            Field.of(
                    'K',
                    "ArrayTaskID",
                    "ARRAY_TASK_ID",
                    job -> requireNonNullElse(job.row().tasks(), "N/A")),
            Field.of('j', "Name", "NAME", job -> job.row().name()),
            Field.of('u', "UserName", "USER", job -> job.row().owner()),
            Field.of('a', "Account", "ACCOUNT", job -> job.row().account()),
            Field.of('P', "Partition", "PARTITION", job -> job.row().partition()),
            Field.of('q', "QOS", "QOS", job -> job.row().qos()),
            Field.of('T', "State", "STATE", job -> job.row().state()),
            Field.of('t', "StateCompact", "ST", job -> job.row().state().code()),
            Field.of('r', "Reason", "REASON", job -> job.row().reason()),
            Field.of('R', "ReasonList", "NODELIST(REASON)", Squeue::nodesOrReason),
            Field.of('N', "NodeList", "NODELIST", job -> job.row().nodeList()),
            Field.of(
                    'Y',
                    "SchedNodes",
                    "SCHEDNODES",
                    job -> Spelling.orNull(job.row().plannedNodes())),
            Field.of('B', "BatchHost", "EXEC_HOST", job -> requireNonNullElse(job.firstNode(), "n/a")),
            Field.of('D', "NumNodes", "NODES", job -> job.row().nodes()),
            Field.of('C', "NumCPUs", "CPUS", job -> job.row().cpus()),
            Field.of('Q', "PriorityLong", "PRIORITY", job -> job.row().priority()),
            Field.of(
                    'p',
                    "Priority",
                    "PRIORITY",
                    job -> String.format(Locale.ROOT, "%.14f", job.row().priority() / 4294967295.0)),
            Field.of('M', "TimeUsed", "TIME", job -> Spelling.shortSpan(job.elapsed(), "")),
            Field.of(
                    'l',
                    "TimeLimit",
                    "TIME_LIMIT",
                    job -> Spelling.shortSpan(job.row().timeLimit(), "UNLIMITED")),
            Field.of(
                    'L',
                    "TimeLeft",
                    "TIME_LEFT",
                    job -> job.row().timeLimit() == null
                            ? "UNLIMITED"
                            : Spelling.shortSpan(job.row().timeLimit() - job.elapsed(), "")),
            Field.of(
                    'V',
                    "SubmitTime",
                    "SUBMIT_TIME",
                    job -> job.spelling().time(job.row().submit(), "")),
            Field.of(
                    'S',
                    "StartTime",
                    "START_TIME",
                    job -> job.spelling().time(job.row().start(), "N/A")),
            Field.of('e', "EndTime", "END_TIME", job -> job.spelling().time(job.end(), "N/A")),
            Field.of(' ', "Namespace", "NAMESPACE", job -> job.row().namespace()),
            Field.of(
                    ' ',
                    "Workload",
                    "WORKLOAD",
                    job -> Spelling.orNull(job.row().workload())),
            Field.of(' ', "Object", "OBJECT", job -> job.row().object()));

    /** These need each row's detail, which is asked for only then. */
    private static final List<Field<JobFacts>> DETAILED = List.of(
            Field.of('b', "tres-per-node", "TRES_PER_NODE", job -> requireNonNullElse(job.tresPerNode(), "N/A")),
            Field.of(' ', "Gres", "GRES", job -> requireNonNullElse(job.tresPerNode(), "N/A")),
            Field.of(
                    ' ',
                    "tres-alloc",
                    "TRES_ALLOC",
                    job -> Spelling.tres(
                            job.detail().allocated().isEmpty()
                                    ? job.detail().requested()
                                    : job.detail().allocated())),
            Field.of('m', "MinMemory", "MIN_MEMORY", JobFacts::leastMemory),
            Field.of('c', "MinCpus", "MIN_CPUS", job -> requireNonNullElse(job.option("cpus-per-task"), "1")),
            Field.of(
                    ' ', "cpus-per-task", "CPUS_PER_TASK", job -> requireNonNullElse(job.option("cpus-per-task"), "1")),
            Field.of(' ', "NumTasks", "TASKS", job -> job.detail().taskCount()),
            Field.of('E', "Dependency", "DEPENDENCY", job -> Spelling.orNull(job.option("dependency"))),
            Field.of('f', "Feature", "FEATURES", job -> Spelling.orNull(job.option("constraint"))),
            Field.of('k', "Comment", "COMMENT", job -> Spelling.orNull(job.option("comment"))),
            Field.of('n', "ReqNodes", "REQ_NODES", job -> job.option("nodelist")),
            Field.of('x', "ExcNodes", "EXC_NODES", job -> job.option("exclude")),
            Field.of('v', "Reservation", "RESERVATION", job -> Spelling.orNull(job.option("reservation"))),
            Field.of('y', "Nice", "NICE", job -> requireNonNullElse(job.option("nice"), "0")),
            Field.of('Z', "WorkDir", "WORK_DIR", job -> Spelling.orNull(job.option("chdir"))),
            Field.of('o', "Command", "COMMAND", _ -> "(hidden)"),
            Field.of(' ', "StdOut", "STDOUT", job -> job.file("output")),
            Field.of(' ', "StdErr", "STDERR", job -> job.file(job.option("error") == null ? "output" : "error")),
            Field.of(' ', "RestartCnt", "RESTART_COUNT", job -> job.detail().restarts()),
            Field.of(' ', "Message", "MESSAGE", job -> job.detail().message()));

    private final Shell shell;

    @Mixin
    private ClusterOptions cluster;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "IDS",
            description = "Only these jobs, such as 12,14_3.")
    private List<String> jobs = new ArrayList<>();

    @Option(
            names = {"-u", "--user"},
            split = ",",
            paramLabel = "USER",
            description = "Only those of these users.")
    private List<String> users = new ArrayList<>();

    @Option(names = "--me", description = "Only yours.")
    private boolean me;

    @Option(
            names = {"-A", "--account"},
            split = ",",
            paramLabel = "ACCOUNT",
            description = "Only in these accounts.")
    private List<String> accounts = new ArrayList<>();

    @Option(
            names = {"-p", "--partition"},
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

    @Option(
            names = {"-n", "--name"},
            split = ",",
            paramLabel = "NAME",
            description = "Only those of these names.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-t", "--states"},
            split = ",",
            paramLabel = "STATE",
            description = "Only in these states, such as PD,R; or all.")
    private List<String> states = new ArrayList<>();

    @Option(
            names = {"-w", "--nodelist"},
            paramLabel = "NODES",
            description = "Only on these nodes.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = {"-R", "--reservation"},
            paramLabel = "NAME",
            description = "Only in this reservation.")
    private List<String> reservations = new ArrayList<>();

    @Option(
            names = {"-o", "--format"},
            paramLabel = "FORMAT",
            description = "Fields as %%[[.]WIDTH]LETTER, with Slurm's letters.")
    private @Nullable String format;

    @Option(
            names = {"-O", "--Format"},
            paramLabel = "FIELDS",
            description = "Fields as NAME[:[.]WIDTH], joined by commas.")
    private @Nullable String namedFormat;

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

    @Option(
            names = {"-r", "--array"},
            description = "A line for each task of an array.")
    private boolean unfold;

    @Option(
            names = {"-s", "--steps"},
            description = "Show the scripts that run. srun's steps are not recorded.")
    private boolean steps;

    @Option(
            names = {"-h", "--noheader"},
            description = "Leave out the header.")
    private boolean noHeader;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(
            names = {"-a", "--all", "--only-job-state", "--local", "--noconvert"},
            hidden = true)
    @SuppressWarnings("UnusedVariable")
    private boolean withoutEffect;

    Squeue(Shell shell) {
        this.shell = shell;
        this.cluster = new ClusterOptions(shell);
    }

    @Override
    public Integer call() {
        PercentLayout<JobFacts> layout = layout();
        ClusterSession session = cluster.open();
        JobQuery query = query(session);
        JobList list = session.jobs(
                LiveApi.JOBS,
                json || steps || layout.fields().stream().anyMatch(DETAILED::contains)
                        ? query.with(JobQuery.Flag.DETAIL)
                        : query);
        Set<String> ids = query.values(Filter.JOB);
        if (list.jobs().isEmpty()
                && ids.size() == 1
                && session.jobs(LiveApi.JOBS, JobQuery.ALL.with(Filter.JOB, ids).inAnyState())
                        .jobs()
                        .isEmpty()) {
            shell.err().println("slurm_load_jobs error: Invalid job id specified");
            return 1;
        }
        if (json) {
            Documents.printJson(list, shell.out());
            return 0;
        }
        Spelling spelling = new Spelling(shell.clock().getZone());
        if (longForm && !noHeader) {
            shell.out().println(spelling.heading(list.now()));
        }
        List<JobFacts> rows = list.jobs().stream()
                .map(row -> new JobFacts(row, list.now(), spelling))
                .flatMap(job -> unfold ? job.unfolded() : Stream.of(job))
                .filter(job -> !steps || (job.hasStarted() && job.option("batch") != null))
                .sorted(order())
                .toList();
        layout.print(rows, !noHeader, shell.out());
        return 0;
    }

    private JobQuery query(ClusterSession session) {
        JobQuery query = JobQuery.ALL
                .with(Filter.JOB, JobFacts.ids(jobs))
                .with(Filter.USER, users)
                .with(Filter.USER, me ? List.of(session.me()) : List.of())
                .with(Filter.ACCOUNT, accounts)
                .with(Filter.PARTITION, partitions)
                .with(Filter.QOS, qos)
                .with(Filter.NAME, names)
                .with(Filter.NODE, nodes)
                .with(Filter.RESERVATION, reservations);
        return JobFacts.inStates(query, start && states.isEmpty() ? List.of("PD") : states);
    }

    private PercentLayout<JobFacts> layout() {
        List<Field<JobFacts>> fields =
                Stream.concat(FIELDS.stream(), DETAILED.stream()).toList();
        if (steps) {
            List<Field<JobFacts>> own = List.of(
                    Field.of('i', "StepID", "STEPID", job -> job.row().label() + ".batch"),
                    Field.of('j', "Name", "NAME", _ -> "batch"),
                    Field.of('N', "NodeList", "NODELIST", JobFacts::firstNode));
            return PercentLayout.ofLetters(
                    requireNonNullElse(format, "%.15i %.8j %.9P %.8u %.9M %N"),
                    Stream.concat(own.stream(), fields.stream()).toList());
        }
        if (namedFormat != null) {
            return PercentLayout.ofNames(namedFormat, fields);
        }
        String usual = start
                ? "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R"
                : longForm
                        ? "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R"
                        : shell.variable("SQUEUE_FORMAT").orElse("%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R");
        return PercentLayout.ofLetters(requireNonNullElse(format, usual), fields);
    }

    private Comparator<JobFacts> order() {
        Comparator<JobFacts> order = (_, _) -> 0;
        for (String key :
                requireNonNullElse(sort, steps ? "i" : start ? "S" : "P,t,-p").split(",", -1)) {
            char letter = key.isEmpty() ? ' ' : key.charAt(key.length() - 1);
            Comparator<JobFacts> next = switch (letter) {
                case 'i', 'A', 'F' -> Comparator.comparingLong(job -> job.row().id());
                case 'p', 'Q' -> Comparator.comparingLong(job -> job.row().priority());
                case 'S' ->
                    Comparator.comparingLong(job -> requireNonNullElse(job.row().start(), Long.MAX_VALUE));
                case 'e', 'L' -> Comparator.comparingLong(job -> requireNonNullElse(job.end(), Long.MAX_VALUE));
                case 'l' ->
                    Comparator.comparingLong(job -> requireNonNullElse(job.row().timeLimit(), Long.MAX_VALUE));
                case 'M' -> Comparator.comparingLong(JobFacts::elapsed);
                case 'D' -> Comparator.comparingInt(job -> job.row().nodes());
                case 'C' -> Comparator.comparingInt(job -> job.row().cpus());
                case 'P' -> Comparator.comparing(job -> job.row().partition());
                case 't' -> Comparator.comparing(job -> job.row().state().code());
                default -> Comparator.comparing(Field.lettered(letter, FIELDS)::of);
            };
            order = order.thenComparing(key.startsWith("-") ? next.reversed() : next);
        }
        return order;
    }

    private static String nodesOrReason(JobFacts job) {
        JobRow row = job.row();
        boolean explained = row.state() == SlurmState.PENDING
                || row.state() == SlurmState.FAILED
                || row.state() == SlurmState.TIMEOUT;
        return explained ? "(" + row.reason() + ")" : requireNonNullElse(row.nodeList(), "");
    }
}
