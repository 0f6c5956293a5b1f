package dev.fairlead.request;

import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.Locale;
import java.util.Set;

/** How sbatch and srun divide their options among the components of a heterogeneous job or step. */
public final class ComponentOptions {
    /** Stands between two components on a command line. */
    public static final String SEPARATOR = ":";

    /** Stand between two in a script. */
    private static final Set<String> DIRECTIVES = Set.of("hetjob", "packjob");

    /** All others carry over to the next component. Among those are, as in Slurm, --mem and --exclude. */
    private static final Set<String> NOT_CARRIED_OVER = Set.of("""
            constraint cores-per-socket cpus-per-gpu cpus-per-task exact exclusive extra-node-info gpu-bind gpus
            gpus-per-node gpus-per-task gres het-group mem-per-cpu mem-per-gpu mincpus nodefile nodelist nodes ntasks
            ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket overcommit overlap oversubscribe partition
            relative sockets-per-node threads-per-core tres-bind tres-per-task""".split("\\s+", -1));

    private ComponentOptions() {}

    /** Whether the word begins another component, in a script or on a command line. */
    public static boolean isSeparator(String word) {
        return word.equals(SEPARATOR) || DIRECTIVES.contains(word.toLowerCase(Locale.ROOT));
    }

    /** Reads sbatch's command line up to its script, which it leaves to come next. */
    public static List<SbatchOptions> parseLeading(ListIterator<String> rest) {
        return parseLeading(rest, Dialect.SBATCH);
    }

    /** The same for salloc, whose one program also comes after all components. */
    public static List<SbatchOptions> parseLeading(ListIterator<String> rest, Dialect dialect) {
        List<SbatchOptions> components = new ArrayList<>();
        components.add(SbatchOptions.parseLeading(rest, dialect));
        while (rest.hasNext()) {
            if (!rest.next().equals(SEPARATOR)) {
                rest.previous();
                break;
            }
            components.add(SbatchOptions.parseLeading(rest, dialect));
        }
        return components;
    }

    /**
     * The options of each component. From weak to strong they are what carries over from the one before, the script's,
     * the variables' and the command line's, whose last part also holds for the script's further components.
     */
    public static List<SbatchOptions> merge(
            List<SbatchOptions> script, SbatchOptions variables, List<SbatchOptions> commandLine) {
        List<SbatchOptions> components = new ArrayList<>();
        for (int place = 0; place < Math.max(script.size(), commandLine.size()); place++) {
            SbatchOptions own = place < script.size() ? script.get(place).overriddenBy(variables) : variables;
            components.add(own.overriddenBy(commandLine.get(Math.min(place, commandLine.size() - 1))));
        }
        return carryOver(components);
    }

    /** Each with the options that it takes from the one before. */
    public static List<SbatchOptions> carryOver(List<SbatchOptions> own) {
        List<SbatchOptions> components = new ArrayList<>();
        for (SbatchOptions options : own) {
            components.add(
                    components.isEmpty()
                            ? options
                            : components.getLast().without(NOT_CARRIED_OVER).overriddenBy(options));
        }
        return components;
    }
}
