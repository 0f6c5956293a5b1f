package dev.fairlead.plugin.cgroup;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One look at a process, from the two files that anyone may read and that wait for none of its locks on memory.
 *
 * @param pids its id on the node, and then in each namespace further in
 * @param started in ticks since the boot, which tells it from a later process with the same id
 * @param program the same for processes of one program: its name and the size of its code
 * @param reapedMicros the CPU time of the children that it has waited for
 * @param sharedBytes what it has mapped of shared memory, for which another cgroup may be charged
 */
public record ProcessSample(
        List<Long> pids,
        long parent,
        long started,
        String program,
        long cpuMicros,
        long systemMicros,
        long reapedMicros,
        long anonymousBytes,
        long sharedBytes) {

    /** USER_HZ is 100 on every architecture that Kubernetes runs on. */
    private static final long MICROS_PER_TICK = 10_000;

    // Places after the name: those of proc_pid_stat(5), less 3.
    private static final int PARENT = 1;
    private static final int USER = 11;
    private static final int SYSTEM = 12;
    private static final int CHILDREN_USER = 13;
    private static final int CHILDREN_SYSTEM = 14;
    private static final int STARTED = 19;

    public long pid() {
        return pids.getFirst();
    }

    /** Counted as {@link Cgroup#residentBytes} is. */
    public long residentBytes() {
        return anonymousBytes + sharedBytes;
    }

    /** Empty if it has gone. */
    public static Optional<ProcessSample> read(Path proc, long pid) {
        Path folder = proc.resolve(Long.toString(pid));
        String stat = KernelFile.read(folder.resolve("stat")).text();
        KernelFile status = KernelFile.read(folder.resolve("status"));
        // The name may itself hold spaces and brackets.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", STARTED + 2);
        if (fields.length <= STARTED) {
            return Optional.empty();
        }
        try {
            long system = Long.parseLong(fields[SYSTEM]);
            return Optional.of(new ProcessSample(
                    Stream.of(status.after("NSpid:").split("\t", -1))
                            .map(Long::valueOf)
                            .toList(),
                    Long.parseLong(fields[PARENT]),
                    Long.parseLong(fields[STARTED]),
                    status.after("Name:") + " " + status.numberOrZero("VmExe:"),
                    (Long.parseLong(fields[USER]) + system) * MICROS_PER_TICK,
                    system * MICROS_PER_TICK,
                    (Long.parseLong(fields[CHILDREN_USER]) + Long.parseLong(fields[CHILDREN_SYSTEM])) * MICROS_PER_TICK,
                    status.numberOrZero("RssAnon:") * 1024,
                    status.numberOrZero("RssShmem:") * 1024));
        } catch (NumberFormatException goneMeanwhile) {
            return Optional.empty();
        }
    }
}
