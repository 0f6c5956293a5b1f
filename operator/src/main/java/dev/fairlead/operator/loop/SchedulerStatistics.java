package dev.fairlead.operator.loop;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.Diagnostics.Cycles;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.live.Moment;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** What sdiag shows: counts since this operator began to lead. Any thread may call it. */
public final class SchedulerStatistics {
    private final Instant since;
    private final LongAdder submitted = new LongAdder();
    private final LongAdder started = new LongAdder();
    private final LongAdder backfilled = new LongAdder();
    private final LongAdder completed = new LongAdder();
    private final LongAdder cancelled = new LongAdder();
    private final LongAdder failed = new LongAdder();
    private final LongAdder plansCutShort = new LongAdder();
    private final AtomicReference<Cycles> passes = new AtomicReference<>(Cycles.NONE);
    private final AtomicReference<Cycles> plans = new AtomicReference<>(Cycles.NONE);

    /** By uid, whether each job in the cluster had ended when it was last seen. */
    private final Map<String, Boolean> hasEnded = new ConcurrentHashMap<>();

    public SchedulerStatistics(Instant since) {
        this.since = since.truncatedTo(ChronoUnit.SECONDS);
    }

    /** Takes each version of each job. One that is removed before its end counts as cancelled. */
    public void see(Job job, boolean removed) {
        Boolean before = removed
                ? hasEnded.remove(job.uid())
                : hasEnded.put(job.uid(), job.end().isPresent());
        if (before == null && !job.submitted().isBefore(since)) {
            submitted.increment();
        }
        if (Boolean.TRUE.equals(before)) {
            return;
        }
        if (job.end().filter(end -> !end.isBefore(since)).isPresent()) {
            LongAdder count = switch (job.state()) {
                case CANCELLED -> cancelled;
                case NODE_FAIL -> failed;
                default -> completed;
            };
            count.increment();
        } else if (removed && job.end().isEmpty()) {
            cancelled.increment();
        }
    }

    void started(boolean byBackfill) {
        started.increment();
        if (byBackfill) {
            backfilled.increment();
        }
    }

    /** It began at this reading of {@link System#nanoTime}. */
    public void recordPass(Snapshot snapshot, long began) {
        add(passes, snapshot, began);
    }

    void planned(Snapshot snapshot, Plan plan, long began) {
        add(plans, snapshot, began);
        if (!plan.complete()) {
            plansCutShort.increment();
        }
    }

    public Diagnostics diagnostics(Moment moment, int historyBacklog) {
        return new Diagnostics(
                moment.snapshot().now().getEpochSecond(),
                since.getEpochSecond(),
                moment.waitingTasks(),
                moment.snapshot().running().size(),
                historyBacklog,
                new Diagnostics.Counts(
                        submitted.sum(),
                        started.sum(),
                        backfilled.sum(),
                        completed.sum(),
                        cancelled.sum(),
                        failed.sum()),
                requireNonNull(passes.get()),
                requireNonNull(plans.get()),
                plansCutShort.sum());
    }

    private static void add(AtomicReference<Cycles> cycles, Snapshot snapshot, long began) {
        long micros = (System.nanoTime() - began) / 1000;
        cycles.updateAndGet(before -> before.plus(
                snapshot.now().getEpochSecond(), micros, snapshot.waiting().size()));
    }
}
