package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The reservation's state, window and nodes.")
public final class ReservationStatus extends ReconciledStatus {
    @JsonPropertyDescription("Upcoming, Active, Ended or Invalid. An Invalid reservation has no effect, and its Ready"
            + " condition says why.")
    public @Nullable String state;

    @JsonPropertyDescription("When it begins.")
    public @Nullable String startTime;

    @JsonPropertyDescription("When it ends, unless it never does.")
    public @Nullable String endTime;

    @JsonPropertyDescription("Its nodes, as a host list.")
    public @Nullable String nodeList;
}
