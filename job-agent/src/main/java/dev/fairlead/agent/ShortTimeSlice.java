package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Until it is closed, the calling thread has a shorter time slice than others. From Linux 6.12 on, such a thread gets a
 * busy CPU as soon as it wakes. That takes no privilege, and where it is ignored or refused nothing changes.
 */
final class ShortTimeSlice implements AutoCloseable {
    private static final long NANOS = 500_000;
    private static final long USUAL = 0;

    /** Few C libraries have functions for these system calls. That of sched_getattr is the next number. */
    private static final int SCHED_SETATTR = System.getProperty("os.arch").equals("amd64") ? 314 : 274;

    /** A {@code struct sched_attr}, and the place of its {@code sched_runtime}. */
    private static final int WORDS = 6;

    private static final int RUNTIME = 3;

    private ShortTimeSlice() {}

    static ShortTimeSlice take() {
        set(NANOS);
        return new ShortTimeSlice();
    }

    @Override
    public void close() {
        set(USUAL);
    }

    private static void set(long nanos) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment now = arena.allocate(JAVA_LONG, WORDS);
            if (Libc.result("syscall", SCHED_SETATTR + 1, 0, now, now.byteSize(), 0) == 0) {
                long[] words = now.toArray(JAVA_LONG);
                words[RUNTIME] = nanos;
                Libc.result("syscall", SCHED_SETATTR, 0, arena.allocateFrom(JAVA_LONG, words), 0);
            }
        }
    }
}
