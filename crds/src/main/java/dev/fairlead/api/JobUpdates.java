package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The changes made by update requests. They override the spec, which stays as submitted.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class JobUpdates {
    @JsonPropertyDescription("How many updates have been carried out.")
    public int count;

    @JsonPropertyDescription(
            "The job's tasks, in groups that have the same changes. A job that is not an array has the single task 0.")
    public List<Variant> variants = List.of();

    @JsonPropertyDescription(
            "For updated fields that can also be edited in the spec, the spec's value at the time of the"
                    + " update. If the spec is edited later, the edit wins.")
    public Map<String, String> replaced = Map.of();

    @JsonPropertyDescription("The tasks whose dependency has been met. Set only after a dependency has been updated.")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String dependencyMet;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Variant {
        @JsonPropertyDescription("The tasks, as ranges of indexes.")
        public String tasks = "";

        @JsonPropertyDescription("The new values, by the names of the spec's fields. An empty one unsets its field.")
        public Map<String, String> fields = Map.of();

        @JsonPropertyDescription(
                "Why these tasks cannot queue, as Slurm's reason code. Set only if the job has several variants.")
        public @Nullable String reason;

        @JsonPropertyDescription("The reason, explained in a sentence.")
        public @Nullable String message;
    }
}
