package dev.fairlead.operator.lifecycle;

import static dev.fairlead.api.JobState.CANCELLED;
import static dev.fairlead.api.JobState.COMPLETED;
import static dev.fairlead.api.JobState.DEADLINE;
import static dev.fairlead.api.JobState.FAILED;
import static dev.fairlead.api.JobState.NODE_FAIL;
import static dev.fairlead.api.JobState.OUT_OF_MEMORY;
import static dev.fairlead.api.JobState.PENDING;
import static dev.fairlead.api.JobState.PREEMPTED;
import static dev.fairlead.api.JobState.TIMEOUT;

import dev.fairlead.api.JobState;

/**
 * The states of a job, or of one task of an array, and every way between them.
 *
 * <pre>
 *   Waiting --> Starting --> Running --> Stopping --> Finished
 *    ^   |         |                      ^  |          ^  |
 *    |   |         +----------------------+  |          |  |
 *    |   +-----------------------------------)----------+  |
 *    +-------------- requeue ----------------+-------------+
 * </pre>
 *
 * The first cause to end an attempt decides its outcome, so a cancel that meets a job as it ends changes nothing. But
 * a cancel overrides a requeue, and a refusal is withdrawn if the pods get going before any has been stopped. An
 * attempt that was stopped while starting, and may have run all the same, ends as it would have from Running. An
 * event that means nothing in a state leaves it as it is.
 */
final class TaskMachine {

    sealed interface State {}

    record Waiting() implements State {}

    /** It holds resources, but not all its containers have started. Leaving from here costs no restart if none has. */
    record Starting() implements State {}

    record Running() implements State {}

    /** Its outcome is settled; it holds its resources until its pods have stopped. */
    record Stopping(JobState outcome) implements State {}

    record Finished(JobState outcome) implements State {}

    enum Event {
        SCHEDULED,
        STARTED,
        SUCCEEDED,
        FAILED,
        OUT_OF_MEMORY,
        TIME_LIMIT,
        DEADLINE,
        CANCEL,
        REQUEUE,
        PREEMPT_AND_REQUEUE,
        PREEMPT_AND_CANCEL,
        EVICTED,
        NODE_FAILED,
        REFUSED,
        REFUSAL_WITHDRAWN,
        STOPPED
    }

    private TaskMachine() {}

    /** The state that follows; {@code mayRequeue} is false under noRequeue, and once the restarts are used up. */
    static State next(State state, Event event, boolean mayRequeue) {
        return switch (state) {
            case Waiting _ ->
                switch (event) {
                    case SCHEDULED -> new Starting();
                    case CANCEL -> new Finished(CANCELLED);
                    case DEADLINE -> new Finished(DEADLINE);
                    case FAILED -> new Finished(FAILED);
                    default -> state;
                };
            case Starting _ ->
                switch (event) {
                    case STARTED -> new Running();
                    case REFUSED, EVICTED, NODE_FAILED, REQUEUE, PREEMPT_AND_REQUEUE, PREEMPT_AND_CANCEL ->
                        new Stopping(PENDING);
                    default -> end(state, event);
                };
            case Running _ ->
                switch (event) {
                    case REQUEUE -> mayRequeue ? new Stopping(PENDING) : state;
                    case NODE_FAILED, REFUSED -> new Stopping(mayRequeue ? PENDING : NODE_FAIL);
                    case EVICTED, PREEMPT_AND_REQUEUE -> new Stopping(mayRequeue ? PENDING : PREEMPTED);
                    case PREEMPT_AND_CANCEL -> new Stopping(PREEMPTED);
                    default -> end(state, event);
                };
            case Stopping(JobState outcome) ->
                switch (event) {
                    case CANCEL -> outcome == PENDING ? new Stopping(CANCELLED) : state;
                    case REFUSAL_WITHDRAWN -> outcome == PENDING ? new Starting() : state;
                    case STOPPED -> outcome == PENDING ? new Waiting() : new Finished(outcome);
                    default -> state;
                };
            case Finished _ -> event == Event.REQUEUE && mayRequeue ? new Waiting() : state;
        };
    }

    private static State end(State state, Event event) {
        return switch (event) {
            case SUCCEEDED -> new Stopping(COMPLETED);
            case FAILED -> new Stopping(FAILED);
            case OUT_OF_MEMORY -> new Stopping(OUT_OF_MEMORY);
            case TIME_LIMIT -> new Stopping(TIMEOUT);
            case CANCEL -> new Stopping(CANCELLED);
            default -> state;
        };
    }
}
