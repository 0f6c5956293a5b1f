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

    /** Without a peak. */
    static synchronized ResourceUsage ofScript() {
        return ProcessStatus.ofAgent().reaped().minus(tasks);
    }

    /** With the peak, unless a task had a higher one, and at the price of loading {@link Libc}. */
    static synchronized ResourceUsage ofScriptWithPeak() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rusage = arena.allocate(JAVA_LONG, 18);
            Libc.result("getrusage", RUSAGE_CHILDREN, rusage);
            return ResourceUsage.of(rusage.toArray(JAVA_LONG)).minus(tasks);
        }
    }
}
