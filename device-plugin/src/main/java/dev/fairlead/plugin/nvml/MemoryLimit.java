package dev.fairlead.plugin.nvml;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fairlead.plugin.driver.RefusedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The limit that drivers from 615 on can put on what one cgroup allocates of a card's memory. */
final class MemoryLimit {
    static final String FUNCTION = "nvmlDeviceSetMemoryLimits_v1";

    /** nvmlSetMemoryLimits_v1_t: a pointer to the cgroup's path, and the soft and hard limits in 64 bits each. */
    static final int BYTES = 24;

    static final int HARD_OFFSET = 16;

    private MemoryLimit() {}

    /** The soft limit stays zero: the driver adds it to every ancestor, and leaves it there when the cgroup goes. */
    static void set(Device device, Path cgroup, int parts, int of) throws NvmlException, RefusedException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = CardReader.memory(device, arena)
                    .orElseThrow(() -> new RefusedException("the driver does not tell the card's memory"));
            // Parts of the total would add up to more than can be allocated.
            long usable = memory.get(JAVA_LONG, CardReader.MEMORY_TOTAL_OFFSET)
                    - memory.get(JAVA_LONG, CardReader.MEMORY_RESERVED_OFFSET);
            MemorySegment limits = arena.allocate(BYTES, 8);
            limits.set(ADDRESS, 0, arena.allocateFrom(cgroup.toString()));
            limits.set(JAVA_LONG, HARD_OFFSET, usable * parts / of);
            device.library().call(FUNCTION, device.handle(), limits);
        }
    }
}
