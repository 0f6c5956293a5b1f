package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Where the job stands. Only the operator writes it.")
public final class BatchJobStatus extends ReconciledStatus implements Cloneable {
    @JsonPropertyDescription("The job's number, unique in the cluster.")
    public @Nullable Long id;

    @JsonPropertyDescription("The job number of an array's first task. The other tasks have the numbers that follow. If"
            + " unset, it equals id.")
    public @Nullable Long firstTaskId;

    @JsonPropertyDescription("Set by fairlead restore: the job's identity in the cluster that was backed up.")
    public @Nullable JobOrigin origin;

    @JsonPropertyDescription("The job's state. An array is Running while any task is, and ends as its worst task did.")
    public @Nullable JobState state;

    @JsonPropertyDescription("Why the job waits or ended, as Slurm's reason code.")
    public @Nullable String reason;

    @JsonPropertyDescription("The reason, explained in a sentence.")
    public @Nullable String message;

    @JsonPropertyDescription("The partitions that the job may use, with the default filled in.")
    public @Nullable String partition;

    @JsonPropertyDescription("The account that is charged.")
    public @Nullable String account;

    @JsonPropertyDescription(
            "The job's owner, by the short name of their Identity. Unset if the job belongs to its namespace.")
    public @Nullable String user;

    @JsonPropertyDescription("The Kubernetes user names of its owner's Identity, any of which may change the job.")
    public List<String> ownerNames = List.of();

    @JsonPropertyDescription("The QOS that it runs under.")
    public @Nullable String qos;

    @JsonPropertyDescription("Its time limit, with the default filled in.")
    public @Nullable String timeLimit;

    @JsonPropertyDescription("The nodes that it has, or last had, as a host list.")
    public @Nullable String nodeList;

    @JsonPropertyDescription("The cards that it has, or last had, in Slurm's notation.")
    public @Nullable String gpus;

    @JsonPropertyDescription(
            "When the job became eligible, so that only the queue kept it waiting. Its age for priority"
                    + " counts from then.")
    public @Nullable String eligibleTime;

    @JsonPropertyDescription(
            "The value of spec.timeLimit that the operator last saw. An edit changes the limit of a running"
                    + " job only if it differs from this.")
    public @Nullable String observedTimeLimit;

    @JsonPropertyDescription("The planned start. It is updated only when the reason changes.")
    public @Nullable String plannedStartTime;

    @JsonPropertyDescription("When its containers started; for an array, the first task's.")
    public @Nullable String startTime;

    @JsonPropertyDescription("When it reached its final state.")
    public @Nullable String endTime;

    @JsonPropertyDescription("Its exit code; for an array, the highest so far.")
    public @Nullable Integer exitCode;

    @JsonPropertyDescription("The signal that killed it, if one did.")
    public @Nullable Integer signal;

    @JsonPropertyDescription("How often it has been requeued; for an array, all tasks together.")
    public @Nullable Integer restarts;

    @JsonPropertyDescription("The number of its latest attempt.")
    public @Nullable Integer lastAttempt;

    @JsonPropertyDescription(
            "The latest attempt, and any others that still hold resources or have not been charged yet.")
    public List<JobAttempt> attempts = List.of();

    @JsonPropertyDescription("The tasks of an array, by state.")
    public @Nullable ArrayProgress array;

    @JsonPropertyDescription("The hold on the job or on some of its tasks, if there is one.")
    public @Nullable JobHold hold;

    @JsonPropertyDescription("Why Kubernetes would not start the latest attempt, and when the job is tried again.")
    public @Nullable LaunchRefusal refusal;

    @JsonPropertyDescription("Set while the workload that the job represents has no pods.")
    public @Nullable WithoutPods withoutPods;

    @JsonPropertyDescription("The result of the request in the annotation fairlead.dev/request.")
    public @Nullable RequestReceipt request;

    @JsonPropertyDescription("What scontrol update has changed.")
    public @Nullable JobUpdates updates;

    /** A copy that shares the values of the fields. */
    public BatchJobStatus copy() {
        try {
            return (BatchJobStatus) clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
