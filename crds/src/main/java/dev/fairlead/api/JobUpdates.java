package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What the request update has changed. It takes the place of the spec, which stays as submitted.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class JobUpdates {
    @JsonPropertyDescription("How many updates have been carried out.")
    public int count;

    @JsonPropertyDescription("The job's tasks, divided by their changes. A job that is no array has the single task 0.")
    public List<Variant> variants = List.of();

    @JsonPropertyDescription(
            "What the spec said when a field was updated that can also be edited there. A later edit wins.")
    public Map<String, String> replaced = Map.of();

    @JsonPropertyDescription("Once a dependency has been updated, the tasks whose dependency has been met.")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String dependencyMet;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Variant {
        @JsonPropertyDescription("The tasks, as ranges of indexes.")
        public String tasks = "";

        @JsonPropertyDescription("The new values, by the names of the spec's fields. An empty one unsets its field.")
        public Map<String, String> fields = Map.of();

        @JsonPropertyDescription("What keeps them out of the queue, in Slurm's word, if there are other variants.")
        public @Nullable String reason;

        @JsonPropertyDescription("The same in a sentence.")
        public @Nullable String message;
    }
}
