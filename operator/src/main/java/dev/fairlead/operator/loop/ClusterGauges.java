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
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.job.Job;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The gauges of jobs, cards and accounts. Labels take their values from policy and from fixed words. */
final class ClusterGauges {
    private static final int MOST_ACCOUNTS = 200;

    private final MultiGauge jobs;
    private final MultiGauge waiting;
    private final MultiGauge cards;
    private final MultiGauge shares;
    private final MultiGauge usage;

    ClusterGauges(MeterRegistry registry) {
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
    }

    void observe(Collection<Job> all, Snapshot snapshot) {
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
                                .map(job -> new WaitLabels(job.firstPartition().orElse(""), job.reason())),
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

    private record WaitLabels(String partition, Reason reason) {
        Tags tags(Snapshot snapshot) {
            return Tags.of(
                    "partition",
                    snapshot.policy().partitions().containsKey(partition) ? partition : "",
                    "reason",
                    reason.word());
        }
    }

    private record CardLabels(String type, boolean simulated, String mode) {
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
        List<CardLabels> uses = new ArrayList<>();
        for (Node node : snapshot.nodes()) {
            for (Card card : node.cards()) {
                String unused = card.fault() == null && node.outage() == null ? "idle" : "unavailable";
                uses.add(new CardLabels(
                        card.type(),
                        GpuCard.isSimulated(card.uuid()),
                        modes.getOrDefault(List.of(node.name(), card.uuid()), unused)));
            }
        }
        return tally(uses.stream(), CardLabels::tags);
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
}
