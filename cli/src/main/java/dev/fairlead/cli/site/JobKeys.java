package dev.fairlead.cli.site;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.When;
import dev.fairlead.cli.submit.MailOptions;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import dev.fairlead.translation.job.JobField;
import dev.fairlead.translation.slurm.Names;
import dev.fairlead.translation.slurm.Quantities;
import java.time.ZonedDateTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The keys of {@code scontrol update} for a job, as the fields of an update. */
final class JobKeys {
    /** A key that is taken, with what makes its field's value of Slurm's. */
    private record Key(JobField field, BiFunction<String, ZonedDateTime, String> value) {}

    private static final Map<String, Key> TAKEN = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The other keys of Slurm's manual, each with why it is refused. */
    private static final Map<String, String> REFUSED = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        take("Account", JobField.ACCOUNT);
        take("ArrayTaskThrottle", JobField.ARRAY_THROTTLE);
        take("Comment", JobField.COMMENT);
        take("CPUsPerTask", JobField.CPUS_PER_TASK);
        take("Features", JobField.CONSTRAINT);
        take("JobName Name", JobField.JOB_NAME);
        take("Licenses", JobField.LICENSES);
        take("MailUser", JobField.MAIL_USER);
        take("MinCPUsNode", JobField.MIN_CPUS);
        take("Nice", JobField.NICE);
        take("NumNodes ReqNodes", JobField.NODES);
        take("NumTasks ReqProcs", JobField.TASKS);
        take("Partition", JobField.PARTITION);
        take("Prefer", JobField.PREFER);
        take("QOS", JobField.QOS);
        take("ReservationName", JobField.RESERVATION, Names::reservation);
        take("StdErr", JobField.ERROR);
        take("StdIn", JobField.INPUT);
        take("StdOut", JobField.OUTPUT);
        take("Switches", JobField.SWITCHES);
        take("TasksPerNode", JobField.TASKS_PER_NODE);
        take("TimeMin", JobField.TIME_MIN);
        take("WorkDir", JobField.WORKING_DIRECTORY);
        take("NumCPUs", JobField.CPUS, JobKeys::leastCpus);
        take("Dependency", JobField.DEPENDENCY, text -> text.equals("0") ? "" : text);
        take("ExcNodeList", JobField.EXCLUDE, JobKeys::nodes);
        take("ReqNodeList NodeList", JobField.NODE_LIST, JobKeys::nodes);
        take("Gres TresPerNode", JobField.GRES, JobKeys::gres);
        take("TresPerJob", JobField.GPUS, JobKeys::gpus);
        take("MailType", JobField.MAIL_TYPE, MailOptions::words);
        take("MinMemoryCPU", JobField.MEMORY_PER_CPU, text -> size(text, ""));
        take("MinMemoryNode", JobField.MEMORY, text -> size(text, "all"));
        take("MinTmpDiskNode", JobField.TMP, text -> size(text, ""));
        take("Requeue", JobField.NO_REQUEUE, JobKeys::noRequeue);
        take("TimeLimit", JobField.TIME_LIMIT, text -> text.equals("-1") ? "UNLIMITED" : text);
        for (String key : List.of("StartTime", "EligibleTime")) {
            TAKEN.put(key, new Key(JobField.BEGIN, JobKeys::time));
        }
        TAKEN.put("Deadline", new Key(JobField.DEADLINE, JobKeys::time));

        refuse("EndTime", "spell it out, and give it with =");
        refuse("Priority SiteFactor", "Nice lowers a job's priority, and scontrol hold holds it");
        refuse("ResetAccrueTime", "a hold and a release begin a job's age anew");
        refuse("AdminComment Extra WCKey", "a job has only a Comment");
        refuse("CoreSpec ThreadSpec ReqCores ReqSockets ReqThreads", "there are no sockets, cores or threads");
        refuse("OverSubscribe Shared", "jobs never share a CPU");
        refuse("Clusters ClusterFeatures", "there is one cluster");
        refuse("wait-for-switch", "give Switches=COUNT@TIME");
        refuse("BurstBuffer Contiguous DelayBoot Reboot", "Fairlead has nothing like it");
    }

    private JobKeys() {}

    /** Takes the settings less those that choose the jobs. A key may be cut short, as long as no other begins so. */
    static Map<JobField, String> fieldsOf(Map<String, String> settings, ZonedDateTime now) {
        Map<JobField, String> fields = new EnumMap<>(JobField.class);
        settings.forEach((given, text) -> {
            String sign = given.endsWith("+") || given.endsWith("-") ? given.substring(given.length() - 1) : "";
            String name = nameOf(given.substring(0, given.length() - sign.length()));
            Key key = TAKEN.get(name);
            if (key == null) {
                throw new BadInputException(name + " cannot be changed: " + REFUSED.get(name));
            } else if (!sign.isEmpty() && key.field != JobField.TIME_LIMIT) {
                throw new BadInputException(name + " takes no " + sign + "=; give its new value");
            }
            try {
                fields.put(key.field, text.isEmpty() ? "" : sign + key.value.apply(text, now));
            } catch (InvalidRequestException unreadable) {
                throw unreadable.at(name);
            }
        });
        // Slurm keeps --gres and --gpus-per-node in one field, so setting the first clears the second.
        if (fields.containsKey(JobField.GRES)) {
            fields.put(JobField.GPUS_PER_NODE, "");
        }
        return fields;
    }

    static boolean isKnown(String name) {
        return TAKEN.containsKey(name) || REFUSED.containsKey(name);
    }

    private static String nameOf(String given) {
        List<String> names = Stream.concat(TAKEN.keySet().stream(), REFUSED.keySet().stream())
                .filter(name -> isKnown(given)
                        ? name.equalsIgnoreCase(given)
                        : name.regionMatches(true, 0, given, 0, given.length()))
                .toList();
        if (names.size() != 1) {
            throw new BadInputException("Update of this parameter is not supported: " + given
                    + (names.isEmpty() || given.isEmpty() ? "" : "; it may be " + String.join(" or ", names)));
        }
        return names.getFirst();
    }

    private static void take(String names, JobField field) {
        take(names, field, text -> text);
    }

    private static void take(String names, JobField field, UnaryOperator<String> value) {
        for (String name : names.split(" ", -1)) {
            TAKEN.put(name, new Key(field, (text, _) -> value.apply(text)));
        }
    }

    private static void refuse(String names, String why) {
        for (String name : names.split(" ", -1)) {
            REFUSED.put(name, why);
        }
    }

    private static String time(String text, ZonedDateTime now) {
        return When.parse(text, now).field();
    }

    /** A job is given the least of a range. */
    private static String leastCpus(String text) {
        return text.replaceFirst("^(\\d+)-\\d+$", "$1");
    }

    private static String nodes(String text) {
        return HostList.compress(HostList.expand(text).stream().map(Names::node).toList());
    }

    private static String size(String text, String ofZero) {
        long mib = Memory.parseMiB(text);
        return mib == 0 ? ofZero : Quantities.ofMiB(mib);
    }

    private static String gres(String text) {
        return Gres.parseList(text.replaceAll("(^|,)gres[/:]", "$1")).stream()
                .filter(gres -> gres.count() > 0)
                .map(Gres::toString)
                .collect(joining(","));
    }

    private static String gpus(String text) {
        String gres = gres(text);
        if (!gres.matches("(gpu:[^,]*(,|$))*")) {
            throw InvalidRequestException.notA("a count of GPUs", text, "gres/gpu:4");
        }
        return gres.replaceAll("(^|,)gpu:", "$1");
    }

    private static String noRequeue(String text) {
        return switch (text) {
            case "0" -> "true";
            case "1" -> "false";
            default -> throw InvalidRequestException.notA("an answer", text, "0 or 1");
        };
    }
}
