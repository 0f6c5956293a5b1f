package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("One start of a job or array task. It is recorded here before any of its pods exists.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class JobAttempt {
    @JsonPropertyDescription("The attempt's number within the job, from 1. The tasks of an array share one sequence.")
    public int number;

    @JsonPropertyDescription("The task's index, in an array.")
    public @Nullable Integer task;

    @JsonPropertyDescription("The partition that it runs in.")
    public String partition = "";

    @JsonPropertyDescription("The QOS that it runs under.")
    public String qos = "";

    @JsonPropertyDescription("The account that it is charged to.")
    public String account = "";

    @JsonPropertyDescription("How long it may run; unset if there is no limit.")
    public @Nullable Long timeLimitSeconds;

    @JsonPropertyDescription("The user who is charged within the account. Unset if the namespace is charged.")
    public @Nullable String chargedUser;

    @JsonPropertyDescription("Whether it is charged to a member's entry that is restricted to this partition.")
    public @Nullable Boolean chargedByPartition;

    @JsonPropertyDescription("Its price, fixed when it was scheduled. If unset, the current policy's price applies.")
    public @Nullable AttemptPrice price;

    @JsonPropertyDescription("Its priority when it was scheduled.")
    public @Nullable Long priority;

    @JsonPropertyDescription("Whether it started ahead of a job of higher priority.")
    public @Nullable Boolean backfilled;

    @JsonPropertyDescription("What it has on each node, in order of rank.")
    public List<NodeGrant> nodes = List.of();

    @JsonPropertyDescription(
            "The list of nodes as gzipped JSON in base64. It replaces nodes when the attempt has more than"
                    + " 4096 pods and cards in total.")
    public @Nullable String gzippedNodes;

    @JsonPropertyDescription("The licences that it holds.")
    public @Nullable String licenses;

    @JsonPropertyDescription("Whether it shares its nodes only with jobs of the same owner.")
    public @Nullable Boolean exclusiveUser;

    @JsonPropertyDescription(
            "What each pod requests beyond the allocation, such as for sidecars: cpuMillis, memoryMiB and"
                    + " other resources.")
    public Map<String, Long> overhead = Map.of();

    @JsonPropertyDescription("When the scheduler chose its nodes.")
    public String scheduledTime = "";

    @JsonPropertyDescription("When the plan expects it to start. Unset once it has started.")
    public @Nullable String expectedStartTime;

    @JsonPropertyDescription(
            "When a job of higher priority or a reservation needs its nodes. If it starts late, its time"
                    + " limit is cut so that it ends by then. Unset once it has started.")
    public @Nullable String endBy;

    @JsonPropertyDescription(
            "The shortest time limit to which endBy may cut it. If less time is left, it gives up its nodes"
                    + " and waits again.")
    public @Nullable Long minTimeSeconds;

    @JsonPropertyDescription(
            "When its first container started, or an estimate if the node was lost. The time limit and the"
                    + " charge count from then.")
    public @Nullable String startTime;

    @JsonPropertyDescription("When it ended or was told to stop.")
    public @Nullable String stopTime;

    @JsonPropertyDescription(
            "The time between TERM and KILL: its pods' grace period, plus the graceTime if it is preempted.")
    public long graceSeconds;

    @JsonPropertyDescription("The nodes whose prologs have yet to end. Its pods are created once all have passed.")
    public List<String> prologNodes = List.of();

    @JsonPropertyDescription("When its prologs had ended.")
    public @Nullable String prologEndTime;

    @JsonPropertyDescription("The nodes whose epilogs have yet to run. A lost node stays listed until it returns.")
    public List<String> epilogNodes = List.of();

    @JsonPropertyDescription("When its containers had stopped and its epilogs could start.")
    public @Nullable String epilogStartTime;

    @JsonPropertyDescription("How long the plan allows for its epilogs.")
    public @Nullable Long epilogSeconds;

    @JsonPropertyDescription("When its last container had stopped.")
    public @Nullable String endTime;

    @JsonPropertyDescription(
            "The state that the job or task will have once the pods have stopped. Pending means that it is requeued.")
    public @Nullable JobState outcome;

    @JsonPropertyDescription("Whether it was cancelled after its outcome was decided. It cannot be requeued then.")
    public @Nullable Boolean cancelled;

    @JsonPropertyDescription("The exit code of the container that ended the attempt, or else of its first container.")
    public @Nullable Integer exitCode;

    @JsonPropertyDescription("The latest signals that were requested, each with its sequence number, name and target.")
    public List<String> signals = List.of();

    @JsonPropertyDescription("The warnings about its use of its cards. They are cleared when it ends.")
    public List<AttemptWarning> warnings = List.of();

    @JsonPropertyDescription("Why it ended, as Slurm's reason code.")
    public @Nullable String reason;

    @JsonPropertyDescription("The reason, explained in a sentence.")
    public @Nullable String message;
}
