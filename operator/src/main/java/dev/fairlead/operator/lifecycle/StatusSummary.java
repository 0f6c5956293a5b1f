package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.ArrayProgress;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobState;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.api.StatusCondition;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.request.HostList;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Tasks;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives from a draft's tasks and attempts what people and tools read: state, reason, nodes and conditions. */
final class StatusSummary {
    /** Reasons that come and go in any busy queue, and are worth no Event. */
    private static final Set<Reason> ROUTINE =
            Set.of(Reason.NONE, Reason.PRIORITY, Reason.RESOURCES, Reason.JOB_ARRAY_TASK_LIMIT);

    private static final Reason STARTING = new Reason("Starting");

    private final StatusDraft draft;
    private final BatchJobStatus status;
    private final Tasks tasks;
    private final List<Attempt> active;
    private final Function<Attempt, String> programs;

    private StatusSummary(StatusDraft draft, Function<Attempt, String> programs) {
        this.programs = programs;
        this.draft = draft;
        this.status = draft.status;
        this.tasks = draft.tasks();
        this.active = draft.activeAttempts();
    }

    /** The function gives a sentence on the prolog or epilog that an attempt waits for, or an empty text */
    static void write(StatusDraft draft, @Nullable WaitStatus waitStatus, Function<Attempt, String> programs) {
        StatusSummary summary = new StatusSummary(draft, programs);
        summary.writeTasks();
        summary.writeAllocation();
        summary.writeState(waitStatus);
        summary.writeConditions();
    }

    private void writeTasks() {
        int restarts = tasks.outcomes().totalRestarts();
        status.attempts = tasks.attempts().stream().map(AttemptCodec::write).toList();
        status.hold = draft.holds.toStatus();
        status.array = draft.terms.array() == null ? null : progress();
        status.restarts = restarts == 0 ? null : Integer.valueOf(restarts);
    }

    private ArrayProgress progress() {
        ArrayProgress progress = new ArrayProgress();
        // Sorted as the API server returns them, so that an unchanged status compares equal.
        progress.tasks = new TreeMap<>();
        progress.restarts = new TreeMap<>();
        tasks.byState().forEach((state, some) -> progress.tasks.put(state.word(), some.toString()));
        tasks.outcomes()
                .byRestarts()
                .forEach((count, some) -> progress.restarts.put(count.toString(), some.toString()));
        return progress;
    }

    private void writeAllocation() {
        if (draft.terms.array() != null) {
            List<String> names = active.stream()
                    .flatMap(attempt -> attempt.nodes().stream())
                    .map(NodeShare::node)
                    .distinct()
                    .sorted()
                    .toList();
            status.nodeList = names.isEmpty() ? null : HostList.compress(names);
            return;
        }
        boolean ranToTheEnd = tasks.haveAllFinished()
                && lastOutcome().filter(outcome -> outcome != JobState.PENDING).isPresent();
        List<NodeGrant> nodes = ranToTheEnd || !active.isEmpty()
                ? Grants.of(tasks.attempts().getLast().assignment().allocation())
                : List.of();
        String cards = Grants.cards(nodes);
        status.nodeList = nodes.isEmpty() ? null : Grants.nodeList(nodes);
        status.gpus = cards.isEmpty() ? null : cards;
    }

    private Optional<JobState> lastOutcome() {
        return tasks.attempts().isEmpty()
                ? Optional.empty()
                : tasks.attempts().getLast().ending().map(Ending::outcome);
    }

    private void writeState(@Nullable WaitStatus waitStatus) {
        if (tasks.haveAllFinished()) {
            finished();
            return;
        }
        status.endTime = null;
        boolean running = active.stream().anyMatch(attempt -> attempt.state() instanceof Attempt.Running);
        JobState state = running ? JobState.RUNNING : JobState.PENDING;
        if (!tasks.waiting().isEmpty()) {
            waiting(state, waitStatus);
        } else if (running && status.withoutPods != null) {
            set(state, Reason.NONE, "Its pods have stopped. It keeps its room for a moment, in case more are made.");
        } else if (running) {
            String warnings = draft.terms.array() == null ? active.getLast().describeWarnings() : "";
            set(state, Reason.NONE, ("The job is running. " + warnings).strip());
        } else if (active.stream().anyMatch(attempt -> attempt.state() instanceof Attempt.Starting)) {
            String prolog = programs.apply(active.getLast());
            set(state, STARTING, withRefusal(prolog.isEmpty() ? "Its pods are starting." : prolog));
        } else {
            Ending last = active.getLast().ending().orElseThrow();
            String awaited = programs.apply(active.getLast());
            set(JobState.COMPLETING, last.reason().reason(), last.message() + (awaited.isEmpty() ? "" : " " + awaited));
        }
    }

    private void waiting(JobState state, @Nullable WaitStatus waitStatus) {
        Reason before = status.reason == null ? null : new Reason(status.reason);
        if (status.hold != null && tasks.waiting().minus(tasks.held()).isEmpty()) {
            if (tasks.waiting().and(draft.holds.byAdministrator()).isEmpty()) {
                set(state, new Reason(status.hold.reason), status.hold.message);
            } else {
                set(state, Reason.JOB_HELD_ADMIN, status.hold.administratorsMessage());
            }
        } else if (status.refusal != null && draft.now.isBefore(Instant.parse(status.refusal.retryTime))) {
            set(state, EndReason.LAUNCH_FAILURE.reason(), status.refusal.message);
        } else if (waitStatus == null) {
            set(state, Reason.NONE, withRefusal("The scheduler has yet to look at it."));
        } else if (state != status.state
                || !waitStatus.reason().equals(before)
                || !withRefusal(waitStatus.message()).equals(status.message)) {
            set(state, waitStatus.reason(), withRefusal(waitStatus.message()));
            status.plannedStartTime = Objects.toString(waitStatus.plannedStart(), null);
            if (!waitStatus.reason().equals(before) && !ROUTINE.contains(waitStatus.reason())) {
                draft.events.add(new JobEvent(false, waitStatus.reason().word(), waitStatus.message()));
            }
        } else if (status.plannedStartTime == null) {
            status.plannedStartTime = Objects.toString(waitStatus.plannedStart(), null);
        }
    }

    private String withRefusal(String sentence) {
        return status.refusal == null ? sentence : status.refusal.appendedTo(sentence);
    }

    private void finished() {
        EndCause ending = draft.lastEnding;
        if (ending == null) {
            return;
        }
        JobState state = tasks.outcomes().worst();
        int total = tasks.all().size();
        int completed = tasks.outcomes().finishedAs(JobState.COMPLETED).size();
        if (draft.terms.array() == null) {
            set(state, ending.reason().reason(), ending.message());
        } else {
            set(state, Reason.NONE, completed + " of " + total + " tasks completed.");
        }
        boolean ranToTheEnd = draft.terms.array() == null && lastOutcome().equals(Optional.of(state));
        status.endTime = (ranToTheEnd ? tasks.attempts().getLast().end().orElseThrow() : draft.now).toString();
        boolean bad = state != JobState.COMPLETED && state != JobState.CANCELLED;
        draft.events.add(new JobEvent(bad, state.word(), Objects.toString(status.message)));
    }

    private void set(JobState state, Reason reason, String message) {
        status.state = state;
        status.reason = reason.word();
        status.message = message;
        status.plannedStartTime = null;
    }

    private void writeConditions() {
        JobState state = Objects.requireNonNull(status.state);
        boolean failed = state.isFinal() && state != JobState.COMPLETED;
        String message = Objects.toString(status.message);
        status.conditions = Stream.of(
                        condition("Scheduled", status.nodeList != null || status.startTime != null, ""),
                        condition("Started", status.startTime != null, ""),
                        condition("Finished", state.isFinal(), message),
                        condition("Complete", state == JobState.COMPLETED, message),
                        condition("Failed", failed, message),
                        condition("Reconciling", !state.isFinal(), message),
                        condition("Stalled", failed, message))
                .filter(StatusCondition::holds)
                .map(condition -> condition.following(status.conditions))
                .toList();
    }

    private StatusCondition condition(String type, boolean holds, String message) {
        return StatusCondition.of(
                type, holds, Objects.requireNonNull(status.state).word(), message, draft.now);
    }
}
