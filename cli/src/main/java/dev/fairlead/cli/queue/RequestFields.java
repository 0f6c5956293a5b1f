package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Reason;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of squeue that show what a job asks for. They need its detail.
 *
 * @param converts whether MiB may be spelled in a larger unit
 * @param expandsPatterns whether the names of files are filled in even for several tasks
 */
record RequestFields(boolean converts, boolean expandsPatterns) {
    private static final String NULL = "(null)";
    private static final String NONE = "N/A";

    List<Field<QueueLine>> all() {
        return List.of(
                of('b', "tres-per-node", "TRES_PER_NODE", RequestFields::perNode),
                of(' ', "Gres", "TRES_PER_NODE", RequestFields::perNode),
                of('m', "MinMemory", "MIN_MEMORY", it -> size(it.leastMemory())),
                of('c', "MinCpus", "MIN_CPUS", RequestFields::leastCpus),
                option(' ', "cpus-per-task", "CPUS_PER_TASK", "cpus-per-task", "1"),
                of('E', "Dependency", "DEPENDENCY", RequestFields::dependency),
                option('f', "Feature", "FEATURES", "constraint", NULL),
                option('k', "Comment", "COMMENT", "comment", NULL),
                option('n', "ReqNodes", "REQ_NODES", "nodelist", ""),
                option('x', "ExcNodes", "EXC_NODES", "exclude", ""),
                option('v', "Reservation", "RESERVATION", "reservation", NULL),
                option('y', "Nice", "NICE", "nice", "0"),
                option('Z', "WorkDir", "WORK_DIR", "chdir", NULL),
                of(' ', "StdOut", "STDOUT", it -> file(it, "output", NULL)),
                of(' ', "StdErr", "STDERR", it -> file(it, it.files().errorOption(), NULL)),
                of(' ', "StdIn", "STDIN", it -> file(it, "input", "/dev/null")),
                option('W', "Licenses", "LICENSES", "licenses", NULL),
                option(' ', "Prefer", "PREFER", "prefer", NULL),
                option(' ', "NTPerNode", "NTASKS_PER_NODE", "ntasks-per-node", "0"),
                of('d', "MinTmpDisk", "MIN_TMP_DISK", it -> size(scratchMiB(it))),
                of('h', "OverSubscribe", "OVER_SUBSCRIBE", RequestFields::sharing),
                of(' ', "BatchFlag", "BATCH_FLAG", it -> it.option("batch") == null ? 0 : 1),
                of(' ', "Requeue", "REQUEUE", it -> it.option("no-requeue") == null ? 1 : 0),
                of(' ', "Deadline", "DEADLINE", it -> it.spelling().time(it.deadline(), NONE)),
                of(' ', "MinTime", "TIME_MIN", RequestFields::leastTime),
                of(' ', "ReqSwitch", "REQ_SWITCH", it -> Switches.of(it).count()),
                of(' ', "Wait4Switch", "WAIT4SWITCH", RequestFields::switchWait),
                of(' ', "MaxNodes", "MAX_NODES", RequestFields::mostNodes),
                forGpus("cpus-per-tres", "CPUS_PER_TRES", "cpus-per-gpu"),
                forGpus("mem-per-tres", "MEM_PER_TRES", "mem-per-gpu"),
                forGpus("tres-per-job", "TRES_PER_JOB", "gpus"),
                of(' ', "tres-bind", "TRES_BIND", RequestFields::binding),
                of(' ', "tres-per-task", "TRES_PER_TASK", RequestFields::perTask));
    }

    static double scratchMiB(JobFacts job) {
        return Math.ceil(
                new Quantity(job.option("tmp", "0")).getNumericalAmount().doubleValue() / (1 << 20));
    }

    private static Field<QueueLine> of(
            char letter, String name, String header, Function<JobFacts, @Nullable Object> value) {
        return Field.of(letter, name, header, line -> value.apply(line.job()));
    }

    private static Field<QueueLine> option(char letter, String name, String header, String option, String unset) {
        return of(letter, name, header, it -> {
            String value = it.option(option, "");
            return value.isEmpty() ? unset : value;
        });
    }

    private static Field<QueueLine> forGpus(String name, String header, String option) {
        return of(' ', name, header, it -> {
            String value = it.option(option);
            return value == null ? NONE : "gres/gpu:" + value.replace(",", ",gres/gpu:");
        });
    }

    private String size(double mib) {
        return mib == 0 ? "0" : converts ? Spelling.memory(mib) : (long) mib + "M";
    }

    /** Several tasks have no one file, so their line has the pattern. */
    private String file(JobFacts job, String option, String unset) {
        boolean expands = expandsPatterns || !job.row().label().endsWith("]");
        return requireNonNullElse(
                expands ? job.files().expanded(option) : job.files().pattern(option), unset);
    }

    /** Such as {@code gres/gpu:a100:4}. */
    private static String perNode(JobFacts job) {
        Stream<String> gpus = Stream.ofNullable(job.option("gpus-per-node")).map(count -> "gpu:" + count);
        String all = Stream.concat(CommaList.of(job.option("gres")).stream(), gpus)
                .map(each -> "gres/" + each)
                .collect(joining(","));
        return all.isEmpty() ? NONE : all;
    }

    private static String perTask(JobFacts job) {
        Stream<String> cpus = Stream.ofNullable(job.option("cpus-per-task")).map(count -> "cpu=" + count);
        Stream<String> gpus = CommaList.of(job.option("gpus-per-task")).stream()
                .map(each -> ("gres/gpu:" + each).replaceFirst(":(\\d+)$", "=$1"));
        String all = Stream.concat(cpus, gpus).collect(joining(","));
        return all.isEmpty() ? NONE : all;
    }

    private static String binding(JobFacts job) {
        String gpus = job.option("gpus-per-task");
        return gpus == null ? NONE : "gres/gpu:per_task:" + gpus.substring(gpus.lastIndexOf(':') + 1);
    }

    private static long leastCpus(JobFacts job) {
        return Math.max(
                Long.parseLong(job.option("mincpus", "1")),
                Long.parseLong(job.option("cpus-per-task", "1")) * Long.parseLong(job.option("ntasks-per-node", "1")));
    }

    private static String leastTime(JobFacts job) {
        String time = job.option("time-min");
        return Spelling.shortSpan(time == null ? 0 : TimeLimit.parse(time).seconds(), "");
    }

    private static String switchWait(JobFacts job) {
        return Spelling.shortSpan(Switches.of(job).waitSeconds(), "");
    }

    private static String mostNodes(JobFacts job) {
        String range = job.option("nodes", "");
        return job.waits() && range.contains("-")
                ? range.substring(range.indexOf('-') + 1)
                : Integer.toString(job.row().nodes());
    }

    private static String sharing(JobFacts job) {
        String exclusive = job.option("exclusive");
        return exclusive == null ? "OK" : exclusive.equals("user") ? "USER" : "NO";
    }

    /** Which terms have been met is not known here, so a dependency of several is shown as it was written. */
    private static String dependency(JobFacts job) {
        String terms = job.option("dependency");
        Reason reason = new Reason(job.row().reason());
        String mark = reason.equals(Reason.DEPENDENCY)
                ? "(unfulfilled)"
                : reason.equals(Reason.DEPENDENCY_NEVER_SATISFIED) ? "(failed)" : "";
        boolean met = job.hasStarted() || (mark.isEmpty() && job.detail().eligible() != null);
        if (terms == null || met) {
            return NULL;
        }
        return terms.matches("\\w+(:[^:,?]+)?") ? terms + mark : terms;
    }
}
