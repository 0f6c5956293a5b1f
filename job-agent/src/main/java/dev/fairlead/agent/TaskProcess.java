package dev.fairlead.agent;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The process of one task. The JDK's own cannot join a process group, have a terminal, tell a signal from an exit code,
 * or say what it used.
 */
final class TaskProcess {
    /** As the group to join: one of its own. */
    static final long NEW_GROUP = 0;

    /** Likewise: a session of its own, whose terminal is its standard input. */
    static final long NEW_SESSION = -1;

    private static final int SETPGROUP = 0x02;
    private static final int DEFAULT_SIGNALS = 0x04 | 0x08;
    private static final int SETSID = 0x80;
    private static final int P_PID = 1;
    private static final int WEXITED_WNOWAIT = 0x01000004;
    private static final int ENOEXEC = 8;

    /** More than any of the C library's structures that are used here. */
    private static final int STRUCTURE = 512;

    /** @param signal the one that it died of, or 0 */
    record Exit(int code, int signal, ResourceUsage usage) {

        /** As a shell would report it. */
        int status() {
            return signal == 0 ? code : 128 + signal;
        }
    }

    private final long pid;

    private TaskProcess(long pid) {
        this.pid = pid;
    }

    /**
     * Starts a program, given by its path. The descriptors remain the caller's to close.
     *
     * @param descriptors what it gets as 0, 1 and 2
     * @param group the pid of the first task in the group, which nobody may have waited for yet
     */
    static TaskProcess start(
            List<String> command,
            Map<String, String> variables,
            Path directory,
            List<Descriptor> descriptors,
            long group)
            throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment actions = arena.allocate(STRUCTURE, Long.BYTES);
            Libc.result("posix_spawn_file_actions_init", actions);
            try {
                for (int number = 0; number < descriptors.size(); number++) {
                    Libc.result(
                            "posix_spawn_file_actions_adddup2",
                            actions,
                            descriptors.get(number).number(),
                            number);
                }
                Libc.result("posix_spawn_file_actions_addclosefrom_np", actions, descriptors.size());
                Libc.result("posix_spawn_file_actions_addchdir_np", actions, arena.allocateFrom(directory.toString()));
                if (group == NEW_SESSION) {
                    // A session gets its terminal by opening it.
                    MemorySegment terminal = arena.allocateFrom("/proc/self/fd/1");
                    Libc.result("posix_spawn_file_actions_addopen", actions, 0, terminal, Descriptor.READ_AND_WRITE);
                }
                List<String> entries = new ArrayList<>();
                variables.forEach((name, value) -> entries.add(name + "=" + value));
                return spawn(arena, command, actions, attributes(arena, group), strings(arena, entries));
            } finally {
                Libc.result("posix_spawn_file_actions_destroy", actions);
            }
        }
    }

    long pid() {
        return pid;
    }

    /** Called once. */
    Exit waitFor() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(STRUCTURE, Long.BYTES);
            Libc.call("waitid", P_PID, pid, status, WEXITED_WNOWAIT);
            ResourceUsage usage = ReapedChildren.reapTask(() -> {
                MemorySegment rusage = arena.allocate(STRUCTURE, Long.BYTES);
                Libc.call("wait4", pid, status, 0, rusage);
                return ResourceUsage.of(rusage.toArray(JAVA_LONG));
            });
            int bits = status.toArray(JAVA_INT)[0];
            return new Exit(bits >> 8 & 0xff, bits & 0x7f, usage);
        }
    }

    private static TaskProcess spawn(
            Arena arena, List<String> command, MemorySegment actions, MemorySegment attributes, MemorySegment variables)
            throws IOException {
        MemorySegment pid = arena.allocate(JAVA_INT);
        MemorySegment program = arena.allocateFrom(command.getFirst());
        int errno =
                (int) Libc.result("posix_spawn", pid, program, actions, attributes, strings(arena, command), variables);
        if (errno == ENOEXEC && !command.getFirst().equals("/bin/sh")) {
            List<String> asScript = new ArrayList<>(command);
            asScript.addFirst("/bin/sh");
            return spawn(arena, asScript, actions, attributes, variables);
        }
        if (errno != 0) {
            throw new IOException("execve(): " + command.getFirst() + ": " + Libc.describe(errno));
        }
        return new TaskProcess(pid.toArray(JAVA_INT)[0]);
    }

    private static MemorySegment attributes(Arena arena, long group) {
        MemorySegment attributes = arena.allocate(STRUCTURE, Long.BYTES);
        MemorySegment signals = arena.allocate(STRUCTURE, Long.BYTES);
        Libc.result("posix_spawnattr_init", attributes);
        Libc.result("posix_spawnattr_setsigmask", attributes, signals);
        Libc.result("sigfillset", signals);
        Libc.result("posix_spawnattr_setsigdefault", attributes, signals);
        Libc.result("posix_spawnattr_setpgroup", attributes, Math.max(0, group));
        Libc.result(
                "posix_spawnattr_setflags", attributes, DEFAULT_SIGNALS | (group == NEW_SESSION ? SETSID : SETPGROUP));
        return attributes;
    }

    private static MemorySegment strings(Arena arena, List<String> strings) {
        long[] pointers = new long[strings.size() + 1];
        for (int place = 0; place < strings.size(); place++) {
            pointers[place] = arena.allocateFrom(strings.get(place)).address();
        }
        return arena.allocateFrom(JAVA_LONG, pointers);
    }
}
