package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One step of an attempt, over all its nodes. A job can write its own step log, so this is its owner's word.
 *
 * @param id {@link #BATCH} for the script, or else the step's number, or {@code 0+1} for a component of one
 * @param exitCode null while it runs, and if its pod ended before the agent could tell
 * @param gpus the cards, whole or shared, that it was given; null, like {@code cpus}, if its agent did not say
 * @param signal the signal that killed one of its tasks
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StepRow(
        String id,
        String name,
        SlurmState state,
        long start,
        @Nullable Long end,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        int tasks,
        @Nullable Integer cpus,
        @Nullable Integer gpus,
        int nodes,
        String nodeList,
        Measurements used) {

    public static final String BATCH = "batch";
}
