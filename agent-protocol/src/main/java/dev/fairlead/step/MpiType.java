package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How the ranks of a step find each other: the value of srun's {@code --mpi}. */
public enum MpiType {
    /** They are told nothing. */
    NONE,
    /** Nothing was asked for. PMI is served, under variables that only an MPI library reads. */
    DEFAULT,
    /** PMI-1 and PMI-2, with all their variables. */
    PMI2,
    /** PMIx as well, if the image has the library. */
    PMIX;

    /** Stands in for {@code --mpi}. */
    public static final String VARIABLE = "SLURM_MPI_TYPE";

    /** The answer to {@code --mpi=list}, in the form in which programs look for {@code pmix}. */
    public static final String LIST = "MPI plugin types are...\n\tnone\n\tpmi2\n\tpmix";

    /** What the option says, or else the variable. */
    private static Optional<String> named(SbatchOptions options, Map<String, String> environment) {
        return options.get("mpi")
                .or(() -> Optional.ofNullable(environment.get(VARIABLE)).filter(name -> !name.isEmpty()));
    }

    public static boolean asksForList(SbatchOptions options, Map<String, String> environment) {
        return named(options, environment).filter("list"::equals).isPresent();
    }

    /** A version of PMIx may be named, but it is the image's that serves. */
    public static MpiType of(SbatchOptions options, Map<String, String> environment) {
        return named(options, environment)
                .map(name -> switch (name) {
                    case "none" -> NONE;
                    case "pmi2" -> PMI2;
                    case "pmix", "pmix_v2", "pmix_v3", "pmix_v4", "pmix_v5", "pmix_v6" -> PMIX;
                    default ->
                        throw new InvalidRequestException("'" + name + "' is no MPI type here; use pmix for Open MPI,"
                                        + " pmi2 for MPICH, or none")
                                .at(options.has("mpi") ? options.placeOf("mpi") : VARIABLE);
                })
                .orElse(DEFAULT);
    }

    /** Another launcher serves its own ranks, and a single task that has asked for nothing needs nothing. */
    public static MpiType ofStep(List<StepComponent> components) {
        List<MpiType> named = components.stream()
                .map(component -> of(component.options(), Map.of()))
                .filter(type -> type != DEFAULT)
                .distinct()
                .toList();
        StepComponent first = components.getFirst();
        if (named.size() > 1) {
            throw new InvalidRequestException("all parts of a step must have the same type").at("--mpi");
        } else if (first.options().has("external-launcher")) {
            return NONE;
        } else if (!named.isEmpty()) {
            return named.getFirst();
        }
        return components.size() == 1 && first.request().tasks() == 1 ? NONE : DEFAULT;
    }

    /** Names the type in the variables for a step's tasks, and removes those that srun has as a rank of another step. */
    public void prepare(Map<String, String> variables) {
        if (variables.containsKey("PMI_PORT")
                || variables.containsKey("PMI_FD")
                || variables.containsKey("PMIX_NAMESPACE")) {
            variables.keySet().removeIf(MpiType::isOfOneRank);
        }
        if (this == PMI2 || this == PMIX) {
            variables.put(VARIABLE, name().toLowerCase(Locale.ROOT));
        }
    }

    private static boolean isOfOneRank(String name) {
        return name.matches(
                "PMI_(FD|PORT|ID|RANK|SIZE|JOBID)|PMIX_(NAMESPACE|RANK|ID|HOSTNAME|SYSTEM_TMPDIR|SERVER_.*)");
    }
}
