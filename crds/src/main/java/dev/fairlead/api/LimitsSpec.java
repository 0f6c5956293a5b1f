package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "Limits, named as in sacctmgr. A job that would exceed one waits, and its reason names the limit.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class LimitsSpec {
    @JsonPropertyDescription("The most resources that its running jobs may hold together, such as cpu=256,gres/gpu=16."
            + " Shards and MPS count in gres/gpu as their fraction of a card.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String grpTres;

    @JsonPropertyDescription(
            "A budget in resource-minutes: gres/gpu=6000 is 100 GPU-hours. A job starts only if its whole time"
                    + " limit fits in what is left.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String grpTresMins;

    @JsonPropertyDescription(
            "The most resource-minutes that its running jobs may have left together, counted up to their time limits.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String grpTresRunMins;

    @JsonPropertyDescription("How many of its jobs may run at once.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer grpJobs;

    @JsonPropertyDescription("The most resources that one job may hold, such as gres/gpu=8.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresPerJob;

    @JsonPropertyDescription("The most resources that one job may hold on one node.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresPerNode;

    @JsonPropertyDescription("The most resources that the running jobs of one user may hold together.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresPerUser;

    @JsonPropertyDescription("How many jobs one user may have running.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer maxJobs;

    @JsonPropertyDescription("How many jobs one user may have running or queued. Further ones wait outside the queue.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer maxSubmitJobs;

    @JsonPropertyDescription("The longest time limit of a job, such as 2-0 or 48h.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String maxWall;

    @JsonPropertyDescription("How many of its jobs may be running or queued. Further ones wait outside the queue.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer grpSubmitJobs;

    @JsonPropertyDescription(
            "A budget of run time, such as 100-0. A job starts only if its whole time limit fits in what is left.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String grpWall;

    @JsonPropertyDescription(
            "The most resource-minutes of one job: its resources multiplied by its time limit in minutes.")
    @Size(max = 128)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String maxTresMinsPerJob;

    @JsonPropertyDescription("How many of its waiting jobs may gain priority with age at one time.")
    @Min(0)
    public @Nullable Integer grpJobsAccrue;

    @JsonPropertyDescription("How many waiting jobs of one user may gain priority with age at one time.")
    @Min(0)
    public @Nullable Integer maxJobsAccrue;
}
