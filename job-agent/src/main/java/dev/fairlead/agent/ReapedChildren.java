package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The kernel adds up what the agent's ended children have used. The JDK reaps the script and drops its figures, so
 * they are that sum less the tasks'.
 */
final class ReapedChildren {
    private static final int RUSAGE_CHILDREN = -1;

    /** Too few to fill as much memory as the agent has, below which the kernel's peak says nothing. */
    private static final long FEW_FAULTS = 10_000;

    /** Huge pages cause few faults, but take as long to clear. */
    private static final long LITTLE_SYSTEM_MICROS = 20_000;

    interface Reaper {
        ResourceUsage reap() throws IOException;
    }

    private static ResourceUsage tasks = ResourceUsage.NONE;

    private ReapedChildren() {}

    static synchronized ResourceUsage reapTask(Reaper reaper) throws IOException {
        ResourceUsage usage = reaper.reap();
        tasks = tasks.plus(usage);
        return usage;
    }

    /** The peak is known unless a task had a higher one, or the script did too little to be worth loading Libc for. */
    static synchronized ResourceUsage ofScript() {
        ResourceUsage script = ProcessStatus.ofAgent().reaped().minus(tasks);
        if (script.pageFaults() < FEW_FAULTS && script.systemMicros() < LITTLE_SYSTEM_MICROS) {
            return script;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rusage = arena.allocate(JAVA_LONG, 18);
            Libc.result("getrusage", RUSAGE_CHILDREN, rusage);
            return ResourceUsage.of(rusage.toArray(JAVA_LONG)).minus(tasks);
        }
    }
}
