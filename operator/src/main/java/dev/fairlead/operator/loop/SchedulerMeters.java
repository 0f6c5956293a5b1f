package dev.fairlead.operator.loop;

import dev.fairlead.operator.history.HistoryRecorder;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.job.Job;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The scheduler's metrics. Labels take their values from policy and from fixed words, never from a user's text. */
public final class SchedulerMeters {

    private static final Duration[] WORK = buckets(1, 5, 10, 50, 100, 500, 1000, 5000, 30_000);
    private static final Duration[] WAITS = buckets(1000, 10_000, 60_000, 600_000, 3_600_000, 14_400_000, 86_400_000);

    private final MeterRegistry registry;
    private final SchedulerStatistics statistics;
    private final Timer passes;
    private final Timer plans;
    private final ClusterGauges gauges;
    private final AtomicReference<Double> stranded = new AtomicReference<>(0.0);

    public SchedulerMeters(MeterRegistry registry, SchedulerStatistics statistics) {
        this.registry = registry;
        this.statistics = statistics;
        passes = Timer.builder("fairlead.pass")
                .description("Quick passes of the scheduler")
                .serviceLevelObjectives(WORK)
                .register(registry);
        plans = Timer.builder("fairlead.plan")
                .description("Plans of the whole queue")
                .serviceLevelObjectives(WORK)
                .register(registry);
        gauges = new ClusterGauges(registry);
        Gauge.builder("fairlead.gpus.stranded", stranded::get)
                .description("Free GPU, in cards, that the requests seen so far are unlikely to use")
                .register(registry);
    }

    public void watch(HistoryRecorder recorder) {
        Gauge.builder("fairlead.history.backlog", recorder::backlog)
                .description("Jobs of which history lacks something")
                .register(registry);
        Gauge.builder("fairlead.history.up", () -> recorder.problem().isEmpty() ? 1 : 0)
                .description("Whether history can be written")
                .register(registry);
    }

    public void watch(UsageCollector collector) {
        Gauge.builder("fairlead.nodes.unmeasured", collector::unmeasuredNodes)
                .description("Nodes that run jobs and whose device plugin does not tell what those use")
                .register(registry);
    }

    public void timePass(Runnable pass) {
        passes.record(pass);
    }

    Plan timePlan(Snapshot snapshot, Supplier<Plan> planning) {
        long began = System.nanoTime();
        Plan plan = Objects.requireNonNull(plans.record(planning));
        statistics.planned(snapshot, plan, began);
        return plan;
    }

    void stranded(double gpus) {
        stranded.set(gpus);
    }

    void started(Decision.Start start, WaitingJob job, Instant now) {
        statistics.started(start.backfilled());
        Timer.builder("fairlead.job.wait")
                .description("Starts, and how long each had been eligible")
                .tags("partition", start.partition(), "backfilled", Boolean.toString(start.backfilled()))
                .serviceLevelObjectives(WAITS)
                .register(registry)
                .record(Duration.between(job.eligible(), now).abs());
    }

    void preempted(String partition) {
        preemptionsIn(partition).increment();
    }

    private Counter preemptionsIn(String partition) {
        return registry.counter("fairlead.preemptions", "partition", partition);
    }

    /** Sets the gauges. It looks at every job, so it is no part of a pass. */
    public void observe(Collection<Job> all, Snapshot snapshot) {
        // A counter that first appears at 1 shows no increase.
        snapshot.policy().partitions().keySet().forEach(this::preemptionsIn);
        gauges.observe(all, snapshot);
    }

    private static Duration[] buckets(long... millis) {
        return Arrays.stream(millis).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
    }
}
