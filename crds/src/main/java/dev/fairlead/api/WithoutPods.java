package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A period in which a workload has no pods. Its job ends unless a pod appears soon.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class WithoutPods {
    @JsonPropertyDescription("When the operator saw that the last pod had stopped or gone.")
    public String since = "";

    @JsonPropertyDescription("When the last pod stopped. If the job is waiting, only since is set.")
    public @Nullable String podsEndTime;

    @JsonPropertyDescription("The state in which the job ends if no pod appears.")
    public @Nullable JobState outcome;

    @JsonPropertyDescription("The reason with which it ends then.")
    public @Nullable String reason;

    @JsonPropertyDescription("The reason, explained in a sentence.")
    public @Nullable String message;

    @JsonPropertyDescription("The exit code with which it ends then.")
    public @Nullable Integer exitCode;
}
