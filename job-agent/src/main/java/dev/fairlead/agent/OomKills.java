package dev.fairlead.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Counts the processes of this container that the kernel has killed for its memory limit, under cgroup v2 or v1. */
final class OomKills {
    private static final List<String> FILES = List.of("memory.events", "memory/memory.oom_control");
    private static final String KEY = "oom_kill ";

    private final Path cgroup;
    private final long atFirst;
    private long lastClaimed;
    private long claimed;

    OomKills(Path cgroup) {
        this.cgroup = cgroup;
        this.atFirst = read();
    }

    /** Slurm's words for them. The step is such as {@code 42.batch} or {@code 42.0}. */
    static String describe(long count, String step) {
        return "error: Detected " + count + " oom_kill event" + (count == 1 ? "" : "s") + " in StepId=" + step
                + ". Some of the step tasks have been OOM Killed.";
    }

    /** Since the agent started. */
    long total() {
        return Math.max(0, read() - atFirst);
    }

    /** Those that came after this total, and that no step has claimed. The kernel does not say whose they were. */
    synchronized long claimAfter(long earlierTotal) {
        long total = total();
        long count = Math.max(0, total - Math.max(earlierTotal, lastClaimed));
        lastClaimed = Math.max(lastClaimed, total);
        claimed += count;
        return count;
    }

    /** Those that no step has claimed, and so were the script's. */
    synchronized long unclaimed() {
        return Math.max(0, total() - claimed);
    }

    /** 0 where no cgroup is mounted. The kubelet then still tells of the kill. */
    private long read() {
        for (String name : FILES) {
            Path file = cgroup.resolve(name);
            try {
                for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                    if (line.startsWith(KEY)) {
                        return Long.parseLong(line.substring(KEY.length()).strip());
                    }
                }
            } catch (IOException | NumberFormatException unreadable) {
                return 0;
            }
        }
        return 0;
    }
}
