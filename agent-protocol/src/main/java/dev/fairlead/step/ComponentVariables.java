package dev.fairlead.step;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The variables that a heterogeneous job has once for each component, such as SLURM_JOB_NODELIST_HET_GROUP_1. */
public final class ComponentVariables {
    private static final String GROUP = "_HET_GROUP_";

    /** The older spelling, which Slurm still sets too. */
    private static final String OLD_GROUP = "_PACK_GROUP_";

    private static final List<String> NAMES =
            Stream.of("""
            JOB_ID JOB_NAME JOB_ACCOUNT JOB_PARTITION JOB_QOS JOB_RESERVATION JOB_NODELIST JOB_NUM_NODES
            JOB_CPUS_PER_NODE TASKS_PER_NODE NTASKS NPROCS NTASKS_PER_NODE NTASKS_PER_GPU CPUS_PER_TASK CPUS_PER_GPU
            GPUS GPUS_PER_NODE GPUS_PER_TASK MEM_PER_NODE MEM_PER_CPU MEM_PER_GPU TRES_PER_TASK""".split("\\s+", -1)).map(name -> "SLURM_" + name).toList();

    /** A component has these only if it was given the option. Else the plain name applies, which a script may set. */
    private static final List<String> OF_STEPS = List.of(GpuBinding.VARIABLE, "SLURM_DISTRIBUTION", "SLURM_OVERCOMMIT");

    private ComponentVariables() {}

    /** The same variables under the names that they have for one component. */
    public static Map<String, String> onlyFor(int component, Map<String, String> variables) {
        Map<String, String> renamed = new TreeMap<>();
        variables.forEach((name, value) -> renamed.put(name + GROUP + component, value));
        return renamed;
    }

    /** Those that tell of all components, given the variables that each would have as a job of its own. */
    public static Map<String, String> describing(List<Map<String, String>> components) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("SLURM_HET_SIZE", Integer.toString(components.size()));
        variables.put("SLURM_PACK_SIZE", Integer.toString(components.size()));
        for (int component = 0; component < components.size(); component++) {
            for (String name : NAMES) {
                String value = components.get(component).get(name);
                if (value != null) {
                    variables.put(name + GROUP + component, value);
                    variables.put(name + OLD_GROUP + component, value);
                }
            }
        }
        return variables;
    }

    /** The environment with this component's values under the plain names, and with no other's. */
    static Map<String, String> of(int component, Map<String, String> environment) {
        Map<String, String> variables = new TreeMap<>(environment);
        NAMES.forEach(name -> variables.compute(name, (_, _) -> environment.get(name + GROUP + component)));
        OF_STEPS.forEach(name ->
                variables.compute(name, (_, plain) -> environment.getOrDefault(name + GROUP + component, plain)));
        variables.compute("SLURM_NODELIST", (_, _) -> variables.get("SLURM_JOB_NODELIST"));
        return variables;
    }
}
