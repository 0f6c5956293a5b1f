package dev.fairlead.request;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The program whose options are read. */
public enum Dialect {
    SBATCH(SbatchFlag.OF_SBATCH, "SBATCH_", """
            account array/ARRAY_INX clusters constraint container cpus-per-gpu distribution error exclusive export gpus
            gpus-per-node gpus-per-task gres hint input job-name mem/MEM_PER_NODE mem-per-cpu mem-per-gpu no-requeue
            open-mode output overcommit partition qos requeue reservation signal time/TIMELIMIT tres-per-task wait wckey"""),

    /** Only the variables that no job sets, so that a job's own do not shape a new one. */
    SRUN(SbatchFlag.OF_SRUN, "SLURM_", "account constraint partition qos reservation time/TIMELIMIT");

    /** Spellings that Slurm takes, or once took, and does not document. */
    private static final Map<String, String> ALIASES = Map.of(
            "cluster", "clusters",
            "workdir", "chdir",
            "cpu_bind", "cpu-bind",
            "mem_bind", "mem-bind",
            "pack-group", "het-group");

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<SbatchFlag> flags;

    private final String prefix;
    private final String variables;

    Dialect(List<SbatchFlag> flags, String prefix, String variables) {
        this.flags = flags;
        this.prefix = prefix;
        this.variables = variables;
    }

    SbatchFlag named(String abbreviation) {
        // So --tasks counts tasks for each node, as it does in Slurm.
        boolean isTasks = abbreviation.startsWith("ta") && "tasks-per-node".startsWith(abbreviation);
        String given = isTasks ? "ntasks-per-node" : ALIASES.getOrDefault(abbreviation, abbreviation);
        List<SbatchFlag> matches =
                flags.stream().filter(flag -> flag.name().startsWith(given)).toList();
        if (matches.isEmpty() || given.isEmpty()) {
            throw unknown("--" + abbreviation, "--time");
        }
        return matches.stream()
                .filter(flag -> matches.size() == 1 || flag.name().equals(given))
                .findFirst()
                .orElseThrow(() -> new InvalidRequestException("--" + given + " could be any of --"
                        + String.join(
                                ", --", matches.stream().map(SbatchFlag::name).toList())));
    }

    SbatchFlag lettered(char letter) {
        return flags.stream()
                .filter(flag -> flag.letter().equals(String.valueOf(letter)))
                .findFirst()
                .orElseThrow(() -> unknown("-" + letter, "-t"));
    }

    /** The option that each variable sets. Most are the prefix and the option's name in capitals. */
    Map<String, String> byVariable() {
        Map<String, String> options = new TreeMap<>();
        for (String entry : variables.split("\\s+", -1)) {
            String[] parts = entry.split("/", -1);
            options.put(
                    prefix + parts[parts.length - 1].toUpperCase(Locale.ROOT).replace('-', '_'), parts[0]);
        }
        return options;
    }

    private InvalidRequestException unknown(String option, String example) {
        return InvalidRequestException.notA("an option of " + name().toLowerCase(Locale.ROOT), option, example);
    }
}
