package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What is wrong with an attempt's use of its cards.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class AttemptWarning {
    @JsonPropertyDescription("IdleGpus or ShardMemory.")
    public String reason = "";

    @JsonPropertyDescription("What was measured when it was warned.")
    public String message = "";

    @JsonPropertyDescription("What its partition does about that.")
    public CardAction action = CardAction.REPORT;

    @JsonPropertyDescription("With Cancel, when it is ended if that still holds.")
    public @Nullable String cancelTime;
}
