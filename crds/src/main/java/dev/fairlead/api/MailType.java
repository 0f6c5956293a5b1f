package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a job's owner can be mailed about. The constants are named as the values of sbatch's --mail-type. */
public enum MailType {
    @JsonProperty("Begin")
    BEGIN,
    @JsonProperty("End")
    END,
    @JsonProperty("Fail")
    FAIL,
    @JsonProperty("Requeue")
    REQUEUE,
    @JsonProperty("InvalidDepend")
    INVALID_DEPEND,
    @JsonProperty("TimeLimit")
    TIME_LIMIT,
    @JsonProperty("TimeLimit90")
    TIME_LIMIT_90,
    @JsonProperty("TimeLimit80")
    TIME_LIMIT_80,
    @JsonProperty("TimeLimit50")
    TIME_LIMIT_50,
    @JsonProperty("ArrayTasks")
    ARRAY_TASKS;

    /** As a manifest spells it, such as {@code TimeLimit90}. */
    public String word() {
        return EnumWords.camelCase(this);
    }
}
