package dev.fairlead.agent;

import dev.fairlead.step.PosixSignal;
import java.time.Instant;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;

/** Processes that are about to be signalled. All that takes time has been done, so that only the system calls are left. */
final class PreparedSignal {
    /** The JVM generates code for a method handle at its 128th call. */
    private static final int CALLS_TO_WARM_UP = 130;

    /** A clock that has been set back must not hold a signal up. */
    private static final long LONGEST_WAIT_MICROS = 3_000_000;

    private static volatile boolean warm;

    private final long[] targets;

    /** The targets are pids, and process groups as negative numbers. */
    PreparedSignal(Collection<Long> targets) {
        this.targets = new long[targets.size()];
        int place = 0;
        for (long target : targets) {
            this.targets[place++] = target;
        }
        if (!warm && place > 0) {
            warmUp();
        }
    }

    /** By this node's clock, since the epoch. */
    static long nowMicros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    }

    static void sleepUntil(long micros) {
        long end = System.nanoTime() + 1000 * Math.clamp(micros - nowMicros(), 0, LONGEST_WAIT_MICROS);
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    void sendAt(long micros, PosixSignal signal) {
        try (var _ = ShortTimeSlice.take()) {
            sleepUntil(micros);
            send(signal);
        }
    }

    void send(PosixSignal signal) {
        for (long target : targets) {
            kill(target, signal.number());
        }
    }

    /** Goes through all that sending takes, with a signal that does nothing. */
    private static void warmUp() {
        for (int call = 0; call < CALLS_TO_WARM_UP; call++) {
            kill(ProcessStatus.AGENT, 0);
        }
        try (var _ = ShortTimeSlice.take()) {
            sleepUntil(nowMicros() + 100);
        }
        warm = true;
    }

    private static void kill(long target, int signal) {
        Libc.result("kill", target, signal);
    }
}
