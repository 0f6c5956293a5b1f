package dev.fairlead.dependency;

import dev.fairlead.array.TaskNumbers;
import dev.fairlead.array.TaskSet;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a job that others depend on has come. A job that is not an array has the one task 0.
 *
 * @param waiting tasks that have yet to start
 * @param unsuccessful tasks that ended in any other way than with exit code 0
 * @param began when the first task started, or the job ended without starting
 */
public record Predecessor(
        boolean array,
        TaskSet tasks,
        TaskSet waiting,
        TaskSet succeeded,
        TaskSet unsuccessful,
        @Nullable Instant began) {

    /** What a number so far above the job's own stands for, if its first task has the job's number. */
    public Optional<Predecessor> numbered(long offset) {
        return numbered(offset, 0, new TaskNumbers(0, tasks));
    }

    /** What a number stands for: the whole job if it is the job's own, and otherwise one task or nothing. */
    public Optional<Predecessor> numbered(long number, long own, TaskNumbers ofTasks) {
        return number == own
                ? Optional.of(this)
                : ofTasks.taskOf(number).stream()
                        .mapToObj(task -> only(TaskSet.of(task)))
                        .findFirst();
    }

    boolean hasEnded() {
        return tasks.minus(succeeded).minus(unsuccessful).isEmpty();
    }

    Predecessor only(TaskSet some) {
        return new Predecessor(
                false, tasks.and(some), waiting.and(some), succeeded.and(some), unsuccessful.and(some), began);
    }
}
