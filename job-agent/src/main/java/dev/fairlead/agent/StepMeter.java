package dev.fairlead.agent;

import dev.fairlead.step.StepEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Measures one step on this node. CPU time is the kernel's count for the tasks that were waited for, and for the
 * processes that nobody waited for. MaxRSS is the kernel's peak for any one process, or the largest sampled sum of one
 * task's processes if that is more.
 */
final class StepMeter {
    private static final long SHORTEST_PAUSE_MILLIS = 20;
    private static final long USUAL_PAUSE_MILLIS = 1000;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;

    /** How much longer than a sample the pause after it is, at least. */
    private static final int PAUSES_TO_A_SAMPLE = 50;

    /** The kernel's counters of resident pages are approximate. */
    private static final long SLACK_BYTES = 2 << 20;

    private final ProcessTree tree;
    private final Thread sampler;
    private ResourceUsage sampled = ResourceUsage.NONE;

    /** Starts sampling. */
    StepMeter(ProcessTree tree) {
        this.tree = tree;
        this.sampler = Threads.start("meter", this::keepSampling);
    }

    /** Stops sampling, once all tasks have been waited for. */
    synchronized StepEvent.Ended end(String step, int exitCode, int signal, ResourceUsage reaped) {
        sampler.interrupt();
        // A child begins with the agent's memory, and the kernel counts that towards its peak.
        long inherited = ProcessStatus.ofAgent().memory().peakBytes() + SLACK_BYTES;
        ResourceUsage total = reaped.minus(new ResourceUsage(0, 0, 0, inherited))
                .plus(sample())
                .atLeast(sampled);
        return new StepEvent.Ended(
                step,
                Instant.now(),
                exitCode,
                signal,
                Duration.ofMillis(total.userMicros() / 1000),
                Duration.ofMillis(total.systemMicros() / 1000),
                total.peakBytes() == 0 ? null : total.peakBytes());
    }

    /** Returns what the processes that are there now have used, and the orphans that have gone. */
    synchronized ResourceUsage sample() {
        ProcessTree.Scan scan = tree.scan();
        ResourceUsage total = scan.orphansGone();
        Map<Long, Long> residentByTask = new HashMap<>();
        for (ProcessTree.Member member : scan.members()) {
            ProcessStatus status = member.status();
            total = total.plus(status.own()).plus(status.reaped());
            if (!status.ended() && !member.borrowsMemory()) {
                ProcessStatus.Memory memory = status.memory();
                long resident = residentByTask.getOrDefault(member.task(), 0L) + memory.residentBytes();
                residentByTask.put(member.task(), resident);
                total = total.plus(new ResourceUsage(0, 0, 0, Math.max(resident, memory.peakBytes())));
            }
        }
        sampled = sampled.atLeast(total);
        return total;
    }

    /** Often at first, for the sake of short steps. */
    private void keepSampling() throws InterruptedException {
        long pause = SHORTEST_PAUSE_MILLIS;
        long cost = 0;
        for (long age = 0; ; age += pause) {
            Thread.sleep(pause);
            long start = System.nanoTime();
            sample();
            long previous = cost;
            cost = (System.nanoTime() - start) * PAUSES_TO_A_SAMPLE / 1_000_000;
            // One slow sample only means that the thread had to wait.
            long affordable = Math.min(Math.min(previous, cost), Math.min(age, LONGEST_PAUSE_MILLIS));
            pause = Math.max(affordable, Math.clamp(age / 4, SHORTEST_PAUSE_MILLIS, USUAL_PAUSE_MILLIS));
        }
    }
}
