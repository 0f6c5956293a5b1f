package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What a partition does about a job that uses none of its cards. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class IdleGpus {
    @JsonPropertyDescription("How long all of a job's cards must be idle before the job is warned. Default: 30m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    @ValidationRule(value = PolicySyntax.NOT_ZERO, message = PolicySyntax.NOT_ZERO_HINT)
    public @Nullable String after;

    @JsonPropertyDescription(
            "Report only warns. Preempt also makes the job the first to be preempted for a waiting job."
                    + " Cancel ends the job after the grace period. Default: Report.")
    public @Nullable CardAction action;

    @JsonPropertyDescription(
            "If the action is Cancel, how long the job has after the warning to use a card. Default: 15m.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String grace;
}
