package dev.fairlead.operator.loop;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.JobState;
import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.Standing;
import dev.fairlead.operator.history.HistoryRecorder;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.job.Job;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The scheduler's metrics. Labels take their values from policy and from fixed words, never from a user's text. */
public final class SchedulerMeters {
    private static final int MOST_ACCOUNTS = 200;

    private static final Duration[] WORK = buckets(1, 5, 10, 50, 100, 500, 1000, 5000, 30_000);
    private static final Duration[] WAITS = buckets(1000, 10_000, 60_000, 600_000, 3_600_000, 14_400_000, 86_400_000);

    private final MeterRegistry registry;
    private final SchedulerStatistics statistics;
    private final Timer passes;
    private final Timer plans;
    private final MultiGauge jobs;
    private final MultiGauge waiting;
    private final MultiGauge cards;
    private final MultiGauge shares;
    private final MultiGauge usage;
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
        jobs = MultiGauge.builder("fairlead.jobs")
                .description("BatchJobs by state")
                .register(registry);
        waiting = MultiGauge.builder("fairlead.jobs.waiting")
                .description("BatchJobs with waiting tasks, by first partition and reason")
                .register(registry);
        cards = MultiGauge.builder("fairlead.gpus")
                .description("Cards by how they serve: gpu, shard, mps, idle or unavailable")
                .register(registry);
        shares = MultiGauge.builder("fairlead.account.shares")
                .description("Each account's part of its siblings' shares")
                .register(registry);
        usage = MultiGauge.builder("fairlead.account.usage")
                .description("Each account's part of its siblings' usage")
                .register(registry);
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
        Map<JobState, Long> byState = count(all.stream().map(Job::state));
        set(
                jobs,
                Stream.of(JobState.values())
                        .collect(toMap(
                                state -> Tags.of("state", state.word()), state -> byState.getOrDefault(state, 0L))));
        set(
                waiting,
                tally(
                        all.stream()
                                .filter(job -> !job.isDeleted()
                                        && !job.tasks().waiting().isEmpty())
                                .map(job -> new Wait(job.firstPartition().orElse(""), job.reason())),
                        wait -> wait.tags(snapshot)));
        set(cards, cardsByMode(snapshot));
        set(shares, byAccount(snapshot, Standing::normShares));
        set(usage, byAccount(snapshot, Standing::effectiveUsage));
    }

    /** Those nearest the root, so that the number of series has a bound. */
    private static Map<Tags, Double> byAccount(Snapshot snapshot, ToDoubleFunction<Standing> figure) {
        return snapshot.policy().accounts().topDown().stream()
                .skip(1)
                .limit(MOST_ACCOUNTS)
                .collect(toMap(
                        account -> Tags.of("account", account.name(), "parent", account.parent()),
                        account -> figure.applyAsDouble(
                                snapshot.fairShare().standing(account.name()).orElseThrow())));
    }

    private record Wait(String partition, Reason reason) {
        Tags tags(Snapshot snapshot) {
            return Tags.of(
                    "partition",
                    snapshot.policy().partitions().containsKey(partition) ? partition : "",
                    "reason",
                    reason.word());
        }
    }

    private record CardUse(String type, boolean simulated, String mode) {
        Tags tags() {
            return Tags.of("type", type, "simulated", Boolean.toString(simulated), "mode", mode);
        }
    }

    private static Map<Tags, Long> cardsByMode(Snapshot snapshot) {
        Map<List<String>, String> modes = new HashMap<>();
        snapshot.running().stream()
                .flatMap(job -> job.allocation().nodes().stream())
                .forEach(share -> share.cards()
                        .forEach(card -> modes.put(
                                List.of(share.node(), card.uuid()),
                                GpuMode.valueOf(card.mode().name()).gres())));
        List<CardUse> uses = new ArrayList<>();
        for (Node node : snapshot.nodes()) {
            for (Card card : node.cards()) {
                String unused = card.fault() == null && node.outage() == null ? "idle" : "unavailable";
                uses.add(new CardUse(
                        card.type(),
                        GpuCard.isSimulated(card.uuid()),
                        modes.getOrDefault(List.of(node.name(), card.uuid()), unused)));
            }
        }
        return tally(uses.stream(), CardUse::tags);
    }

    /** Tags are costly to make, so like is counted with like first. */
    private static <T> Map<Tags, Long> tally(Stream<T> each, Function<T, Tags> tags) {
        return count(each).entrySet().stream()
                .collect(toMap(entry -> tags.apply(entry.getKey()), Map.Entry::getValue, Long::sum));
    }

    private static <T> Map<T, Long> count(Stream<T> each) {
        return each.collect(groupingBy(Function.identity(), counting()));
    }

    private static void set(MultiGauge gauge, Map<Tags, ? extends Number> values) {
        gauge.register(
                values.entrySet().stream()
                        .map(row -> MultiGauge.Row.of(row.getKey(), row.getValue()))
                        .toList(),
                true);
    }

    private static Duration[] buckets(long... millis) {
        return Arrays.stream(millis).mapToObj(Duration::ofMillis).toArray(Duration[]::new);
    }
}
