package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Slurm's job states, spelt as Kubernetes spells phases. */
public enum JobState {
    @JsonProperty("Pending")
    PENDING,
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("Completing")
    COMPLETING,
    @JsonProperty("Completed")
    COMPLETED,
    @JsonProperty("Failed")
    FAILED,
    @JsonProperty("Cancelled")
    CANCELLED,
    @JsonProperty("Timeout")
    TIMEOUT,
    @JsonProperty("NodeFail")
    NODE_FAIL,
    @JsonProperty("OutOfMemory")
    OUT_OF_MEMORY,
    @JsonProperty("Preempted")
    PREEMPTED,
    @JsonProperty("Deadline")
    DEADLINE;

    public boolean isFinal() {
        return this != PENDING && this != RUNNING && this != COMPLETING;
    }

    /** The state as status shows it, such as {@code NodeFail}. */
    public String word() {
        return EnumWords.camelCase(this);
    }
}
