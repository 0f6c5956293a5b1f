package dev.fairlead.array;

import java.util.OptionalInt;

/**
 * The job numbers of an array's tasks, which are in a row in the order of their indexes.
 *
 * @param first that of the lowest index
 */
public record TaskNumbers(long first, TaskSet tasks) {

    /** For a new job. Several tasks follow its number, so that none stands for both a task and the whole array. */
    public static TaskNumbers ofNewJob(long number, TaskSet tasks) {
        return new TaskNumbers(tasks.size() > 1 ? number + 1 : number, tasks);
    }

    public long numberOf(int task) {
        return first + tasks.countBelow(task);
    }

    public OptionalInt taskOf(long number) {
        return number < first || number >= end()
                ? OptionalInt.empty()
                : tasks.stream().skip(number - first).findFirst();
    }

    /** The number above the last. */
    public long end() {
        return first + tasks.size();
    }
}
