package dev.fairlead.operator.carduse;

import dev.fairlead.api.CardAction;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.lifecycle.CardVerdict;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.schedule.JobId;
import dev.fairlead.translation.CardUsePolicy;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.CardWarning;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which running attempts are warned, which no longer, and which are cancelled. A job is enqueued only when that
 * differs from its status. One is cancelled only if its status has held the warning, and a sample from after the grace
 * shows the same, so neither a silent node nor a new operator shortens the grace.
 */
public final class CardUseReview {
    private static final List<EndReason> REASONS = List.of(EndReason.IDLE_GPUS, EndReason.SHARD_MEMORY);

    /** For how long a sample counts, and for how long a warning outlasts the last that bore it out. */
    private static final Duration SAMPLE_LIFETIME = Duration.ofSeconds(30);

    /** The nodes of a large cluster are polled less often. */
    private static final Duration SAMPLE_LIFETIME_PER_NODE = Duration.ofMillis(50);

    /** A card is shown as idle after this, or after its partition's time for a warning if that is shorter. */
    private static final Duration SHOWN_IDLE_AFTER = Duration.ofMinutes(5);

    private record Subject(AttemptKey attempt, EndReason reason) {}

    private final Jobs jobs;
    private final UsageCollector collector;
    private final Consumer<Job> enqueue;
    private final MultiGauge warned;

    private Map<Subject, Instant> lastFound = Map.of();
    private volatile Map<AttemptKey, CardVerdict> verdicts = Map.of();
    private volatile List<Occupancy.IdleCard> idleCards = List.of();

    public CardUseReview(Jobs jobs, UsageCollector collector, Consumer<Job> enqueue, MeterRegistry registry) {
        this.jobs = jobs;
        this.collector = collector;
        this.enqueue = enqueue;
        warned = MultiGauge.builder("fairlead.jobs.warned")
                .description(
                        "Running jobs and tasks that leave their cards idle, or take more than their shards' memory")
                .register(registry);
    }

    /** For any thread. Empty if the attempt's status says all that there is to say. */
    public Optional<CardVerdict> verdict(String jobUid, int attempt) {
        return Optional.ofNullable(verdicts.get(new AttemptKey(jobUid, attempt)));
    }

    /** For any thread. */
    public List<Occupancy.IdleCard> idleCards() {
        return idleCards;
    }

    /** For one thread. */
    public void review(Rulebook rules, int nodes, Instant now) {
        Round round = new Round(rules, SAMPLE_LIFETIME.plus(SAMPLE_LIFETIME_PER_NODE.multipliedBy(nodes)), now);
        for (Job job : jobs.readable()) {
            for (Attempt attempt : job.attempts()) {
                if (attempt.state() instanceof Attempt.Running
                        && attempt.nodes().stream()
                                .anyMatch(node -> !node.cards().isEmpty())) {
                    round.judge(job, attempt);
                }
            }
        }
        lastFound = round.found;
        verdicts = round.reached;
        idleCards = List.copyOf(round.unused);
        round.affected.values().forEach(enqueue);
        warned.register(
                round.counts.entrySet().stream()
                        .map(count -> MultiGauge.Row.of(count.getKey(), count.getValue()))
                        .toList(),
                true);
    }

    private static Tags tags(String partition, EndReason reason) {
        return Tags.of("partition", partition, "reason", reason.word());
    }

    /** One look at all the attempts. */
    private final class Round {
        final Map<Subject, Instant> found = new HashMap<>();
        final Map<AttemptKey, CardVerdict> reached = new HashMap<>();
        final Map<String, Job> affected = new LinkedHashMap<>();
        final Map<Tags, Integer> counts = new HashMap<>();

        final List<Occupancy.IdleCard> unused = new ArrayList<>();
        private final Rulebook rules;
        private final Instant oldest;
        private final Instant now;

        Round(Rulebook rules, Duration sampleLifetime, Instant now) {
            this.rules = rules;
            this.oldest = now.minus(sampleLifetime);
            this.now = now;
            for (String partition : rules.policy().partitions().keySet()) {
                REASONS.forEach(reason -> counts.put(tags(partition, reason), 0));
            }
        }

        void judge(Job job, Attempt attempt) {
            var key = new AttemptKey(job.uid(), attempt.number());
            CardUsePolicy policy = rules.cardUse(attempt.assignment().partition());
            var samples = new CardSamples(attempt, collector.latest(job.uid(), attempt.number()), oldest);
            unused.addAll(samples.idleCards(
                    new JobId(job.number().orElse(0), attempt.task()).toString(),
                    Collections.min(List.of(SHOWN_IDLE_AFTER, policy.idleAfter()))));
            List<CardWarning> warnings = new ArrayList<>();
            CardWarning expired = null;
            for (EndReason reason : REASONS) {
                boolean idle = reason == EndReason.IDLE_GPUS;
                Misuse misuse = idle ? samples.idleFor(policy.idleAfter()) : samples.pastItsShards();
                CardWarning stored = attempt.warnings().stream()
                        .filter(warning -> warning.reason() == reason)
                        .findFirst()
                        .orElse(null);
                CardWarning next =
                        next(new Subject(key, reason), stored, misuse, idle ? policy.idle() : policy.shardMemory());
                if (next != null) {
                    warnings.add(next);
                    counts.merge(tags(attempt.assignment().partition(), reason), 1, Integer::sum);
                    expired = next.equals(stored) && hasOutlasted(misuse, next) ? next : expired;
                }
            }
            if (expired != null || !warnings.equals(attempt.warnings())) {
                reached.put(key, new CardVerdict(attempt.warnings(), warnings, expired));
                affected.put(job.uid(), job);
            }
        }

        private @Nullable CardWarning next(
                Subject subject, @Nullable CardWarning stored, Misuse misuse, CardUsePolicy.Response response) {
            CardWarning standing = stored != null && stored.action() == response.action() ? stored : null;
            if (misuse instanceof Misuse.Found(String sentence, Instant _)) {
                found.put(subject, now);
                Instant cancelTime = response.action() == CardAction.CANCEL
                        ? now.plus(response.grace()).truncatedTo(ChronoUnit.SECONDS)
                        : null;
                return standing != null
                        ? standing
                        : new CardWarning(subject.reason, sentence, response.action(), cancelTime);
            }
            // Memory may dip between two samples, which must cost no write and begin no new grace.
            boolean lingers = misuse instanceof Misuse.Unmeasured || subject.reason == EndReason.SHARD_MEMORY;
            if (standing == null || !lingers) {
                return null;
            }
            Instant last = lastFound.getOrDefault(subject, now);
            found.put(subject, last);
            return last.isAfter(oldest) ? standing : null;
        }

        private static boolean hasOutlasted(Misuse misuse, CardWarning warning) {
            Instant due = warning.cancelTime();
            return due != null && misuse instanceof Misuse.Found(String _, Instant sampled) && !sampled.isBefore(due);
        }
    }
}
