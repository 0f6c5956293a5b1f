package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code squeue} or {@code sacct}: a job, one attempt of it, one task of an array, or several tasks that
 * are alike.
 *
 * @param id the job's number; for tasks, the array's
 * @param tasks null unless it is of an array: one index, or ranges such as {@code 2-9,12}
 * @param rawId Slurm's JobIdRaw: for a single task its own number, and otherwise {@code id}
 * @param throttle how many of the array's tasks may run at once
 * @param object the BatchJob's name
 * @param user null if the job belongs to its namespace
 * @param partition several, joined by commas, while it waits for any of them; empty if none could be resolved
 * @param state PENDING, with the reason Starting and a node list, until its containers have started
 * @param priority as the scheduler ranks it just now, or did when it started; otherwise 0
 * @param nodes how many it has, or else the fewest that it asks for; cpus, rounded up, memory and gpus likewise, in all
 * @param nodeList what it has or had, as a host list
 * @param plannedNodes where a waiting job is planned to run
 * @param timeLimit in seconds; null if it has none
 * @param start for a waiting job, when it is planned to
 * @param workload the kind and name of the workload that it stands in for, such as {@code JobSet/train}, if any
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobRow(
        long id,
        @Nullable String tasks,
        long rawId,
        @Nullable Integer throttle,
        String name,
        String namespace,
        String object,
        @Nullable String user,
        String account,
        String partition,
        String qos,
        SlurmState state,
        String reason,
        long priority,
        int nodes,
        int cpus,
        long memoryMiB,
        double gpus,
        @Nullable String nodeList,
        @Nullable String plannedNodes,
        @Nullable Long timeLimit,
        long submit,
        @Nullable Long start,
        @Nullable Long end,
        @Nullable JobDetail detail,
        @Nullable String workload) {
    private static final Pattern BETWEEN_INDEXES = Pattern.compile("[-,]");

    /** A row of a job that is no stand-in. */
    public JobRow(
            long id,
            @Nullable String tasks,
            long rawId,
            @Nullable Integer throttle,
            String name,
            String namespace,
            String object,
            @Nullable String user,
            String account,
            String partition,
            String qos,
            SlurmState state,
            String reason,
            long priority,
            int nodes,
            int cpus,
            long memoryMiB,
            double gpus,
            @Nullable String nodeList,
            @Nullable String plannedNodes,
            @Nullable Long timeLimit,
            long submit,
            @Nullable Long start,
            @Nullable Long end,
            @Nullable JobDetail detail) {
        this(
                id,
                tasks,
                rawId,
                throttle,
                name,
                namespace,
                object,
                user,
                account,
                partition,
                qos,
                state,
                reason,
                priority,
                nodes,
                cpus,
                memoryMiB,
                gpus,
                nodeList,
                plannedNodes,
                timeLimit,
                submit,
                start,
                end,
                detail,
                null);
    }

    /** The name that Slurm's USER column shows and its filters match: the user, or else the namespace. */
    public String owner() {
        return user == null ? namespace : user;
    }

    /** The id as Slurm shows it: {@code 12}, {@code 12_3} or {@code 12_[4-9%2]}. */
    public String label() {
        if (tasks == null) {
            return Long.toString(id);
        }
        boolean several = tasks.contains("-") || tasks.contains(",");
        return id + "_" + (several ? "[" + tasks + (throttle == null ? "" : "%" + throttle) + "]" : tasks);
    }

    /** What it really used, if it has its detail and that was measured. */
    public Optional<MeasuredUsage> measured() {
        return Optional.ofNullable(detail).map(JobDetail::measured);
    }

    /** This row with other figures, if it has its detail. */
    public JobRow withMeasured(@Nullable MeasuredUsage measured) {
        return detail == null ? this : with(tasks, rawId, start, plannedNodes, detail.withMeasured(measured));
    }

    /** This row for some of its tasks. A planned start is that of the first, and says nothing of the others. */
    public JobRow withTasks(String someTasks, long theirRawId) {
        boolean isPlanned = state == SlurmState.PENDING && nodeList == null && start != null;
        return isPlanned && tasks != null && !firstOf(tasks).equals(firstOf(someTasks))
                ? with(someTasks, theirRawId, null, null, detail)
                : with(someTasks, theirRawId, start, plannedNodes, detail);
    }

    /** This waiting row with another planned start and other planned nodes, or with none. */
    public JobRow withPlan(@Nullable Long plannedStart, @Nullable String onNodes) {
        return with(tasks, rawId, plannedStart, onNodes, detail);
    }

    private static String firstOf(String tasks) {
        return BETWEEN_INDEXES.split(tasks, 2)[0];
    }

    private JobRow with(
            @Nullable String someTasks,
            long theirRawId,
            @Nullable Long theirStart,
            @Nullable String theirPlannedNodes,
            @Nullable JobDetail theirDetail) {
        return new JobRow(
                id,
                someTasks,
                theirRawId,
                throttle,
                name,
                namespace,
                object,
                user,
                account,
                partition,
                qos,
                state,
                reason,
                priority,
                nodes,
                cpus,
                memoryMiB,
                gpus,
                nodeList,
                theirPlannedNodes,
                timeLimit,
                submit,
                theirStart,
                end,
                theirDetail,
                workload);
    }

    /** This row for tasks that were removed with their job before they had ended. */
    public JobRow cancelledAt(long time) {
        JobDetail rest = detail == null
                ? null
                : new JobDetail(
                        detail.uid(),
                        0,
                        detail.restarts(),
                        "The job was deleted.",
                        detail.eligible(),
                        detail.taskCount(),
                        detail.requested(),
                        Map.of(),
                        List.of(),
                        false,
                        null,
                        null,
                        null,
                        detail.options(),
                        null,
                        detail.membership());
        return new JobRow(
                id,
                tasks,
                rawId,
                throttle,
                name,
                namespace,
                object,
                user,
                account,
                partition,
                qos,
                SlurmState.CANCELLED,
                "None",
                0,
                nodes,
                cpus,
                memoryMiB,
                gpus,
                null,
                null,
                timeLimit,
                submit,
                null,
                time,
                rest,
                workload);
    }
}
