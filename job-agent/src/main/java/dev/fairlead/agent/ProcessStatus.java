package dev.fairlead.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A process as /proc shows it.
 *
 * @param started in ticks since the boot, which tells it from an earlier one with its pid
 * @param forkedOnly whether it still runs its parent's program
 * @param stack where its stack begins, which a fork shares with its parent
 * @param reaped what its children used, of those that it has waited for
 */
record ProcessStatus(
        long pid,
        long parent,
        long group,
        long started,
        boolean ended,
        boolean forkedOnly,
        long stack,
        ResourceUsage own,
        ResourceUsage reaped) {

    static final long AGENT = ProcessHandle.current().pid();

    private static final long MICROS_A_TICK = 10_000;
    private static final int PF_FORKNOEXEC = 0x40;

    record Memory(long residentBytes, long peakBytes) {}

    static ProcessStatus ofAgent() {
        return requireNonNull(of(AGENT));
    }

    /** Null if it has gone. */
    static @Nullable ProcessStatus of(long pid) {
        String text = read(pid, "stat", 1024);
        // The program's name may hold anything. After it comes the third field of proc_pid_stat(5).
        String[] fields = text.substring(text.lastIndexOf(')') + 1).split(" ", 28);
        if (fields.length < 28) {
            return null;
        }
        return new ProcessStatus(
                pid,
                field(fields, 4),
                field(fields, 5),
                field(fields, 22),
                // A process whose first thread has ended looks like a zombie too.
                "ZX".contains(fields[1]) && field(fields, 20) <= 1,
                (field(fields, 9) & PF_FORKNOEXEC) != 0,
                field(fields, 28),
                usage(fields, 14, 10),
                usage(fields, 16, 11));
    }

    /** Zeros if it has ended. */
    Memory memory() {
        String text = read(pid, "status", 4096);
        return new Memory(bytes(text, "\nVmRSS:"), bytes(text, "\nVmHWM:"));
    }

    boolean runsAgentsJava() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + pid + "/exe")).startsWith(System.getProperty("java.home"));
        } catch (IOException goneOrHidden) {
            return false;
        }
    }

    private static ResourceUsage usage(String[] fields, int userTime, int faults) {
        return new ResourceUsage(
                field(fields, userTime) * MICROS_A_TICK,
                field(fields, userTime + 1) * MICROS_A_TICK,
                field(fields, faults),
                0);
    }

    private static long field(String[] fields, int number) {
        return Long.parseLong(fields[number - 2]);
    }

    private static long bytes(String text, String label) {
        int start = text.indexOf(label);
        int end = text.indexOf(" kB", start);
        return start < 0 || end < 0
                ? 0
                : 1024
                        * Long.parseLong(
                                text.substring(start + label.length(), end).trim());
    }

    private static String read(long pid, String file, int most) {
        try (FileInputStream in = new FileInputStream("/proc/" + pid + "/" + file)) {
            byte[] bytes = new byte[most];
            return new String(bytes, 0, Math.max(0, in.read(bytes)), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
