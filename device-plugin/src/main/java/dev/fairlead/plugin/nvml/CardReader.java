package dev.fairlead.plugin.nvml;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.averagingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.plugin.driver.CardReading;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** The NVML calls about what one card is doing. Each that fails leaves only its own figure out. */
final class CardReader {
    /** nvmlMemory_v2_t: a version, and then total, reserved, free and used, of 64 bits each. */
    static final int MEMORY_BYTES = 40;

    static final int MEMORY_VERSION = MEMORY_BYTES | (2 << 24);
    static final int MEMORY_TOTAL_OFFSET = 8;
    static final int MEMORY_RESERVED_OFFSET = 16;
    static final int MEMORY_USED_OFFSET = 32;

    /** nvmlUtilization_t: the percentages of the GPU and of its memory. */
    static final int RATES_BYTES = 8;

    /** nvmlSample_t: a time of 64 bits, and a union. */
    static final int SAMPLE_BYTES = 16;

    static final int SAMPLE_VALUE_OFFSET = 8;
    static final int UTILIZATION_SAMPLES = 1;
    static final int VALUE_UNSIGNED_INT = 1;

    /** nvmlProcessInfo_t: a pid, memory in 64 bits, and the GPU and compute instances. */
    static final int PROCESS_BYTES = 24;

    static final int PROCESS_MEMORY_OFFSET = 8;

    /** nvmlProcessUtilizationSample_t: a pid, a time of 64 bits, and the use of SMs, memory, encoder and decoder. */
    static final int ACTIVITY_BYTES = 32;

    static final int ACTIVITY_TIME_OFFSET = 8;
    static final int ACTIVITY_SM_OFFSET = 16;

    private static final int USUAL_ROOM = 256;
    private static final int MOST_ROOM = 1 << 16;

    /** The driver keeps some seconds of samples, and gives those after a time on its own clock. */
    private long latestSample;

    private long latestActivity;

    CardReading read(Device device) {
        try (Arena arena = Arena.ofConfined()) {
            Optional<MemorySegment> memory = memory(device, arena);
            Optional<Map<Long, Long>> clients = processes(device, "nvmlDeviceGetMPSComputeRunningProcesses_v3", arena);
            Optional<Map<Long, Long>> contexts = processes(device, "nvmlDeviceGetComputeRunningProcesses_v3", arena);
            // A process can be in several of the lists, each time with all its memory.
            contexts.ifPresent(all -> {
                processes(device, "nvmlDeviceGetGraphicsRunningProcesses_v3", arena)
                        .ifPresent(more -> more.forEach((pid, bytes) -> all.merge(pid, bytes, Math::max)));
                clients.ifPresent(more -> more.forEach((pid, bytes) -> all.merge(pid, bytes, Math::max)));
            });
            return new CardReading(
                    utilization(device, arena),
                    memory.map(info -> info.get(JAVA_LONG, MEMORY_TOTAL_OFFSET)).orElse(null),
                    memory.map(info -> info.get(JAVA_LONG, MEMORY_USED_OFFSET)).orElse(null),
                    contexts.orElse(null),
                    clients.map(Map::keySet).orElse(null),
                    activity(device, arena));
        }
    }

    static Optional<MemorySegment> memory(Device device, Arena arena) {
        MemorySegment memory = arena.allocate(MEMORY_BYTES, 8);
        memory.set(JAVA_INT, 0, MEMORY_VERSION);
        return Optional.of(memory)
                .filter(info -> device.library().status("nvmlDeviceGetMemoryInfo_v2", device.handle(), info) == 0);
    }

    /** The current rate covers a second at most, and would miss a job that works in bursts. */
    private @Nullable Double utilization(Device device, Arena arena) {
        MemorySegment type = arena.allocate(JAVA_INT);
        List<MemorySegment> samples = list(
                        arena,
                        SAMPLE_BYTES,
                        (count, items) -> device.library()
                                .status(
                                        "nvmlDeviceGetSamples",
                                        device.handle(),
                                        UTILIZATION_SAMPLES,
                                        latestSample,
                                        type,
                                        count,
                                        items))
                .orElse(List.of());
        samples.forEach(sample -> latestSample = Math.max(latestSample, sample.get(JAVA_LONG, 0)));
        OptionalDouble mean = samples.stream()
                .mapToInt(sample -> sample.get(JAVA_INT, SAMPLE_VALUE_OFFSET))
                .filter(CardReader::isPercentage)
                .average();
        if (mean.isPresent() && type.get(JAVA_INT, 0) == VALUE_UNSIGNED_INT) {
            return mean.getAsDouble();
        }
        MemorySegment rates = arena.allocate(RATES_BYTES, 4);
        boolean told = device.library().status("nvmlDeviceGetUtilizationRates", device.handle(), rates) == 0;
        return told && isPercentage(rates.get(JAVA_INT, 0)) ? Double.valueOf(rates.get(JAVA_INT, 0)) : null;
    }

    private Map<Long, Double> activity(Device device, Arena arena) {
        List<MemorySegment> samples = list(
                        arena,
                        ACTIVITY_BYTES,
                        (count, items) -> device.library()
                                .status(
                                        "nvmlDeviceGetProcessUtilization",
                                        device.handle(),
                                        items,
                                        count,
                                        latestActivity))
                .orElse(List.of())
                .stream()
                // Some drivers count the whole buffer as written.
                .filter(sample -> pid(sample) > 0 && isPercentage(sample.get(JAVA_INT, ACTIVITY_SM_OFFSET)))
                .toList();
        samples.forEach(
                sample -> latestActivity = Math.max(latestActivity, sample.get(JAVA_LONG, ACTIVITY_TIME_OFFSET)));
        return samples.stream()
                .filter(CardReader::usesAnEngine)
                .collect(groupingBy(CardReader::pid, averagingInt(sample -> sample.get(JAVA_INT, ACTIVITY_SM_OFFSET))));
    }

    private static boolean usesAnEngine(MemorySegment sample) {
        return sample.asSlice(ACTIVITY_SM_OFFSET).elements(JAVA_INT).anyMatch(use -> use.get(JAVA_INT, 0) != 0);
    }

    private static Optional<Map<Long, Long>> processes(Device device, String function, Arena arena) {
        return list(
                        arena,
                        PROCESS_BYTES,
                        (count, items) -> device.library().status(function, device.handle(), count, items))
                .map(items -> items.stream()
                        .collect(toMap(
                                CardReader::pid,
                                item -> item.get(JAVA_LONG, PROCESS_MEMORY_OFFSET),
                                Math::max,
                                HashMap::new)));
    }

    /** Makes a call that takes the room in an array and gives back the count, again if it asks for more room. */
    private static Optional<List<MemorySegment>> list(
            Arena arena, int itemBytes, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        MemorySegment count = arena.allocate(JAVA_INT);
        for (int room = USUAL_ROOM; room <= MOST_ROOM; room *= 4) {
            MemorySegment items = arena.allocate((long) room * itemBytes, 8);
            count.set(JAVA_INT, 0, room);
            int code = call.applyAsInt(count, items);
            if (code == 0) {
                List<MemorySegment> written = new ArrayList<>();
                for (long index = 0; index < Math.min(count.get(JAVA_INT, 0), room); index++) {
                    written.add(items.asSlice(index * itemBytes, itemBytes));
                }
                return Optional.of(written);
            }
            if (code != NvmlException.INSUFFICIENT_SIZE) {
                break;
            }
        }
        return Optional.empty();
    }

    private static long pid(MemorySegment item) {
        return item.get(JAVA_INT, 0);
    }

    private static boolean isPercentage(int value) {
        return value >= 0 && value <= 100;
    }
}
