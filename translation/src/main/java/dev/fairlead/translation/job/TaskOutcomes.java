package dev.fairlead.translation.job;

import dev.fairlead.api.ArrayProgress;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobState;
import dev.fairlead.array.TaskSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** How those of a job's tasks ended that have, and how often each task was requeued. */
public final class TaskOutcomes {
    private static final TaskOutcomes NONE = new TaskOutcomes(Map.of(), Map.of());

    /** An array ends in the first of these states that any of its tasks ended in. */
    private static final List<JobState> WORST_FIRST = List.of(
            JobState.FAILED,
            JobState.OUT_OF_MEMORY,
            JobState.TIMEOUT,
            JobState.NODE_FAIL,
            JobState.PREEMPTED,
            JobState.DEADLINE,
            JobState.CANCELLED,
            JobState.COMPLETED);

    private final Map<JobState, TaskSet> byState;
    private final Map<Integer, TaskSet> byRestarts;

    private TaskOutcomes(Map<JobState, TaskSet> byState, Map<Integer, TaskSet> byRestarts) {
        this.byState = withoutEmpty(byState);
        this.byRestarts = withoutEmpty(byRestarts);
    }

    static TaskOutcomes of(BatchJobStatus status, TaskSet all) {
        Map<JobState, TaskSet> byState = new HashMap<>();
        Map<Integer, TaskSet> byRestarts = new HashMap<>();
        ArrayProgress array = status.array;
        if (array != null) {
            WORST_FIRST.forEach(state -> byState.put(state, TaskSet.parse(array.tasks.getOrDefault(state.word(), ""))));
            array.restarts.forEach((count, tasks) -> byRestarts.put(Integer.valueOf(count), TaskSet.parse(tasks)));
        } else {
            if (status.state != null && status.state.isFinal()) {
                byState.put(status.state, all);
            }
            if (status.restarts != null && status.restarts > 0) {
                byRestarts.put(status.restarts, all);
            }
        }
        return byState.isEmpty() && byRestarts.isEmpty() ? NONE : new TaskOutcomes(byState, byRestarts);
    }

    public TaskSet finished() {
        return byState.values().stream().reduce(TaskSet.NONE, TaskSet::plus);
    }

    public TaskSet finishedAs(JobState state) {
        return byState.getOrDefault(state, TaskSet.NONE);
    }

    public Optional<JobState> outcomeOf(int task) {
        return WORST_FIRST.stream()
                .filter(state -> finishedAs(state).contains(task))
                .findFirst();
    }

    /** The final states, from the one that decides an array's own down to Completed. */
    public static List<JobState> worstFirst() {
        return WORST_FIRST;
    }

    /** Some task must have finished. */
    public JobState worst() {
        return WORST_FIRST.stream().filter(byState::containsKey).findFirst().orElseThrow();
    }

    /** The tasks that have been requeued, by how often. */
    public Map<Integer, TaskSet> byRestarts() {
        return byRestarts;
    }

    public int restartsOf(int task) {
        return byRestarts.entrySet().stream()
                .filter(entry -> entry.getValue().contains(task))
                .mapToInt(Map.Entry::getKey)
                .findFirst()
                .orElse(0);
    }

    public int totalRestarts() {
        return byRestarts.entrySet().stream()
                .mapToInt(entry -> entry.getKey() * entry.getValue().size())
                .sum();
    }

    public TaskOutcomes withFinished(TaskSet tasks, JobState state) {
        Map<JobState, TaskSet> next = new HashMap<>(byState);
        next.merge(state, tasks, TaskSet::plus);
        return new TaskOutcomes(next, byRestarts);
    }

    /** Counts a restart for each of the tasks, and forgets how they had ended. */
    public TaskOutcomes withRestarted(TaskSet tasks) {
        Map<JobState, TaskSet> states = new HashMap<>(byState);
        states.replaceAll((_, set) -> set.minus(tasks));
        Map<Integer, TaskSet> counts = new HashMap<>();
        byRestarts.forEach((count, set) -> {
            counts.merge(count, set.minus(tasks), TaskSet::plus);
            counts.merge(count + 1, set.and(tasks), TaskSet::plus);
        });
        counts.merge(1, byRestarts.values().stream().reduce(tasks, TaskSet::minus), TaskSet::plus);
        return new TaskOutcomes(states, counts);
    }

    private static <K> Map<K, TaskSet> withoutEmpty(Map<K, TaskSet> sets) {
        return sets.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
