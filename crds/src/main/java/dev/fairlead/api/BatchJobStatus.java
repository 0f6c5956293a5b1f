package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Where the job stands. Only the operator writes it.")
public final class BatchJobStatus extends ReconciledStatus implements Cloneable {
    @JsonPropertyDescription("The job's number, unique in the cluster.")
    public @Nullable Long id;

    @JsonPropertyDescription("The number of an array's first task, which the others follow. If unset, it is id.")
    public @Nullable Long firstTaskId;

    @JsonPropertyDescription("Set by fairlead restore: what the job was in the cluster that it comes from.")
    public @Nullable JobOrigin origin;

    @JsonPropertyDescription("The job's state. An array is Running while any task is, and ends as its worst task did.")
    public @Nullable JobState state;

    @JsonPropertyDescription("Why the job waits or ended, in Slurm's word.")
    public @Nullable String reason;

    @JsonPropertyDescription("The same in a sentence.")
    public @Nullable String message;

    @JsonPropertyDescription("The partitions that the job may use, with the default filled in.")
    public @Nullable String partition;

    @JsonPropertyDescription("The account that is charged.")
    public @Nullable String account;

    @JsonPropertyDescription(
            "Whose job it is, by the short name of their Identity; unset if it belongs to its namespace.")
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

    @JsonPropertyDescription("Since when nothing but the queue has kept it waiting. Its age counts from then.")
    public @Nullable String eligibleTime;

    @JsonPropertyDescription("spec.timeLimit as last read. Only a change to it changes the limit of a running job.")
    public @Nullable String observedTimeLimit;

    @JsonPropertyDescription("When the plan expected it to start, as of the last change of reason.")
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

    @JsonPropertyDescription("Attempts that hold resources or have yet to be charged, and the latest one.")
    public List<JobAttempt> attempts = List.of();

    @JsonPropertyDescription("The tasks of an array, by state.")
    public @Nullable ArrayProgress array;

    @JsonPropertyDescription("What is held, and why.")
    public @Nullable JobHold hold;

    @JsonPropertyDescription("Why Kubernetes would not start the latest attempt, and when the next may be.")
    public @Nullable LaunchRefusal refusal;

    @JsonPropertyDescription("Set while the workload that the job stands for has no pod.")
    public @Nullable WithoutPods withoutPods;

    @JsonPropertyDescription("What became of the request in the annotation fairlead.dev/request.")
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
