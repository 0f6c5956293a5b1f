package dev.fairlead.cli.queue;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The rows of one array, gathered by state. */
final class ArrayTasks {
    private final Map<SlurmState, TaskSet> byState = new EnumMap<>(SlurmState.class);

    ArrayTasks(List<JobRow> rows) {
        for (JobRow row : rows) {
            if (row.tasks() != null) {
                byState.merge(row.state(), TaskSet.parse(row.tasks()), TaskSet::plus);
            }
        }
    }

    boolean areSeveral() {
        return count() > 1;
    }

    String outcome() {
        return byState.getOrDefault(SlurmState.COMPLETED, TaskSet.NONE).size() + " of " + count() + " tasks completed.";
    }

    /** Such as {@code FAILED: 3,7-9}. */
    Stream<String> byState() {
        return byState.entrySet().stream().map(each -> each.getKey() + ": " + each.getValue());
    }

    private int count() {
        return byState.values().stream().mapToInt(TaskSet::size).sum();
    }
}
