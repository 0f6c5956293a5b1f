package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.operator.lifecycle.TaskMachine.Finished;
import dev.fairlead.operator.lifecycle.TaskMachine.Running;
import dev.fairlead.operator.lifecycle.TaskMachine.Starting;
import dev.fairlead.operator.lifecycle.TaskMachine.State;
import dev.fairlead.operator.lifecycle.TaskMachine.Stopping;
import dev.fairlead.operator.lifecycle.TaskMachine.Waiting;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.Orders;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.CardWarning;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.JobTerms;
import dev.fairlead.translation.job.ProgramProgress;
import dev.fairlead.translation.job.TaskOutcomes;
import dev.fairlead.translation.job.Tasks;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's next status in the making. Every change of state goes through here, and so through {@link TaskMachine}. A
 * method that changes an attempt takes its latest value, and returns the next.
 */
final class StatusDraft {
    private static final int MOST_SIGNALS = 8;

    /** All but the attempts, the holds and what follows from them, which {@link StatusSummary} writes last. */
    final BatchJobStatus status;

    final JobTerms terms;
    final Holds holds;
    final Instant now;
    final List<JobEvent> events = new ArrayList<>();

    /** What finished a task last, if any finished in this draft. */
    @Nullable
    EndCause lastEnding;

    /** The pod that a request in this draft lets the job's owner into. */
    @Nullable
    Pod podToOpen;

    /** Whether this draft has an update, which outdates what the scheduler has decided for the job. */
    boolean isUpdated;

    private final SequencedMap<Integer, Attempt> attempts = new LinkedHashMap<>();
    private final boolean standsIn;
    private TaskOutcomes outcomes;

    StatusDraft(Job job, Instant now) {
        this.status = Serialization.clone(job.resource().getStatus());
        this.terms = job.terms();
        this.now = now;
        this.standsIn = job.workload().isPresent();
        this.outcomes = job.tasks().outcomes();
        this.holds = new Holds(job);
        job.attempts().forEach(this::put);
    }

    Tasks tasks() {
        return new Tasks(terms.tasks(), holds.held(), outcomes, List.copyOf(attempts.values()));
    }

    List<Attempt> activeAttempts() {
        return attempts.values().stream().filter(Attempt::isActive).toList();
    }

    /** The tasks that may not be requeued again. */
    TaskSet outOfRestarts() {
        return terms.maxRestarts() == 0
                ? terms.tasks()
                : outcomes.byRestarts().entrySet().stream()
                        .filter(entry -> entry.getKey() >= terms.maxRestarts())
                        .map(Map.Entry::getValue)
                        .reduce(TaskSet.NONE, TaskSet::plus);
    }

    /** Takes the attempt on, unless its task is held or no longer waits. */
    boolean schedule(Attempt attempt) {
        State before = stateOf(attempt.taskIndex());
        if (holds.held().contains(attempt.taskIndex())
                || TaskMachine.next(before, Event.SCHEDULED, false).equals(before)) {
            return false;
        }
        put(attempt);
        status.lastAttempt = attempt.number();
        noteUnlessArray(
                "Scheduled",
                "Scheduled on " + Grants.describe(Grants.of(attempt.assignment().allocation())) + ".");
        return true;
    }

    Attempt start(Attempt attempt, Instant time) {
        if (!(next(attempt, Event.STARTED) instanceof Running)
                || attempt.start().isPresent()) {
            return attempt;
        }
        if (!standsIn) {
            status.refusal = null;
        }
        recordStart(time);
        noteUnlessArray("Started", "Started on " + attempt.nodeList() + ".");
        Attempt started = LateStart.endingBy(terms.deadline(), LateStart.shortened(attempt, time), time);
        if (attempt.timeLimit().exceeds(started.timeLimit())) {
            noteUnlessArray("Shortened", LateStart.describeShortening(started));
        }
        return put(started.withState(new Attempt.Running(time)));
    }

    /**
     * Takes an attempt that was stopped as it started to have run after all. If its task was to wait again, that now costs
     * a restart, and without one the task ends as if it had been running.
     */
    void startLate(Attempt attempt, Instant time) {
        Ending ending = attempt.ending().orElseThrow();
        recordStart(time);
        if (ending.outcome() == JobState.PENDING) {
            boolean byNode = attempt.endsFor(EndReason.NODE_DOWN) || attempt.endsFor(EndReason.LAUNCH_FAILURE);
            var cause = new EndCause(byNode ? Event.NODE_FAILED : Event.EVICTED, ending.reason(), ending.message());
            if (next(attempt.withState(new Attempt.Running(time)), cause.event()) instanceof Stopping(JobState outcome)
                    && outcome != JobState.PENDING) {
                ending = ending.withOutcome(outcome, "It may have run, and may not be requeued. " + ending.message());
            } else {
                restart(TaskSet.of(attempt.taskIndex()), cause);
            }
        }
        put(attempt.withState(new Attempt.Stopping(time, ending)));
    }

    void limit(TimeLimit limit) {
        status.timeLimit = limit.toExactString();
        activeAttempts().forEach(attempt -> put(attempt.withoutStartWindow().withTimeLimit(limit)));
    }

    /** Takes limits by task. One that is not raised must still start in time for what is booked after it. */
    void limit(Map<Integer, TimeLimit> limits) {
        for (Attempt attempt : activeAttempts()) {
            TimeLimit limit = limits.get(attempt.taskIndex());
            if (limit != null) {
                put((limit.exceeds(attempt.timeLimit()) ? attempt.withoutStartWindow() : attempt).withTimeLimit(limit));
            }
        }
    }

    /** Applies the cause to those of the tasks that it means something for, and returns them. */
    TaskSet apply(TaskSet some, EndCause cause) {
        TaskSet changed = TaskSet.NONE;
        TaskSet waiting = some.and(tasks().waiting());
        if (TaskMachine.next(new Waiting(), cause.event(), false) instanceof Finished(JobState outcome)) {
            finish(waiting, outcome, cause);
            changed = waiting;
        }
        TaskSet finished = some.and(outcomes.finished()).minus(outOfRestarts());
        if (TaskMachine.next(new Finished(JobState.FAILED), cause.event(), true) instanceof Waiting) {
            restart(finished, cause);
            changed = changed.plus(finished);
        }
        for (Attempt attempt : activeAttempts()) {
            if (!some.contains(attempt.taskIndex())) {
                continue;
            }
            if (stop(attempt, cause)) {
                changed = changed.plus(TaskSet.of(attempt.taskIndex()));
            } else if (cause.event() == Event.CANCEL
                    && attempt.state() instanceof Attempt.Stopping(var start, var ending)
                    && ending.allowsOwnRequeue()) {
                put(attempt.withState(new Attempt.Stopping(start, ending.withCancel())));
            }
        }
        return changed;
    }

    /** Settles the attempt's outcome, unless an earlier cause has, and tells whether it did. */
    boolean stop(Attempt attempt, EndCause cause) {
        State before = state(attempt);
        if (!(next(attempt, cause.event()) instanceof Stopping after) || after.equals(before)) {
            return false;
        }
        Optional<Ending> overridden = attempt.ending();
        var ending = new Ending(
                after.outcome(),
                cause.reason(),
                cause.message(),
                overridden.map(Ending::time).orElse(now),
                cause.exitCode().or(() -> overridden.map(Ending::exitCode)).orElse(null),
                false);
        put(attempt.withState(new Attempt.Stopping(attempt.start().orElse(null), ending))
                .withGrace(cause.grace(attempt.grace())));
        cause.exitCode().ifPresent(this::recordExit);
        // A workload runs as soon as a pod is bound, and so is often refused only after that.
        if (before instanceof Starting || (standsIn && cause.event() == Event.REFUSED)) {
            LaunchBackoff.delayNextTry(this, cause);
        }
        if (after.outcome() == JobState.PENDING && before instanceof Running) {
            restart(TaskSet.of(attempt.taskIndex()), cause);
        } else if (after.outcome() == JobState.PENDING) {
            events.add(new JobEvent(true, cause.reason().word(), cause.message()));
        }
        return true;
    }

    Attempt setPrograms(Attempt attempt, ProgramProgress progress) {
        return put(attempt.withPrograms(progress));
    }

    void warn(Attempt attempt, List<CardWarning> warnings) {
        put(attempt.withWarnings(warnings));
    }

    /** Lets the attempt go on starting, unless the refusal was a lasting one and has held the job. */
    Attempt withdrawRefusal(Attempt attempt) {
        return holds.held().isEmpty() && next(attempt, Event.REFUSAL_WITHDRAWN) instanceof Starting
                ? put(attempt.withState(new Attempt.Starting()))
                : attempt;
    }

    /** Lets go of the attempt's resources, now that its pods have stopped. */
    void end(Attempt attempt, Instant end, @Nullable Integer exitCode) {
        Ending ending = attempt.ending().orElseThrow();
        put(attempt.withWarnings(List.of())
                .withState(new Attempt.Ended(
                        attempt.start().orElse(null),
                        ending.exitCode() == null ? ending.withExitCode(exitCode) : ending,
                        end)));
        if (next(attempt, Event.STOPPED) instanceof Finished(JobState outcome)) {
            if (exitCode != null && (status.exitCode == null || terms.array() != null)) {
                recordExit(exitCode);
            }
            finish(
                    TaskSet.of(attempt.taskIndex()),
                    outcome,
                    new EndCause(Event.STOPPED, ending.reason(), ending.message()));
        }
    }

    /** Drops the ended attempts that pass the test. The latest stays, to show where the job ran. */
    void forget(Predicate<Attempt> test) {
        if (!attempts.isEmpty()) {
            int latest = attempts.lastEntry().getKey();
            attempts.values()
                    .removeIf(attempt -> attempt.number() != latest && !attempt.isActive() && test.test(attempt));
        }
    }

    /** Asks for the signal to be sent to those of the tasks that run, and returns them. */
    TaskSet signal(TaskSet some, PosixSignal signal, Orders.Target target) {
        List<Attempt> running = attempts.values().stream()
                .filter(attempt -> attempt.ending().isEmpty() && some.contains(attempt.taskIndex()))
                .toList();
        for (Attempt attempt : running) {
            List<Orders.Delivery> earlier = attempt.signals();
            int number = earlier.isEmpty() ? 1 : earlier.getLast().number() + 1;
            put(attempt.withSignals(Stream.concat(
                            earlier.stream().skip(Math.max(0, earlier.size() - MOST_SIGNALS + 1)),
                            Stream.of(new Orders.Delivery(number, signal, target)))
                    .toList()));
        }
        return TaskSet.of(running.stream().mapToInt(Attempt::taskIndex).toArray());
    }

    /** Lets the tasks be tried at once, and returns those that were held. */
    TaskSet release(TaskSet some) {
        status.refusal = null;
        return holds.release(some);
    }

    private Attempt put(Attempt attempt) {
        attempts.put(attempt.number(), attempt);
        return attempt;
    }

    private void finish(TaskSet some, JobState outcome, EndCause cause) {
        if (!some.isEmpty()) {
            outcomes = outcomes.withFinished(some, outcome);
            lastEnding = cause;
        }
    }

    private void restart(TaskSet some, EndCause cause) {
        if (some.isEmpty()) {
            return;
        }
        if (cause.event() == Event.REQUEUE && tasks().waiting().isEmpty()) {
            // Otherwise a job that is requeued at will would have the priority of age without ever waiting.
            status.eligibleTime = null;
        }
        outcomes = outcomes.withRestarted(some);
        if (terms.array() == null) {
            status.startTime = null;
            status.exitCode = null;
            status.signal = null;
        }
        events.add(new JobEvent(cause.event() != Event.REQUEUE, "Requeued", cause.message()));
    }

    private void recordStart(Instant time) {
        if (status.startTime == null) {
            status.startTime = time.toString();
        }
    }

    /** Shells, and container runtimes, report death by signal n as 128 + n. */
    private void recordExit(int code) {
        if (status.exitCode == null || code > status.exitCode) {
            status.exitCode = code;
            status.signal = PosixSignal.behind(code).map(PosixSignal::number).orElse(null);
        }
    }

    private State next(Attempt attempt, Event event) {
        boolean mayRequeue = outcomes.restartsOf(attempt.taskIndex()) < terms.maxRestarts();
        return TaskMachine.next(state(attempt), event, mayRequeue);
    }

    private State stateOf(int task) {
        return attempts.values().stream()
                .filter(attempt -> attempt.isActive() && attempt.taskIndex() == task)
                .map(StatusDraft::state)
                .findFirst()
                .or(() -> outcomes.outcomeOf(task).map(Finished::new))
                .orElseGet(Waiting::new);
    }

    /** The state that a task is in while this is its attempt. */
    private static State state(Attempt attempt) {
        return switch (attempt.state()) {
            case Attempt.Starting _ -> new Starting();
            case Attempt.Running _ -> new Running();
            case Attempt.Stopping stopping -> new Stopping(stopping.ending().outcome());
            case Attempt.Ended _ -> throw new IllegalArgumentException("attempt " + attempt.number() + " has ended");
        };
    }

    private void noteUnlessArray(String reason, String message) {
        if (terms.array() == null) {
            events.add(new JobEvent(false, reason, message));
        }
    }
}
