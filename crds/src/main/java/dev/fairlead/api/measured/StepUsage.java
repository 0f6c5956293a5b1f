package dev.fairlead.api.measured;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One step's part in one pod. The job can write its own step log, so all this is the user's word, and the name is the
 * user's text.
 *
 * @param id {@code batch}, or the step's number
 * @param tasks how many of its tasks run in this pod
 * @param ended null while it runs, and if the pod ended before the agent could say so
 * @param exitCode the highest among its tasks in this pod
 * @param signal the signal that killed one of those tasks
 * @param cpuMillis user and system time of all those tasks together
 * @param rssBytes the resident memory of all those tasks at the latest sample; null once the step has ended
 * @param maxRssBytes the peak of the largest task, which is Slurm's MaxRSS
 * @param gpuUtilization the mean, in percent of one card, summed over the cards
 * @param maxGpuMemoryBytes the peak of the sum over the cards
 * @param systemCpuMillis the part of {@code cpuMillis} that was spent in the kernel; null until the step has ended
 * @param cpus what srun gave it in this pod, as are {@code gpus}; null for the script
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StepUsage(
        String id,
        String name,
        int tasks,
        long began,
        @Nullable Long ended,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        @Nullable Long cpuMillis,
        @Nullable Long rssBytes,
        @Nullable Long maxRssBytes,
        @Nullable Double gpuUtilization,
        @Nullable Long maxGpuMemoryBytes,
        @Nullable Long systemCpuMillis,
        @Nullable Integer cpus,
        @Nullable Integer gpus) {}
