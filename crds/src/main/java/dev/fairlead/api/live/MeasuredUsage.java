package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt has really used, as opposed to what it held and is charged for. What was not measured is null.
 *
 * @param partial some of the run was not seen, so its figures may be too low
 * @param used {@link Measurements#NONE} if one of its nodes has told nothing
 * @param ranks those that a node has told of
 * @param highestStepExitCode among the steps but the script; null until one has ended
 * @param steps the script first, and then by number; sent only for {@link JobQuery.Flag#STEPS}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MeasuredUsage(
        boolean partial,
        Measurements used,
        List<Rank> ranks,
        @Nullable Integer highestStepExitCode,
        List<StepRow> steps) {

    public MeasuredUsage {
        ranks = List.copyOf(ranks);
        steps = List.copyOf(steps);
    }

    /** One pod, with those that it has replaced. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Rank(
            int rank,
            String node,
            @Nullable Long cpuMillis,
            @Nullable Long maxRssBytes,
            List<Card> cards) {}

    /**
     * On a shared card, the figures are those of the pod's own processes.
     *
     * @param utilization the mean, in percent of the whole card
     * @param memoryBytes all that the card has
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Card(
            int index,
            @Nullable Double utilization,
            @Nullable Long maxMemoryBytes,
            @Nullable Long memoryBytes) {}

    public MeasuredUsage withSteps(List<StepRow> others) {
        return new MeasuredUsage(partial, used, ranks, highestStepExitCode, others);
    }
}
