package dev.fairlead.request;

import org.jspecify.annotations.Nullable;

/**
 * A partition's defaults and ceilings for one node of a job.
 *
 * @param defaultMemory for each CPU or each node
 * @param defaultMemoryPerGpuMiB takes its place for jobs with whole GPUs; 0 for none
 * @param maxMemory for each CPU, which a job meets by being given more CPUs, or for each node
 * @param defaultCpusPerGpu 0 for none
 * @param exclusive every job gets whole nodes, whether it asks or not
 */
public record ResourceRules(
        Memory defaultMemory,
        long defaultMemoryPerGpuMiB,
        @Nullable Memory maxMemory,
        int defaultCpusPerGpu,
        boolean exclusive) {

    public static final ResourceRules DEFAULT = new ResourceRules(new Memory(Memory.Per.CPU, 1024), 0, null, 0);

    public ResourceRules(
            Memory defaultMemory, long defaultMemoryPerGpuMiB, @Nullable Memory maxMemory, int defaultCpusPerGpu) {
        this(defaultMemory, defaultMemoryPerGpuMiB, maxMemory, defaultCpusPerGpu, false);
    }
}
