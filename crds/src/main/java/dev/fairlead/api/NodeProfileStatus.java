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

            @JsonPropertyDescription("How many times in a row the requested nodes did not arrive.")
            long failures,

            @JsonPropertyDescription("What went wrong the last time.") @Nullable
            String lastFailure,

            @JsonPropertyDescription("When nodes may be requested again after that failure.") @Nullable
            String retryTime) {}
}
