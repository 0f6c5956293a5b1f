package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.schedule.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Delays the next try of a job whose start has failed, for twice as long each time. An attempt that ends before it starts
 * costs no restart, so nothing else would slow a job that does so again and again.
 */
final class LaunchBackoff {
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final int MOST_AVOIDED_NODES = 64;

    private LaunchBackoff() {}

    static void delayNextTry(StatusDraft draft, EndCause cause) {
        switch (cause.detail()) {
            case EndCause.Passing passing -> backOff(draft, cause, passing);
            case EndCause.Lasting _ ->
                draft.holds.hold(
                        draft.terms.tasks(), Reason.JOB_HELD_ADMIN, "Held until it is released: " + cause.message());
            case EndCause.Plain _
            when cause.event() == Event.EVICTED ->
                backOff(draft, cause, new EndCause.Passing(LaunchRefusal.Cause.INTERRUPTION, null));
            case EndCause.Plain _, EndCause.Exit _, EndCause.Grace _ -> {}
        }
    }

    private static void backOff(StatusDraft draft, EndCause cause, EndCause.Passing passing) {
        LaunchRefusal refusal = Objects.requireNonNullElseGet(draft.status.refusal, LaunchRefusal::new);
        // Tasks of an array that started together are refused together, which is one refusal.
        if (refusal.count == 0 || !draft.now.isBefore(Instant.parse(refusal.retryTime))) {
            refusal.count++;
        }
        long seconds = Math.min(1L << Math.min(refusal.count, 20), LONGEST_BACKOFF.toSeconds());
        refusal.retryTime = draft.now.plusSeconds(seconds).toString();
        refusal.message = cause.message();
        refusal.cause = passing.cause();
        refusal.nodes = Stream.concat(Stream.ofNullable(passing.node()), refusal.nodes.stream())
                .distinct()
                .limit(MOST_AVOIDED_NODES)
                .toList();
        draft.status.refusal = refusal;
    }
}
