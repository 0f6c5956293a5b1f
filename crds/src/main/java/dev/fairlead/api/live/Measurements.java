package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of a step, or the ranks of an attempt, have used together. What was not measured is null.
 *
 * @param cpuMillis user and system time
 * @param systemCpuMillis the part of that which was spent in the kernel
 * @param rssBytes the resident memory of all at the latest sample, while they run
 * @param maxRssBytes the peak of the largest one, which ran on {@code maxRssNode}
 * @param totalMaxRssBytes the sum of their peaks
 * @param gpuUtilization the mean, in percent of one card, summed over the cards
 * @param maxGpuMemoryBytes the peak, summed over the cards
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Measurements(
        @Nullable Long cpuMillis,
        @Nullable Long systemCpuMillis,
        @Nullable Long rssBytes,
        @Nullable Long maxRssBytes,
        @Nullable String maxRssNode,
        @Nullable Long totalMaxRssBytes,
        @Nullable Double gpuUtilization,
        @Nullable Long maxGpuMemoryBytes) {

    public static final Measurements NONE = new Measurements(null, null, null, null, null, null, null, null);
}
