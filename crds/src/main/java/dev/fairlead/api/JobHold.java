package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A hold, which keeps a job from starting until it is released.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class JobHold {
    /** The sentence for what is in {@link #adminTasks}. */
    public static final String BY_ADMINISTRATOR =
            "An administrator holds it, and only an administrator can release it.";

    @JsonPropertyDescription("The held tasks of an array.")
    public @Nullable String tasks;

    @JsonPropertyDescription(
            "The held tasks that only an administrator can release. A job that is not an array has the single task 0.")
    public @Nullable String adminTasks;

    @JsonPropertyDescription("Who holds it, as Slurm's reason code.")
    public String reason = "";

    @JsonPropertyDescription("The reason, explained in a sentence.")
    public String message = "";

    /** The sentence for what is in {@link #adminTasks}, with the cause if the operator put them there. */
    public String administratorsMessage() {
        return message.startsWith(BY_ADMINISTRATOR) ? message : BY_ADMINISTRATOR;
    }
}
