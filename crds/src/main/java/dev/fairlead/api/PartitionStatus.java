package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The partition's state and nodes, as sinfo shows them.")
public final class PartitionStatus extends ReconciledStatus {
    @JsonPropertyDescription("Its state, with the default filled in.")
    public @Nullable String state;

    @JsonPropertyDescription("Its longest time limit.")
    public @Nullable String maxTime;

    @JsonPropertyDescription("How many nodes it has.")
    public @Nullable Long nodes;

    @JsonPropertyDescription("Those nodes, as a host list.")
    public @Nullable String nodeList;

    @JsonPropertyDescription("The total resources of those nodes.")
    public @Nullable String tres;
}
