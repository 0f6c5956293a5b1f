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
    @JsonPropertyDescription("Counts the job's attempts from 1; the tasks of an array share one count.")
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

    @JsonPropertyDescription("The user whose share of the account it is charged to; unset if it is the namespace's.")
    public @Nullable String chargedUser;

    @JsonPropertyDescription("Whether it is charged to an entry of the account that is for its partition alone.")
    public @Nullable Boolean chargedByPartition;

    @JsonPropertyDescription("Its price, as fixed when it was scheduled. Without one it pays what the policy now says.")
    public @Nullable AttemptPrice price;

    @JsonPropertyDescription("Its priority when it was scheduled.")
    public @Nullable Long priority;

    @JsonPropertyDescription("Whether it started ahead of a job of higher priority.")
    public @Nullable Boolean backfilled;

    @JsonPropertyDescription("What it has on each node, in order of rank.")
    public List<NodeGrant> nodes = List.of();

    @JsonPropertyDescription("In place of nodes, if it has more than 4096 pods and cards together: the same list as"
            + " JSON, gzipped and in base64.")
    public @Nullable String gzippedNodes;

    @JsonPropertyDescription("The licences that it holds.")
    public @Nullable String licenses;

    @JsonPropertyDescription("Whether it shares its nodes only with jobs of the same owner.")
    public @Nullable Boolean exclusiveUser;

    @JsonPropertyDescription(
            "What each pod takes besides, for sidecars and the like: cpuMillis, memoryMiB, and other resources.")
    public Map<String, Long> overhead = Map.of();

    @JsonPropertyDescription("When the scheduler chose its nodes.")
    public String scheduledTime = "";

    @JsonPropertyDescription("Until it has started, when the plan expects it to.")
    public @Nullable String expectedStartTime;

    @JsonPropertyDescription(
            "Until it has started, when a job ahead or a reservation needs its nodes. A late start shortens it to end by then.")
    public @Nullable String endBy;

    @JsonPropertyDescription("The least that endBy may shorten its limit to. If less would be left, it gives way.")
    public @Nullable Long minTimeSeconds;

    @JsonPropertyDescription(
            "When its first container started, or may have on a node that was lost. Time limit and charge count from then.")
    public @Nullable String startTime;

    @JsonPropertyDescription("When it ended or was told to stop.")
    public @Nullable String stopTime;

    @JsonPropertyDescription("How long it has between TERM and KILL: its pods' grace, and a preemption's on top.")
    public long graceSeconds;

    @JsonPropertyDescription("The nodes whose prologs have yet to end. Its pods are created once all have passed.")
    public List<String> prologNodes = List.of();

    @JsonPropertyDescription("When its prologs had ended.")
    public @Nullable String prologEndTime;

    @JsonPropertyDescription("The nodes that are owed their epilogs. One that was lost stays here until it returns.")
    public List<String> epilogNodes = List.of();

    @JsonPropertyDescription("When its containers had stopped and its epilogs fell due.")
    public @Nullable String epilogStartTime;

    @JsonPropertyDescription("How long the plan allows for its epilogs.")
    public @Nullable Long epilogSeconds;

    @JsonPropertyDescription("When its last container had stopped.")
    public @Nullable String endTime;

    @JsonPropertyDescription("The state that it leads to once its pods have stopped; Pending if it is requeued.")
    public @Nullable JobState outcome;

    @JsonPropertyDescription("Whether it was cancelled after its outcome was settled, which rules out a requeue.")
    public @Nullable Boolean cancelled;

    @JsonPropertyDescription("The exit code of the container that ended it, or else of its first.")
    public @Nullable Integer exitCode;

    @JsonPropertyDescription(
            "The latest signals that were asked for, each as its number in a row, its name and whom it is for.")
    public List<String> signals = List.of();

    @JsonPropertyDescription("Until it has ended, what is wrong with its use of its cards.")
    public List<AttemptWarning> warnings = List.of();

    @JsonPropertyDescription("Why it ended, in Slurm's word.")
    public @Nullable String reason;

    @JsonPropertyDescription("The same in a sentence.")
    public @Nullable String message;
}
