package dev.fairlead.plugin.usage;

import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.plugin.cgroup.ProcessSample;
import dev.fairlead.step.StepEvent;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a running step's tasks in one pod use. */
final class StepMeter {
    private final String id;
    private final String name;
    private final int tasks;
    private final long began;

    /** By each task's first process, so that a task which ends before the others keeps its time. */
    private final Map<Long, Long> cpuMicros = new HashMap<>();

    private final Set<Long> pids = new HashSet<>();
    private final Mean gpuUtilization = new Mean();
    private @Nullable Long residentBytes;
    private @Nullable Long peakBytes;
    private @Nullable Long peakGpuBytes;
    private StepEvent.@Nullable Allocated allocated;

    StepMeter(StepEvent.Began event) {
        id = event.step();
        name = event.name();
        tasks = event.tasks();
        began = event.at().toEpochMilli();
    }

    void allocated(StepEvent.Allocated event) {
        allocated = event;
    }

    /** Its processes at the latest sample, by their ids on the node. */
    Set<Long> pids() {
        return Set.copyOf(pids);
    }

    /** What the whole pod holds bounds these sums, which count a shared page once for each process. */
    void sample(Map<Long, List<ProcessSample>> processesByTask, @Nullable Long podBytes) {
        long most = podBytes == null ? Long.MAX_VALUE : podBytes;
        Long all = null;
        pids.clear();
        for (Map.Entry<Long, List<ProcessSample>> task : processesByTask.entrySet()) {
            long micros = 0;
            long bytes = 0;
            for (ProcessSample process : task.getValue()) {
                pids.add(process.pid());
                micros += process.cpuMicros() + process.reapedMicros();
                bytes += process.residentBytes();
            }
            cpuMicros.merge(task.getKey(), micros, Math::max);
            peakBytes = Measurements.max(peakBytes, Math.min(bytes, most));
            all = Measurements.sum(all, bytes);
        }
        residentBytes = all == null ? null : Long.valueOf(Math.min(all, most));
    }

    /** Takes the sums over the pod's cards. */
    void sampleCards(CardShare share, long millis) {
        gpuUtilization.add(share.utilization(), millis);
        peakGpuBytes = Measurements.max(peakGpuBytes, share.memoryBytes());
    }

    StepUsage running() {
        return usage(null, null, residentBytes);
    }

    /** The pod ended before the agent could write the step's end. */
    StepUsage cutOff() {
        return usage(null, null, null);
    }

    /** The agent's figures cover the last moments, and the samples cover children that nobody waited for. */
    StepUsage ended(StepEvent.Ended event) {
        peakBytes = Measurements.max(peakBytes, event.maxRssBytes());
        return usage(event, Measurements.sum(millis(event.userCpu()), millis(event.systemCpu())), null);
    }

    private StepUsage usage(StepEvent.@Nullable Ended end, @Nullable Long toldMillis, @Nullable Long resident) {
        Long sampledMillis = cpuMicros.values().stream()
                .reduce(Long::sum)
                .map(micros -> micros / 1000)
                .orElse(null);
        return new StepUsage(
                id,
                name,
                tasks,
                began,
                end == null ? null : end.at().toEpochMilli(),
                end == null ? null : end.exitCode(),
                end == null || end.signal() == 0 ? null : end.signal(),
                Measurements.max(sampledMillis, toldMillis),
                resident,
                peakBytes,
                gpuUtilization.value(),
                peakGpuBytes,
                end == null ? null : millis(end.systemCpu()),
                allocated == null ? null : allocated.cpus(),
                allocated == null ? null : allocated.gpus());
    }

    private static @Nullable Long millis(@Nullable Duration time) {
        return time == null ? null : time.toMillis();
    }
}
