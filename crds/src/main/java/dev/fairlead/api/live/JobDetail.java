package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a {@link JobRow}, which is sent only on request. It never holds a script, a command or an environment.
 *
 * @param uid the BatchJob's; for one that was restored from a backup, that of its first object
 * @param attempt its number among the job's attempts; 0 for what has not been scheduled
 * @param restarts how often it had been requeued
 * @param message the reason in a sentence
 * @param requested with billing, like {@code allocated}
 * @param allocated empty for what has not been scheduled
 * @param shares what it has or had on each node, in order of rank; the pods of a workload on one node are added up
 * @param cancelledBy the name in the request, as in {@code cancel #by=alice}; nothing vouches for it
 * @param options what its spec says, by sbatch's long option names: {@code gres}, {@code mem}, {@code dependency}; a
 *     stand-in's {@code pod-sets}, such as {@code leader:1,worker:4}; and a heterogeneous job's {@code component-0} and
 *     so on, such as {@code --nodes=2 --gres=gpu:8}
 * @param measured what it really used, in history's answers; null if nothing was measured
 * @param membership by which entry of its account it is charged; null for its owner's general one, or if unknown
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record JobDetail(
        String uid,
        int attempt,
        int restarts,
        String message,
        @Nullable Long eligible,
        int taskCount,
        Map<String, Double> requested,
        Map<String, Double> allocated,
        List<Share> shares,
        boolean backfilled,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        @Nullable String cancelledBy,
        Map<String, String> options,
        @Nullable MeasuredUsage measured,
        @Nullable Membership membership) {

    /** One of which nothing was measured, and that is charged to its owner. */
    public JobDetail(
            String uid,
            int attempt,
            int restarts,
            String message,
            @Nullable Long eligible,
            int taskCount,
            Map<String, Double> requested,
            Map<String, Double> allocated,
            List<Share> shares,
            boolean backfilled,
            @Nullable Integer exitCode,
            @Nullable Integer signal,
            @Nullable String cancelledBy,
            Map<String, String> options) {
        this(
                uid,
                attempt,
                restarts,
                message,
                eligible,
                taskCount,
                requested,
                allocated,
                shares,
                backfilled,
                exitCode,
                signal,
                cancelledBy,
                options,
                null,
                null);
    }

    JobDetail withMeasured(@Nullable MeasuredUsage other) {
        return new JobDetail(
                uid,
                attempt,
                restarts,
                message,
                eligible,
                taskCount,
                requested,
                allocated,
                shares,
                backfilled,
                exitCode,
                signal,
                cancelledBy,
                options,
                other,
                membership);
    }

    /**
     * An entry of an account.
     *
     * @param ofNamespace whether it is that of the job's namespace, and not of its user
     * @param partition null unless it is for that partition alone
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Membership(boolean ofNamespace, @Nullable String partition) {}

    /**
     * A node's part of a job. Its cards are in Slurm's notation, such as {@code gpu:h100:2(IDX:0,1)}, or empty.
     *
     * @param component null unless the job is heterogeneous
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Share(
            String node,
            int tasks,
            int cpus,
            long memoryMiB,
            String cards,
            @Nullable String component) {

        public Share(String node, int tasks, int cpus, long memoryMiB, String cards) {
            this(node, tasks, cpus, memoryMiB, cards, null);
        }
    }
}
