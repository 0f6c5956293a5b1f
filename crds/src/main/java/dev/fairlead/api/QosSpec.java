package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "The settings of a QOS, as in sacctmgr. The QOS normal always exists, and has no effect unless you define it.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class QosSpec {
    public enum Flag {
        @JsonProperty("DenyOnLimit")
        DENY_ON_LIMIT,
        @JsonProperty("EnforceUsageThreshold")
        ENFORCE_USAGE_THRESHOLD,
        @JsonProperty("NoReserve")
        NO_RESERVE,
        @JsonProperty("OverPartQOS")
        OVER_PART_QOS,
        @JsonProperty("PartitionMaxNodes")
        PARTITION_MAX_NODES,
        @JsonProperty("PartitionMinNodes")
        PARTITION_MIN_NODES,
        @JsonProperty("PartitionTimeLimit")
        PARTITION_TIME_LIMIT,
        @JsonProperty("Relative")
        RELATIVE,
        @JsonProperty("RequiresReservation")
        REQUIRES_RESERVATION
    }

    @JsonPropertyDescription(
            "The name by which jobs and other objects refer to this QOS, if Kubernetes does not allow it as"
                    + " metadata.name.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String slurmName;

    @JsonPropertyDescription(
            "The QOS factor in a job's priority. It is divided by the highest value of any Qos. Default: 0.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priority;

    @JsonPropertyDescription("Multiplies what its jobs are charged. Default: 1.")
    @ValidationRule(value = "self >= 0.0 && self <= 1000000.0", message = "must be from 0 to 1000000, such as 0.5")
    public @Nullable Double usageFactor;

    @JsonPropertyDescription(
            "Its usage never decays and is never reset, so a spent grpTresMins budget does not come back.")
    public @Nullable Boolean noDecay;

    @JsonPropertyDescription("Its limits. Each overrides the same limit of users and accounts.")
    public @Nullable LimitsSpec limits;

    @JsonPropertyDescription("The least that a job must ask for, such as gres/gpu=1.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String minTresPerJob;

    @JsonPropertyDescription("The most resources that the running jobs of one account may hold together.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresPerAccount;

    @JsonPropertyDescription(
            "The most resource-minutes that the running jobs of one account may have left, counted up to"
                    + " their time limits.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresRunMinsPerAccount;

    @JsonPropertyDescription(
            "The most resource-minutes that the running jobs of one user may have left, counted up to their"
                    + " time limits.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresRunMinsPerUser;

    @JsonPropertyDescription("How many jobs one account may have running.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer maxJobsPerAccount;

    @JsonPropertyDescription("How many jobs one account may have running or queued.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer maxSubmitJobsPerAccount;

    @JsonPropertyDescription("How many waiting jobs of one account may gain priority with age at one time.")
    @Min(0)
    public @Nullable Integer maxJobsAccruePerAccount;

    @JsonPropertyDescription("Backfill reserves no resources for its waiting jobs whose priority is below this.")
    @Min(0)
    public @Nullable Integer minPriorityThreshold;

    @JsonPropertyDescription("Multiplies the limits on resources that users and accounts set for its jobs. Default: 1.")
    @ValidationRule(value = "self > 0.0 && self <= 1000000.0", message = "must be above 0 and at most 1000000")
    public @Nullable Double limitFactor;

    @JsonPropertyDescription(
            "Slurm's flags of a QOS, such as DenyOnLimit or OverPartQOS. For NoDecay, set the field noDecay.")
    @Size(max = 16)
    public List<Flag> flags = List.of();

    @JsonPropertyDescription("With the flag EnforceUsageThreshold, jobs wait while their association's share divided"
            + " by its usage is below this.")
    @ValidationRule(value = "self >= 0.0 && self <= 1000000.0", message = "must be from 0 to 1000000, such as 0.5")
    public @Nullable Double usageThreshold;

    @JsonPropertyDescription(
            "The QOS whose jobs may be preempted by jobs of this one. It applies if the SchedulingPolicy's"
                    + " preemption.by is Qos.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> preempt = List.of();

    @JsonPropertyDescription(
            "What happens to its jobs when they are preempted. With Never, they are not preempted. Default:"
                    + " the SchedulingPolicy's preemption.mode.")
    public @Nullable PreemptMode preemptMode;

    @JsonPropertyDescription("How long its jobs have to finish once they are preempted, such as 120s.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String graceTime;

    @JsonPropertyDescription("How long its jobs run before they can be preempted. Default: the SchedulingPolicy's.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String preemptExemptTime;

    @JsonPropertyDescription("The part of the grpTresMins budget that was spent before Fairlead, such as"
            + " cpu=600,gres/gpu=60. It is counted once. If you change a value, only the difference is added.")
    @Size(max = 4096)
    public @Nullable String importedTresMinutes;

    @JsonPropertyDescription(
            "The seconds of the grpWall budget that were spent before Fairlead. They are counted once, like"
                    + " importedTresMinutes.")
    @Min(0)
    public @Nullable Long importedWallSeconds;
}
