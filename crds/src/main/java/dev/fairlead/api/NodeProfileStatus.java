package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A NodeProfile's status. A new operator takes a pool's back-off from here. */
public final class NodeProfileStatus extends ReconciledStatus {
    @JsonPropertyDescription("How its pool is doing, if it has one.")
    public @Nullable Pool pool;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Pool(
            @JsonPropertyDescription("The nodes that exist, in whatever state.")
            long nodes,

            @JsonPropertyDescription("The nodes that have been asked for and cannot run a job yet.")
            long coming,

            @JsonPropertyDescription("How often in a row nodes did not come.")
            long failures,

            @JsonPropertyDescription("What went wrong the last time.") @Nullable
            String lastFailure,

            @JsonPropertyDescription("Until when no node is asked for after that.") @Nullable
            String retryTime) {}
}
