package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What follows a warning about a job's use of its cards: nothing, being the first to be preempted, or its end. */
public enum CardAction {
    @JsonProperty("Report")
    REPORT,
    @JsonProperty("Preempt")
    PREEMPT,
    @JsonProperty("Cancel")
    CANCEL
}
