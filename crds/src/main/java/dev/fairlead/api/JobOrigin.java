package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

@JsonClassDescription("What a job was before it was restored from a backup, which gave it a new object.")
public final class JobOrigin {
    @JsonPropertyDescription("The uid of the original BatchJob, under which history knows the job.")
    public String uid = "";

    @JsonPropertyDescription("When the original BatchJob was created.")
    public String submitTime = "";

    @JsonPropertyDescription("When the backup was made. Attempts that were still active are recorded as ending then.")
    public String backupTime = "";

    @JsonPropertyDescription(
            "The number of its latest attempt in the backup or in history, or 0. New attempts get higher numbers.")
    public int lastAttempt;
}
