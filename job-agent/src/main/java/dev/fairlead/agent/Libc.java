package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls the C library. Loading this costs time and memory, so a job without steps or signals never does. Each shape of
 * call would cost again, so there is one: up to six integers or pointers, which amd64 and arm64 pass alike.
 */
final class Libc {
    private static final int EINTR = 4;

    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"));

    private Libc() {}

    /**
     * For a function that fails with -1 and errno. It is called again if a signal interrupts it.
     *
     * @param arguments numbers and native segments
     */
    static int call(String function, Object... arguments) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            while (true) {
                int result = (int) invoke(function, state, arguments);
                if (result != -1) {
                    return result;
                }
                int errno = state.toArray(JAVA_INT)[0];
                if (errno != EINTR) {
                    throw new IOException(describe(errno));
                }
            }
        }
    }

    /** For a function whose result says it all, or does not matter. */
    static long result(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            return invoke(function, arena.allocate(Linker.Option.captureStateLayout()), arguments);
        }
    }

    static String describe(int errno) {
        return MemorySegment.ofAddress(result("strerror", errno))
                .reinterpret(Integer.MAX_VALUE)
                .getString(0);
    }

    private static long invoke(String function, MemorySegment state, Object[] arguments) {
        long[] words = new long[6];
        for (int place = 0; place < arguments.length; place++) {
            words[place] = arguments[place] instanceof MemorySegment pointer
                    ? pointer.address()
                    : ((Number) arguments[place]).longValue();
        }
        MemorySegment address = FUNCTIONS.computeIfAbsent(
                function, name -> Linker.nativeLinker().defaultLookup().findOrThrow(name));
        try {
            return (long) CALL.invokeExact(address, state, words[0], words[1], words[2], words[3], words[4], words[5]);
        } catch (Throwable impossible) {
            throw new LinkageError("cannot call " + function, impossible);
        }
    }
}
