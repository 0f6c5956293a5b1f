package dev.fairlead.request;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The program whose options are read. */
public enum Dialect {
    SBATCH(SbatchFlag.OF_SBATCH),
    SRUN(SbatchFlag.OF_SRUN),
    SALLOC(SbatchFlag.OF_SALLOC);

    /** Spellings that Slurm takes, or once took, and does not document. */
    private static final Map<String, String> ALIASES = Map.of(
            "cluster", "clusters",
            "workdir", "chdir",
            "cpu_bind", "cpu-bind",
            "mem_bind", "mem-bind",
            "pack-group", "het-group");

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<SbatchFlag> flags;

    Dialect(List<SbatchFlag> flags) {
        this.flags = flags;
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

    private InvalidRequestException unknown(String option, String example) {
        return InvalidRequestException.notA("an option of " + name().toLowerCase(Locale.ROOT), option, example);
    }
}
