package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Reason;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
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
                Field.of('b', "tres-per-node", "TRES_PER_NODE", it -> requireNonNullElse(perNode(it), NONE)),
                Field.of(' ', "Gres", "TRES_PER_NODE", it -> requireNonNullElse(perNode(it), NONE)),
                Field.of('m', "MinMemory", "MIN_MEMORY", it -> size(it.leastMemory())),
                Field.of('c', "MinCpus", "MIN_CPUS", RequestFields::leastCpus),
                option(' ', "cpus-per-task", "CPUS_PER_TASK", "cpus-per-task", "1"),
                Field.of('E', "Dependency", "DEPENDENCY", RequestFields::dependency),
                option('f', "Feature", "FEATURES", "constraint", NULL),
                option('k', "Comment", "COMMENT", "comment", NULL),
                option('n', "ReqNodes", "REQ_NODES", "nodelist", ""),
                option('x', "ExcNodes", "EXC_NODES", "exclude", ""),
                option('v', "Reservation", "RESERVATION", "reservation", NULL),
                option('y', "Nice", "NICE", "nice", "0"),
                option('Z', "WorkDir", "WORK_DIR", "chdir", NULL),
                Field.of(' ', "StdOut", "STDOUT", it -> file(it, "output", NULL)),
                Field.of(
                        ' ', "StdErr", "STDERR", it -> file(it, it.option("error") == null ? "output" : "error", NULL)),
                Field.of(' ', "StdIn", "STDIN", it -> file(it, "input", "/dev/null")),
                option('W', "Licenses", "LICENSES", "licenses", NULL),
                option(' ', "Prefer", "PREFER", "prefer", NULL),
                option(' ', "NTPerNode", "NTASKS_PER_NODE", "ntasks-per-node", "0"),
                Field.of('d', "MinTmpDisk", "MIN_TMP_DISK", it -> size(scratchMiB(it))),
                Field.of('h', "OverSubscribe", "OVER_SUBSCRIBE", RequestFields::sharing),
                Field.of(' ', "BatchFlag", "BATCH_FLAG", it -> it.option("batch") == null ? 0 : 1),
                Field.of(' ', "Requeue", "REQUEUE", it -> it.option("no-requeue") == null ? 1 : 0),
                Field.of(' ', "Deadline", "DEADLINE", it -> it.job().spelling().time(it.moment("deadline"), NONE)),
                Field.of(' ', "MinTime", "TIME_MIN", RequestFields::leastTime),
                Field.of(
                        ' ',
                        "ReqSwitch",
                        "REQ_SWITCH",
                        it -> Switches.of(it.job()).count()),
                Field.of(' ', "Wait4Switch", "WAIT4SWITCH", RequestFields::switchWait),
                Field.of(' ', "MaxNodes", "MAX_NODES", RequestFields::mostNodes),
                forGpus("cpus-per-tres", "CPUS_PER_TRES", "cpus-per-gpu", "gres/gpu:"),
                forGpus("mem-per-tres", "MEM_PER_TRES", "mem-per-gpu", "gres/gpu:"),
                forGpus("tres-per-job", "TRES_PER_JOB", "gpus", "gres/gpu:"),
                Field.of(' ', "tres-bind", "TRES_BIND", RequestFields::binding),
                Field.of(' ', "tres-per-task", "TRES_PER_TASK", RequestFields::perTask));
    }

    static double scratchMiB(QueueLine line) {
        return Math.ceil(
                new Quantity(line.option("tmp", "0")).getNumericalAmount().doubleValue() / (1 << 20));
    }

    private static Field<QueueLine> option(char letter, String name, String header, String option, String unset) {
        return Field.of(letter, name, header, it -> {
            String value = it.option(option, "");
            return value.isEmpty() ? unset : value;
        });
    }

    private static Field<QueueLine> forGpus(String name, String header, String option, String prefix) {
        return Field.of(' ', name, header, it -> {
            String value = it.option(option);
            return value == null ? NONE : prefix + value.replace(",", "," + prefix);
        });
    }

    private String size(double mib) {
        return mib == 0 ? "0" : converts ? Spelling.memory(mib) : (long) mib + "M";
    }

    /** Several tasks have no one file, so their line has the pattern. */
    private String file(QueueLine line, String option, String unset) {
        String pattern = line.option(option);
        if (pattern == null) {
            return unset;
        } else if (expandsPatterns || !line.row().label().endsWith("]")) {
            return requireNonNull(line.job().file(option));
        }
        return pattern.startsWith("/") || line.option("chdir") == null ? pattern : line.option("chdir") + "/" + pattern;
    }

    private static @Nullable String perNode(QueueLine line) {
        String all = line.job().tresPerNode();
        return all == null ? null : all.replaceAll("(^|,)gres:", "$1gres/");
    }

    private static String perTask(QueueLine line) {
        Stream<String> cpus = Stream.ofNullable(line.option("cpus-per-task")).map(count -> "cpu=" + count);
        Stream<String> gpus = CommaList.of(line.option("gpus-per-task")).stream()
                .map(each -> ("gres/gpu:" + each).replaceFirst(":(\\d+)$", "=$1"));
        String all = Stream.concat(cpus, gpus).collect(joining(","));
        return all.isEmpty() ? NONE : all;
    }

    private static String binding(QueueLine line) {
        String gpus = line.option("gpus-per-task");
        return gpus == null ? NONE : "gres/gpu:per_task:" + gpus.substring(gpus.lastIndexOf(':') + 1);
    }

    private static long leastCpus(QueueLine line) {
        return Math.max(
                Long.parseLong(line.option("mincpus", "1")),
                Long.parseLong(line.option("cpus-per-task", "1"))
                        * Long.parseLong(line.option("ntasks-per-node", "1")));
    }

    private static String leastTime(QueueLine line) {
        String time = line.option("time-min");
        return Spelling.shortSpan(time == null ? 0 : TimeLimit.parse(time).seconds(), "");
    }

    private static String switchWait(QueueLine line) {
        return Spelling.shortSpan(Switches.of(line.job()).waitSeconds(), "");
    }

    private static String mostNodes(QueueLine line) {
        String range = line.option("nodes", "");
        return line.waits() && range.contains("-")
                ? range.substring(range.indexOf('-') + 1)
                : Integer.toString(line.row().nodes());
    }

    private static String sharing(QueueLine line) {
        String exclusive = line.option("exclusive");
        return exclusive == null ? "OK" : exclusive.equals("user") ? "USER" : "NO";
    }

    /** Which terms have been met is not known here, so a dependency of several is shown as it was written. */
    private static String dependency(QueueLine line) {
        String terms = line.option("dependency");
        Reason reason = new Reason(line.row().reason());
        String mark = reason.equals(Reason.DEPENDENCY)
                ? "(unfulfilled)"
                : reason.equals(Reason.DEPENDENCY_NEVER_SATISFIED) ? "(failed)" : "";
        boolean met = line.job().hasStarted()
                || (mark.isEmpty() && line.job().detail().eligible() != null);
        if (terms == null || met) {
            return NULL;
        }
        return terms.matches("\\w+(:[^:,?]+)?") ? terms + mark : terms;
    }
}
