package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** One card, or a share of one, given to a job. */
public record CardGrant(
        @JsonPropertyDescription("The card's index in its node's GpuInventory.")
        int index,

        @JsonPropertyDescription("The card's UUID, which is what identifies it.")
        String uuid,

        @JsonPropertyDescription("The card's type, such as h100.")
        String type,

        @JsonPropertyDescription("How the card is used: gpu (whole), shard or mps.")
        GpuMode mode,

        @JsonPropertyDescription("Shards or MPS shares given; 1 for a whole card.")
        int count,

        @JsonPropertyDescription("Shards or MPS shares that the card has; 1 for a whole card.")
        int of) {}
