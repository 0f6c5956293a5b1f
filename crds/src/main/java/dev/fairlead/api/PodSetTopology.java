package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How close together the pods of one pod set are to be, by themselves. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodSetTopology(
        @JsonPropertyDescription("A level of the topology. All the pods must be in one domain of that level.") @Nullable
        String required,

        @JsonPropertyDescription(
                "Places the pods in groups, as [LEVEL:]SIZE. With rack:4, each group of four consecutive"
                        + " pods is in one rack.")
        @Nullable
        String segment) {}
