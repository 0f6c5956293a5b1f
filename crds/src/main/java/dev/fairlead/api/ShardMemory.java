package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What a partition does about a job that takes more of a card's memory than its shards stand for. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class ShardMemory {
    @JsonPropertyDescription(
            "Report only warns. Preempt also makes the job the first to be preempted for a waiting job."
                    + " Cancel ends the job after the grace period. Default: Report.")
    public @Nullable CardAction action;

    @JsonPropertyDescription(
            "If the action is Cancel, how long the job has after the warning to free the memory. Default: 30s.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String grace;
}
