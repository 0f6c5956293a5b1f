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

@JsonClassDescription("What sacctmgr knows of a QOS. One named normal exists until it is defined, and changes nothing.")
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

    @JsonPropertyDescription("Its priority, which counts as a fraction of the highest of any Qos. Default: 0.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priority;

    @JsonPropertyDescription("Multiplies what its jobs are charged. Default: 1.")
    @ValidationRule(value = "self >= 0.0 && self <= 1000000.0", message = "must be from 0 to 1000000, such as 0.5")
    public @Nullable Double usageFactor;

    @JsonPropertyDescription("Its usage neither decays nor is reset, so its grpTresMins is spent for good.")
    public @Nullable Boolean noDecay;

    @JsonPropertyDescription("Its limits, each of which takes the place of the same limit of users and accounts.")
    public @Nullable LimitsSpec limits;

    @JsonPropertyDescription("The least that a job must ask for, such as gres/gpu=1.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String minTresPerJob;

    @JsonPropertyDescription("What the running jobs of one account may hold.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresPerAccount;

    @JsonPropertyDescription("The resource-minutes that the running jobs of one account may have left to run.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresRunMinsPerAccount;

    @JsonPropertyDescription("The resource-minutes that the running jobs of one user may have left to run.")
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

    @JsonPropertyDescription("Backfill keeps no room for its waiting jobs whose priority is below this.")
    @Min(0)
    public @Nullable Integer minPriorityThreshold;

    @JsonPropertyDescription("Multiplies the limits on resources that users and accounts set for its jobs. Default: 1.")
    @ValidationRule(value = "self > 0.0 && self <= 1000000.0", message = "must be above 0 and at most 1000000")
    public @Nullable Double limitFactor;

    @JsonPropertyDescription(
            "Slurm's flags of a QOS, such as DenyOnLimit or OverPartQOS. NoDecay is the field noDecay.")
    @Size(max = 16)
    public List<Flag> flags = List.of();

    @JsonPropertyDescription("With the flag EnforceUsageThreshold, jobs wait while their association's share divided"
            + " by its usage is below this.")
    @ValidationRule(value = "self >= 0.0 && self <= 1000000.0", message = "must be from 0 to 1000000, such as 0.5")
    public @Nullable Double usageThreshold;

    @JsonPropertyDescription("The QOS whose jobs its jobs may preempt, where the SchedulingPolicy preempts by Qos.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> preempt = List.of();

    @JsonPropertyDescription("What is done to its jobs when they are preempted. Default: the SchedulingPolicy's mode.")
    public @Nullable PreemptMode preemptMode;

    @JsonPropertyDescription("How long its jobs have to finish once they are preempted, such as 120s.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String graceTime;

    @JsonPropertyDescription("How long its jobs run before they can be preempted. Default: the SchedulingPolicy's.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String preemptExemptTime;

    @JsonPropertyDescription(
            "The resource-minutes that it spent of grpTresMins before Fairlead, such as cpu=600,gres/gpu=60."
                    + " They are added once, and if a value changes, the difference is.")
    @Size(max = 4096)
    public @Nullable String importedTresMinutes;

    @JsonPropertyDescription("Likewise the seconds that it spent of grpWall.")
    @Min(0)
    public @Nullable Long importedWallSeconds;
}
