package dev.fairlead.step;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The variables that size libraries' thread pools. A container sees all CPUs of its node, and is throttled if it uses
 * more than its own. A value that the user has given is never changed.
 */
public final class ThreadPools {
    private static final String OPENMP = "OMP_NUM_THREADS";

    /**
     * MKL, OpenBLAS, NumExpr, PyTorch and nproc all follow OMP_NUM_THREADS. Their own variables stay unset, or they
     * would outrank a script that sets only that one.
     */
    public static final List<String> NAMES = List.of(
            OPENMP,
            "NUMBA_NUM_THREADS",
            "TF_NUM_INTRAOP_THREADS",
            "PYTHON_CPU_COUNT",
            "JULIA_CPU_THREADS",
            "GOMAXPROCS");

    /** Lists, as NAME=value, those that Fairlead has set. One that has another value by now is the user's. */
    private static final String DEFAULTS = "FAIRLEAD_THREAD_DEFAULTS";

    /** From srun to the agents alone: the step's tasks are another launcher's daemons, which start the job's ranks. */
    static final String FOR_LAUNCHER = "FAIRLEAD_EXTERNAL_LAUNCHER";

    private ThreadPools() {}

    /** For a process that has all of its job's CPUs and GPUs on a node, and starts this many tasks there. */
    public static Map<String, String> sizes(int cpus, int tasks, int gpus) {
        return sizes(cpus / Math.max(1, tasks), cpus / Math.max(1, gpus));
    }

    /**
     * Whoever has several GPUs mostly starts a process for each. torchrun, Lightning and vLLM then limit
     * OMP_NUM_THREADS, but only if it is unset, so here it is limited for them.
     */
    private static Map<String, String> sizes(int cpus, int cpusPerGpu) {
        Map<String, String> sizes = new LinkedHashMap<>();
        for (String name : NAMES) {
            sizes.put(name, Integer.toString(Math.max(1, name.equals(OPENMP) ? Math.min(cpus, cpusPerGpu) : cpus)));
        }
        return sizes;
    }

    /** A script that sets one is taken to mean it, even if it comes to the value that it was given. */
    public static void sizeForScript(Map<String, String> variables, JobNode node, String script) {
        // Open MPI's mpirun starts the ranks of its own node directly. With -np $(nproc), a smaller size means fewer.
        boolean startsRanks = (script.contains("mpirun") || script.contains("mpiexec"))
                && has(script, "\\bmpi(run|exec)\\b")
                && !has(script, "\\bnproc\\b");
        Map<String, String> defaults = sizes(node.cpus(), startsRanks ? node.tasks() : 1, node.gpus());
        for (String name : NAMES) {
            String size = defaults.getOrDefault(name, "");
            if (variables.containsKey(name) || exportsFallback(script, name)) {
                defaults.remove(name);
            } else if (sets(script, name, size)) {
                defaults.remove(name);
                variables.put(name, size);
            }
        }
        putDefaults(variables, defaults);
    }

    /** One that the script has unset stays so. Without the list, as after --export=NONE, all are set afresh. */
    static void sizeForTask(Map<String, String> variables, int cpus, int cpusPerGpu) {
        Map<String, String> defaults = sizes(cpus, cpusPerGpu);
        if (variables.containsKey(DEFAULTS)) {
            defaults.keySet().retainAll(defaults(variables));
        } else {
            defaults.keySet().removeAll(variables.keySet());
        }
        putDefaults(variables, defaults);
    }

    /** The values of srun's --export give way to the user's own variables, but not to these. */
    static void replaceDefaults(Map<String, String> variables, Map<String, String> given) {
        if (given.isEmpty() || !variables.containsKey(DEFAULTS)) {
            return;
        }
        Map<String, String> rest = new LinkedHashMap<>();
        for (String name : defaults(variables)) {
            if (given.containsKey(name)) {
                variables.put(name, given.getOrDefault(name, ""));
            } else {
                rest.put(name, variables.getOrDefault(name, ""));
            }
        }
        putDefaults(variables, rest);
    }

    /** For a job that another submits, which has a size of its own. */
    static void removeDefaults(Map<String, String> variables) {
        defaults(variables).forEach(variables::remove);
        variables.remove(DEFAULTS);
    }

    private static List<String> defaults(Map<String, String> variables) {
        List<String> given = List.of(variables.getOrDefault(DEFAULTS, "").split(" ", -1));
        List<String> unchanged = new ArrayList<>();
        for (String name : NAMES) {
            if (given.contains(name + "=" + variables.get(name))) {
                unchanged.add(name);
            }
        }
        return unchanged;
    }

    private static void putDefaults(Map<String, String> variables, Map<String, String> defaults) {
        variables.putAll(defaults);
        StringJoiner list = new StringJoiner(" ");
        for (Map.Entry<String, String> each : defaults.entrySet()) {
            list.add(each.getKey() + "=" + each.getValue());
        }
        variables.put(DEFAULTS, list.toString());
    }

    /** It exports the variable, or assigns it what may come to this size. Any other number tells by itself. */
    private static boolean sets(String script, String name, String size) {
        return script.contains(name)
                && (has(script, "\\bexport\\s[^#;\\n]*(?<![\\w${])" + name + "\\b")
                        || has(script, "(?<![\\w,])" + name + "=[\"']?(" + size + "\\b|\\$(?!\\{?" + name + "))"));
    }

    /** As in <code>export NAME=${NAME:-1}</code>, whose own choice a default would hide. */
    private static boolean exportsFallback(String script, String name) {
        return script.contains(name) && has(script, "\\bexport\\s[^#;\\n]*" + name + "=\"?\\$\\{" + name + ":?[-=]");
    }

    /** Outside comments. */
    private static boolean has(String script, String pattern) {
        return Pattern.compile("(?m)^[^#\\n]*" + pattern).matcher(script).find();
    }
}
