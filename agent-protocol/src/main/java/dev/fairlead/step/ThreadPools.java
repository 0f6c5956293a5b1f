package dev.fairlead.step;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The variables that size libraries' thread pools. A container sees all CPUs of its node, and is throttled if it uses
 * more than its own. A value that the user has given is never changed.
 */
public final class ThreadPools {
    /**
     * MKL, OpenBLAS, NumExpr, PyTorch and nproc all follow OMP_NUM_THREADS. Their own variables stay unset, or they
     * would outrank a script that sets only that one.
     */
    public static final List<String> NAMES = List.of(
            "OMP_NUM_THREADS",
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

    /** A script that exports one is taken to mean it, even if it comes to the value that it was given. */
    public static void sizeForScript(Map<String, String> variables, int cpus, String script) {
        List<String> defaults = new ArrayList<>();
        for (String name : NAMES) {
            if (variables.putIfAbsent(name, Integer.toString(cpus)) == null && !exports(script, name)) {
                defaults.add(name + "=" + cpus);
            }
        }
        variables.put(DEFAULTS, String.join(" ", defaults));
    }

    /** One that the script has unset stays so. Without the list, as after --export=NONE, all are set afresh. */
    public static void sizeForTask(Map<String, String> variables, int cpus) {
        if (variables.containsKey(DEFAULTS)) {
            List<String> names = defaults(variables);
            names.forEach(name -> variables.put(name, Integer.toString(cpus)));
            variables.put(
                    DEFAULTS,
                    String.join(
                            " ", names.stream().map(name -> name + "=" + cpus).toList()));
        } else {
            sizeForScript(variables, cpus, "");
        }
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

    private static boolean exports(String script, String name) {
        return script.contains(name)
                && Pattern.compile("(?m)^[^#\\n]*\\bexport\\s[^#;\\n]*(?<![\\w${])" + name + "\\b")
                        .matcher(script)
                        .find();
    }
}
