package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A warning about an attempt's use of its cards.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class AttemptWarning {
    @JsonPropertyDescription("IdleGpus or ShardMemory.")
    public String reason = "";

    @JsonPropertyDescription("What was measured at the time of the warning.")
    public String message = "";

    @JsonPropertyDescription("The action that the partition takes.")
    public CardAction action = CardAction.REPORT;

    @JsonPropertyDescription(
            "If the action is Cancel, when the attempt will be cancelled unless the cause is gone by then.")
    public @Nullable String cancelTime;
}
