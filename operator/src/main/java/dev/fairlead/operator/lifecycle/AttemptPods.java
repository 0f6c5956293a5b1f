package dev.fairlead.operator.lifecycle;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the pods of one attempt say of it. The operator has either made them or adopted them. */
sealed interface AttemptPods permits Gang, AdoptedGang {
    /** Whether the attempt counts as running. */
    boolean hasStarted();

    Optional<Instant> startTime();

    /** Since when it has run, or may have. */
    Optional<Instant> possibleStartTime();

    /** Whether its resources can be given to others. */
    boolean hasStopped();

    Instant endTime(@Nullable Instant start);

    /** The nodes that its pods may have been bound to. */
    Set<String> reachedNodes();

    Optional<Integer> exitCode();

    /** Whether its pods are starting in spite of a refusal, which is then withdrawn. */
    boolean isUnderWay();

    /** Whether its refusal may yet be withdrawn, because a kubelet is about to try again. */
    boolean awaitsRetry();

    boolean askedToBeRequeued();

    /** What ends the attempt, if anything does. */
    Optional<EndCause> ending();

    /** When {@link #ending} must be asked again though nothing else changes. */
    Optional<Instant> nextDeadline();
}
