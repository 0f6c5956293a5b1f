package dev.fairlead.cli.accounting;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.SlurmIds;
import dev.fairlead.cli.queue.JobFacts;
import dev.fairlead.request.HostList;
import dev.fairlead.request.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of sacct's filters on what a job asked for and had. The operator applies some, and this the others. */
final class JobFilters {
    enum Flag {
        NOT_SET("SchedNotSet"),
        SUBMIT("SchedSubmit"),
        MAIN("SchedMain"),
        BACKFILL("SchedBackfill"),
        RECEIVED("StartReceived");

        private final String word;

        Flag(String word) {
            this.word = word;
        }

        @Override
        public String toString() {
            return word;
        }

        /** The quick pass stands for Slurm's main scheduler, and also starts what Slurm would at submission. */
        static List<Flag> of(JobFacts job) {
            return job.hasStarted()
                    ? List.of(job.detail().backfilled() ? BACKFILL : MAIN, RECEIVED)
                    : List.of(RECEIVED);
        }
    }

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9}[kKmM]?)(?:-(\\d{1,9}[kKmM]?))?");

    @Option(
            names = {"-A", "--accounts"},
            split = ",",
            paramLabel = "ACCOUNT",
            description = "Only in these accounts.")
    private List<String> accounts = new ArrayList<>();

    @Option(
            names = {"-x", "--associations"},
            split = ",",
            paramLabel = "ID",
            description = "Only those with one of these as their AssocID.")
    private List<Long> associations = new ArrayList<>();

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
            names = {"-N", "--nodelist"},
            paramLabel = "NODES",
            description = "Only what ran on these nodes, whoever's.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = {"-i", "--nnodes"},
            paramLabel = "MIN[-MAX]",
            description = "Only those that ran on so many nodes.")
    private @Nullable String nodeCount;

    @Option(
            names = {"-I", "--ncpus"},
            paramLabel = "MIN[-MAX]",
            description = "Only those that ran on so many CPUs.")
    private @Nullable String cpuCount;

    @Option(
            names = {"-k", "--timelimit-min"},
            paramLabel = "TIME",
            description = "Only those with this time limit, or with one from this to that of -K.")
    private @Nullable String shortest;

    @Option(
            names = {"-K", "--timelimit-max"},
            paramLabel = "TIME",
            description = "See -k.")
    private @Nullable String longest;

    @Option(
            names = {"-C", "--constraints"},
            split = ",",
            paramLabel = "TEXT",
            description = "Only those whose constraint has all of these.")
    private List<String> constraints = new ArrayList<>();

    @Option(
            names = {"-F", "--flags"},
            split = ",",
            paramLabel = "FLAG",
            description = "Only those with one of these flags, such as SchedBackfill.")
    private List<Flag> flags = new ArrayList<>();

    @Option(
            names = {"-R", "--reason"},
            split = ",",
            paramLabel = "REASON",
            description = "Only those with one of these reasons.")
    private List<String> reasons = new ArrayList<>();

    boolean namesNodes() {
        return !nodes.isEmpty();
    }

    JobQuery narrow(JobQuery query) {
        return query.with(Filter.ACCOUNT, CommaList.withLowerCase(accounts))
                .with(Filter.PARTITION, CommaList.withLowerCase(partitions))
                .with(Filter.QOS, CommaList.withLowerCase(qos))
                .with(Filter.NAME, CommaList.withLowerCase(names))
                .with(Filter.NODE, nodes);
    }

    /** What the query leaves to be checked. Bad values are refused here, whether or not there are jobs. */
    Predicate<JobFacts> ofJobs() {
        Predicate<JobFacts> named = job -> constraints.stream()
                        .allMatch(requireNonNullElse(job.option("constraint"), "")::contains)
                && (associations.isEmpty() || associations.contains(SlurmIds.association(job.row())))
                && (flags.isEmpty() || Flag.of(job).stream().anyMatch(flags::contains))
                && (reasons.isEmpty() || reasons.stream().anyMatch(job.row().reason()::equalsIgnoreCase));
        return named.and(ranOn("--nnodes", nodeCount, JobRow::nodes))
                .and(ranOn("--ncpus", cpuCount, JobRow::cpus))
                .and(withinTimeLimits());
    }

    /** A step on other nodes than those named is left out. */
    Predicate<HistoryLine> ofSteps() {
        Set<String> named =
                nodes.stream().flatMap(list -> HostList.expand(list).stream()).collect(toSet());
        return step ->
                named.isEmpty() || HostList.expand(step.nodeList()).stream().anyMatch(named::contains);
    }

    private Predicate<JobFacts> withinTimeLimits() {
        if (shortest == null) {
            return _ -> true;
        }
        long least = TimeLimit.parse(shortest).seconds();
        long most = longest == null ? least : TimeLimit.parse(longest).seconds();
        return job -> {
            long limit = requireNonNullElse(job.row().timeLimit(), TimeLimit.UNLIMITED.seconds());
            return limit >= least && limit <= most;
        };
    }

    private static Predicate<JobFacts> ranOn(String option, @Nullable String range, ToIntFunction<JobRow> size) {
        if (range == null) {
            return _ -> true;
        }
        Matcher form = RANGE.matcher(range);
        if (!form.matches()) {
            throw new BadInputException(option + ": \"" + range + "\" is not a number or a range, such as 4 or 2-8");
        }
        long least = count(form.group(1));
        long most = form.group(2) == null ? least : count(form.group(2));
        return job -> job.hasStarted() && size.applyAsInt(job.row()) >= least && size.applyAsInt(job.row()) <= most;
    }

    private static long count(String text) {
        int powerOf1024 = "km".indexOf(Character.toLowerCase(text.charAt(text.length() - 1))) + 1;
        return Long.parseLong(text.replaceAll("\\D", "")) << (10 * powerOf1024);
    }
}
