package dev.fairlead.plugin.cgroup;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod's or a container's cgroup.
 *
 * @param unified whether it is of version 2, where its two folders are one
 */
public record Cgroup(boolean unified, Path cpu, Path memory) {
    private static final int MOST_PROCESSES = 4096;

    /** A container that may write its own cgroup can make any number below it. */
    private static final int MOST_FOLDERS = 64;

    private static final Pattern CONTROL_FILE =
            Pattern.compile("(cgroup|cpu|cpuacct|cpuset|dmem|hugetlb|io|memory|misc|pids|rdma)\\.");

    public String name() {
        return String.valueOf(cpu.getFileName());
    }

    public List<Cgroup> children() {
        return folders(cpu).stream()
                .map(name -> new Cgroup(unified, cpu.resolve(name), memory.resolve(name)))
                .toList();
    }

    /** CPU time includes that of children that have gone, and so do OOM kills in version 2. Empty once it has gone. */
    public Optional<Counters> counters() {
        if (unified) {
            KernelFile stat = KernelFile.read(cpu.resolve("cpu.stat"));
            long kills = KernelFile.read(memory.resolve("memory.events")).numberOrZero("oom_kill ");
            return Optional.ofNullable(stat.number("usage_usec "))
                    .map(micros -> new Counters(micros, stat.numberOrZero("system_usec "), kills));
        }
        // These ticks are drawn by sampling, so they give only the proportion of the exact total.
        KernelFile ticks = KernelFile.read(cpu.resolve("cpuacct.stat"));
        long system = ticks.numberOrZero("system ");
        double systemPart = (double) system / Math.max(1, system + ticks.numberOrZero("user "));
        long kills = KernelFile.read(memory.resolve("memory.oom_control")).numberOrZero("oom_kill ");
        return Optional.ofNullable(KernelFile.read(cpu.resolve("cpuacct.usage")).number(""))
                .map(nanos -> new Counters(nanos / 1000, (long) (systemPart * nanos / 1000), kills));
    }

    /** Anonymous and shared memory. The cache of files is left out, since it grows to fill any limit. */
    public @Nullable Long residentBytes() {
        KernelFile stat = KernelFile.read(memory.resolve("memory.stat"));
        Long anonymous = stat.number(unified ? "anon " : "total_rss ");
        return anonymous == null
                ? null
                : Long.valueOf(anonymous + stat.numberOrZero(unified ? "shmem " : "total_shmem "));
    }

    /** Those in it and below it, by their ids on the node. */
    public List<Long> pids() {
        List<Long> pids = new ArrayList<>();
        List<Path> folders = new ArrayList<>(List.of(cpu));
        for (int next = 0; next < Math.min(folders.size(), MOST_FOLDERS); next++) {
            Path folder = folders.get(next);
            folders(folder).stream().limit(MOST_FOLDERS).map(folder::resolve).forEach(folders::add);
            KernelFile.read(folder.resolve("cgroup.procs"))
                    .text()
                    .lines()
                    .map(line -> new KernelFile(line).numberOrZero(""))
                    // Version 2 writes 0 for a process outside the reader's namespace.
                    .filter(pid -> pid > 0)
                    .limit(MOST_PROCESSES - pids.size())
                    .forEach(pids::add);
        }
        return pids;
    }

    /** A cgroup has dozens of files, whose names tell them from its children without a call for each. */
    static List<String> folders(Path parent) {
        File folder = parent.toFile();
        String[] names = folder.list();
        return names == null
                ? List.of()
                : Stream.of(names)
                        .filter(name -> !CONTROL_FILE.matcher(name).lookingAt() && new File(folder, name).isDirectory())
                        .toList();
    }
}
