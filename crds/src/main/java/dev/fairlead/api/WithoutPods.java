package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A time in which a workload has no pod. Its job ends unless one comes soon.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class WithoutPods {
    @JsonPropertyDescription("When the operator saw that the last pod had stopped or gone.")
    public String since = "";

    @JsonPropertyDescription("When the last pod stopped. Unset, like the rest, if the job waits.")
    public @Nullable String podsEndTime;

    @JsonPropertyDescription("The state in which the job would end.")
    public @Nullable JobState outcome;

    @JsonPropertyDescription("The reason that it would have.")
    public @Nullable String reason;

    @JsonPropertyDescription("The same in a sentence.")
    public @Nullable String message;

    @JsonPropertyDescription("The exit code that it would have.")
    public @Nullable Integer exitCode;
}
