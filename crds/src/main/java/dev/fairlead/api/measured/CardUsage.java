package dev.fairlead.api.measured;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What one pod does on one card: the whole card's figures if it has the card to itself, and else those of its own
 * processes. The pod is known to have been idle from the later of {@code measuredSince} and {@code lastBusy} until
 * {@code sampled}, and not at all while {@code measuredSince} is null.
 *
 * @param sampled when the card was last asked about
 * @param measuredSince the start of the unbroken run of utilisation samples that ends at {@code sampled}; null if that
 *     sample gave no utilisation
 * @param lastBusy the latest sample in which it used any engine of the card; null if there has been none
 * @param utilization percent of the whole card, at the latest sample
 * @param meanUtilization percent of the whole card, over {@code measuredMillis}; null if that is less than half of
 *     the time in which the card was asked about
 * @param measuredMillis for how long the utilisation has been measured in all, which is the mean's weight
 * @param memoryBytes what the pod held of the card's memory at the latest sample; null once the pod has ended
 * @param cardMemoryBytes all the memory that the card has
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CardUsage(
        int index,
        String uuid,
        @Nullable Long sampled,
        @Nullable Long measuredSince,
        @Nullable Long lastBusy,
        @Nullable Integer utilization,
        @Nullable Double meanUtilization,
        long measuredMillis,
        @Nullable Long memoryBytes,
        @Nullable Long maxMemoryBytes,
        @Nullable Long cardMemoryBytes) {}
