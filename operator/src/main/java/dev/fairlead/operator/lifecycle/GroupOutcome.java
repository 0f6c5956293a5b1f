package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.JobState;
import dev.fairlead.api.WithoutPods;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.EndReason;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How a workload has ended, by the last pod of each rank; and that as a status keeps it once those pods are gone. */
final class GroupOutcome {
    /**
     * The ways in which a group can end, each of which explains those after it. Controllers delete the other pods when
     * one has failed or the leader has succeeded, so a deletion says least.
     */
    private enum Kind {
        NODE_FAILED(Event.NODE_FAILED, JobState.NODE_FAIL),
        TIME_LIMIT(Event.TIME_LIMIT, JobState.TIMEOUT),
        EVICTED(Event.EVICTED, JobState.PREEMPTED),
        OUT_OF_MEMORY(Event.OUT_OF_MEMORY, JobState.OUT_OF_MEMORY),
        FAILED(Event.FAILED, JobState.FAILED),
        SUCCEEDED(Event.SUCCEEDED, JobState.COMPLETED),
        DELETED(Event.CANCEL, JobState.CANCELLED);

        final Event event;
        final JobState state;

        Kind(Event event, JobState state) {
            this.event = event;
            this.state = state;
        }

        static Kind of(EndCause cause) {
            return first(kind -> kind.event == cause.event());
        }

        static Kind first(Predicate<Kind> test) {
            return Stream.of(values()).filter(test).findFirst().orElse(FAILED);
        }
    }

    private GroupOutcome() {}

    /** The pods must have stopped. */
    static EndCause of(Stream<AdoptedPod> pods, boolean replacesPods) {
        return pods.map(AdoptedPod::outcome)
                // An eviction would requeue the job, whose controller has just shown that it makes no more pods.
                .map(cause ->
                        replacesPods && Kind.of(cause) == Kind.EVICTED ? EndCause.podsDeleted(cause.message()) : cause)
                .min(Comparator.comparing(Kind::of))
                .orElseGet(() -> EndCause.podsDeleted("Its pods were deleted."));
    }

    static WithoutPods write(EndCause cause, Instant podsEnd, Instant now) {
        var stored = new WithoutPods();
        stored.since = now.toString();
        stored.podsEndTime = podsEnd.toString();
        stored.outcome = Kind.of(cause).state;
        stored.reason = cause.reason().word();
        stored.message = cause.message();
        stored.exitCode = cause.exitCode().orElse(null);
        return stored;
    }

    static EndCause read(WithoutPods stored) {
        return new EndCause(
                Kind.first(kind -> kind.state == stored.outcome).event,
                stored.reason == null ? EndReason.NONE : EndReason.parse(stored.reason),
                Objects.requireNonNullElse(stored.message, ""),
                stored.exitCode == null ? new EndCause.Plain() : new EndCause.Exit(stored.exitCode));
    }
}
