package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.EndReason;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that ends an attempt or a wait, with the words that status will have for it. */
public final class EndCause {
    static final EndCause OWN_REQUEUE = new EndCause(Event.REQUEUE, EndReason.NONE, "The job asked to be requeued.");
    static final EndCause TIME_LIMIT =
            new EndCause(Event.TIME_LIMIT, EndReason.TIME_LIMIT, "The job reached its time limit.");

    private static final int LONGEST_MESSAGE = 600;

    private final Event event;
    private final EndReason reason;
    private final String message;
    private final Detail detail;

    sealed interface Detail {}

    record Plain() implements Detail {}

    record Exit(int code) implements Detail {}

    record Grace(Duration time) implements Detail {}

    /** A refusal that may pass, on this node if it is the node's doing. */
    record Passing(LaunchRefusal.Cause cause, @Nullable String node) implements Detail {}

    record Lasting() implements Detail {}

    EndCause(Event event, EndReason reason, String message, Detail detail) {
        this.event = event;
        this.reason = reason;
        this.message = message.length() <= LONGEST_MESSAGE ? message : message.substring(0, LONGEST_MESSAGE) + "...";
        this.detail = detail;
    }

    EndCause(Event event, EndReason reason, String message) {
        this(event, reason, message, new Plain());
    }

    public static EndCause preemption(String message, boolean requeue, Duration grace) {
        Event event = requeue ? Event.PREEMPT_AND_REQUEUE : Event.PREEMPT_AND_CANCEL;
        return new EndCause(event, EndReason.PREEMPTED, message, new Grace(grace));
    }

    public static EndCause passingRefusal(String message, @Nullable String node) {
        return passingRefusal(LaunchRefusal.Cause.LAUNCH, message, node);
    }

    public static EndCause passingRefusal(LaunchRefusal.Cause cause, String message, @Nullable String node) {
        return new EndCause(Event.REFUSED, EndReason.LAUNCH_FAILURE, message, new Passing(cause, node));
    }

    /** It is given up as if it had been refused, though Kubernetes has refused nothing. */
    static EndCause interruptedStart(String message, @Nullable String node) {
        return passingRefusal(LaunchRefusal.Cause.INTERRUPTION, message, node);
    }

    public static EndCause lastingRefusal(String message) {
        return new EndCause(Event.REFUSED, EndReason.LAUNCH_FAILURE, message, new Lasting());
    }

    static EndCause nodeFailure(String message) {
        return new EndCause(Event.NODE_FAILED, EndReason.NODE_DOWN, message);
    }

    static EndCause eviction(String message) {
        return new EndCause(Event.EVICTED, EndReason.EVICTED, message);
    }

    static EndCause podsDeleted(String message) {
        return new EndCause(Event.CANCEL, EndReason.PODS_DELETED, message);
    }

    /** How long between TERM and KILL, for pods that have this grace of their own. */
    public Duration grace(Duration own) {
        return detail instanceof Grace(Duration time) ? time.plus(own) : own;
    }

    Event event() {
        return event;
    }

    EndReason reason() {
        return reason;
    }

    public String message() {
        return message;
    }

    Detail detail() {
        return detail;
    }

    Optional<Integer> exitCode() {
        return detail instanceof Exit(int code) ? Optional.of(code) : Optional.empty();
    }
}
