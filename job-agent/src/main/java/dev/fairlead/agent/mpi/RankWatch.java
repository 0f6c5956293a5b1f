package dev.fairlead.agent.mpi;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a step's MPI program cannot go on: a rank has aborted, has ended between MPI_Init and MPI_Finalize, or has
 * ended without the MPI_Init in which others wait for it. A step in which no rank calls MPI_Init is left alone.
 */
final class RankWatch {
    /**
     * The first such event.
     *
     * @param rank negative if it is not known
     * @param exitCode null if it is the rank's own
     */
    record Failure(int rank, String cause, @Nullable Integer exitCode) {}

    private static final String UNFINISHED = "has ended without MPI_Finalize";

    private final Map<Integer, Integer> joins = new HashMap<>();
    private final Map<Integer, Integer> finalizations = new HashMap<>();
    private final Map<Integer, Integer> exitCodes = new HashMap<>();
    private int mostJoins;
    private @Nullable Failure failure;

    void joined(int rank) {
        int count = joins.merge(rank, 1, Integer::sum);
        if (count > mostJoins || exitCodes.containsKey(rank)) {
            mostJoins = Math.max(mostJoins, count);
            exitCodes.keySet().forEach(this::judgeEnded);
        }
    }

    void finalized(int rank) {
        finalizations.merge(rank, 1, Integer::sum);
    }

    void lost(int rank) {
        if (isInsideMpi(rank)) {
            fail(new Failure(rank, UNFINISHED, null));
        }
    }

    void aborted(int rank, int exitCode, String cause) {
        fail(new Failure(rank, cause, exitCode & 0xff));
    }

    void ended(int rank, int exitCode) {
        exitCodes.put(rank, exitCode);
        judgeEnded(rank);
    }

    Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    /** Whether the step's exit code is known, which it is not while a lost rank's task still runs. */
    boolean isSettled() {
        return failure != null && (failure.exitCode() != null || exitCodes.containsKey(failure.rank()));
    }

    /** That of the rank at fault, since the others end only because they are told to. */
    OptionalInt exitCode() {
        if (failure == null) {
            return OptionalInt.empty();
        }
        Integer given = failure.exitCode();
        return OptionalInt.of(given != null ? given : Math.max(1, exitCodes.getOrDefault(failure.rank(), 1)));
    }

    private void judgeEnded(int rank) {
        lost(rank);
        if (joins.getOrDefault(rank, 0) < mostJoins) {
            fail(new Failure(rank, "has ended without MPI_Init, in which other ranks wait for it", null));
        }
    }

    private boolean isInsideMpi(int rank) {
        return finalizations.getOrDefault(rank, 0) < joins.getOrDefault(rank, 0);
    }

    private void fail(Failure next) {
        if (failure == null) {
            failure = next;
        }
    }
}
