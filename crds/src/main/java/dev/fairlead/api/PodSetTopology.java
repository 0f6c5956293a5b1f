package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** How close together the pods of one pod set are to be, by themselves. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PodSetTopology(
        @JsonPropertyDescription("The level of which one domain must hold them all.") @Nullable
        String required,

        @JsonPropertyDescription("As [LEVEL:]SIZE: each run of so many pods lies in one domain of the level.") @Nullable
        String segment) {}
