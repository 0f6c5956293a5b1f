package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node and what is in use on it.
 *
 * @param reason why it is down or drained
 * @param reservation the one that is in force on it just now
 * @param configured all that it has
 * @param allocated what jobs have, or all its CPUs under an exclusive job
 * @param foreign what pods that are no jobs hold
 * @param gres its generic resources other than cards
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeRow(
        String name,
        State state,
        @Nullable String reason,
        @Nullable String reservation,
        List<String> partitions,
        List<String> features,
        int weight,
        Map<String, Double> configured,
        Map<String, Double> allocated,
        Map<String, Double> foreign,
        List<CardRow> cards,
        List<GresRow> gres) {

    /** A copy with this name and reason, in no reservation. */
    public NodeRow as(String otherName, @Nullable String otherReason) {
        return new NodeRow(
                otherName,
                state,
                otherReason,
                null,
                partitions,
                features,
                weight,
                configured,
                allocated,
                foreign,
                cards,
                gres);
    }

    public enum State {
        IDLE,
        MIXED,
        /** Jobs have every CPU that other pods leave. */
        ALLOCATED,
        /** It takes no new job, and still has some. */
        DRAINING,
        DRAINED,
        DOWN
    }

    /** A generic resource; one that is not {@code consumable} is never used up. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record GresRow(String name, @Nullable String type, long count, long used, boolean consumable) {}
}
