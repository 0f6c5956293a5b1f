package dev.fairlead.operator.lifecycle;

import dev.fairlead.array.TaskSet;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.Person;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduling loop last made of a job that has waiting tasks.
 *
 * @param revision that of the job which it read
 * @param owner unset if the job belongs to its namespace
 * @param defaults unset while the job's partition, account or QOS cannot be resolved
 */
public record WaitStatus(
        long revision,
        long id,
        @Nullable Person owner,
        @Nullable Defaults defaults,
        Eligibility eligibility,
        Reason reason,
        String message,
        @Nullable Instant plannedStart,
        OfTasks tasks) {
    /**
     * What is stored of a job that has been updated.
     *
     * @param dependencyMet the tasks that no dependency holds back, if one has been updated
     * @param obstacles what keeps each variant out of the queue, by its tasks
     */
    public record OfTasks(TaskSet dependencyMet, Map<TaskSet, Obstacle> obstacles) {
        public static final OfTasks NONE = new OfTasks(TaskSet.NONE, Map.of());
    }

    public record Obstacle(Reason reason, String message) {}

    public enum Eligibility {
        /** It competes in the queue, and its age accrues. */
        ELIGIBLE,
        /** Something other than the queue keeps it waiting. */
        BLOCKED,
        /** Its spec contradicts itself, which no change of policy or nodes can mend. */
        INVALID
    }

    /** What the job runs under, given or by default. */
    public record Defaults(String partition, String account, String qos, String timeLimit) {}
}
