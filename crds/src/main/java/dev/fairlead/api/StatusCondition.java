package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A condition as Kubernetes' API conventions define it. */
public record StatusCondition(
        @JsonPropertyDescription("What the condition is about, such as Ready.")
        String type,

        @JsonPropertyDescription("True or False.") String status,
        @JsonPropertyDescription("The cause, in one word.") String reason,

        @JsonPropertyDescription("The cause, in a sentence.")
        String message,

        @JsonPropertyDescription("When the condition's status last changed.")
        String lastTransitionTime) {

    public static StatusCondition of(String type, boolean holds, String reason, String message, Instant now) {
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        return new StatusCondition(type, holds ? "True" : "False", reason, message, time);
    }

    /** This condition, with the time of the earlier one of its type if its status has not changed since. */
    public StatusCondition following(List<StatusCondition> earlier) {
        return earlier.stream()
                .filter(old -> type.equals(old.type) && status.equals(old.status))
                .findFirst()
                .map(old -> new StatusCondition(type, status, reason, message, old.lastTransitionTime))
                .orElse(this);
    }

    public boolean holds() {
        return "True".equals(status);
    }
}
