package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.Map;

@JsonClassDescription("The tasks of an array, as ranges of indexes such as 0-99,120-180:2.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class ArrayProgress {
    @JsonPropertyDescription("The tasks in each state.")
    public Map<String, String> tasks = Map.of();

    @JsonPropertyDescription("The tasks that have been requeued, keyed by the number of requeues.")
    public Map<String, String> restarts = Map.of();
}
