package dev.fairlead.cli.input;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.SlurmState;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The states that an option such as {@code squeue -t} names. */
public final class JobStates {
    private static final String ONLY_SLURMS_STATES = "BF|BOOT_FAIL|CF|CONFIGURING|RD|RESV_DEL_HOLD|RF|REQUEUE_FED"
            + "|RH|REQUEUE_HOLD|RS|RESIZING|RV|REVOKED|SI|SIGNALING|SE|SPECIAL_EXIT|SO|STAGE_OUT"
            + "|ST|STOPPED|S|SUSPENDED";

    private JobStates() {}

    /** Reads states by name or code, or {@code all}. Those that only Slurm has match nothing. */
    public static JobQuery narrow(JobQuery query, List<String> states) {
        JobQuery narrowed = query;
        for (String given : states) {
            String state = given.toUpperCase(Locale.ROOT);
            Optional<String> known = Stream.of(SlurmState.values())
                    .filter(each -> each.name().equals(state) || each.code().equals(state))
                    .map(SlurmState::name)
                    .findFirst();
            if (known.isEmpty() && !state.equals("ALL") && !state.matches(ONLY_SLURMS_STATES)) {
                throw new BadInputException("Invalid job state specified: " + given + "; the states are "
                        + Arrays.toString(SlurmState.values()));
            }
            narrowed = state.equals("ALL")
                    ? narrowed.inAnyState()
                    : narrowed.with(JobQuery.Filter.STATE, known.orElse(state));
        }
        return narrowed;
    }
}
