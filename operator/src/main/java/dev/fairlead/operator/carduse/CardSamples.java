package dev.fairlead.operator.carduse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.measured.PodSample;
import dev.fairlead.request.CardMode;
import dev.fairlead.translation.job.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fresh samples of one attempt's cards, and what they show. A node's times are only compared with its own. */
final class CardSamples {
    private static final long MIB = 1 << 20;

    /** The time is on the operator's clock. */
    private record Sample(String node, Grant grant, CardUsage usage, Instant time) {
        /** Null if its utilisation is not measured. */
        @Nullable
        Duration idleFor() {
            Long since = usage.measuredSince();
            Long until = usage.sampled();
            Long busy = usage.lastBusy();
            return since == null || until == null
                    ? null
                    : Duration.ofMillis(until - (busy == null ? since : Math.max(since, busy)));
        }
    }

    private final Instant start;
    private final List<Sample> samples = new ArrayList<>();
    private boolean complete = true;

    /** Takes a running attempt, and leaves out what was sampled before {@code oldest}. */
    CardSamples(Attempt attempt, List<PodSample> pods, Instant oldest) {
        start = attempt.start().orElseThrow();
        Map<Integer, PodSample> byRank = new HashMap<>();
        // In a workload, a new pod may take the rank of one that has ended.
        pods.forEach(pod -> byRank.merge(
                pod.usage().rank(),
                pod,
                (one, other) -> one.usage().ended()
                                || (!other.usage().ended() && other.asked().isAfter(one.asked()))
                        ? other
                        : one));
        for (int rank = 0; rank < attempt.nodes().size(); rank++) {
            PodSample pod = byRank.get(rank);
            if (pod == null || !pod.usage().ended()) {
                NodeShare share = attempt.nodes().get(rank);
                share.cards().forEach(grant -> add(share.node(), grant, pod, oldest));
            }
        }
    }

    private void add(String node, Grant grant, @Nullable PodSample pod, Instant oldest) {
        if (pod != null) {
            for (CardUsage card : pod.usage().cards()) {
                Long sampled = card.sampled();
                Instant time = sampled == null ? Instant.MIN : pod.asked().minusMillis(pod.nodeTime() - sampled);
                if (card.uuid().equals(grant.uuid()) && !time.isBefore(oldest)) {
                    samples.add(new Sample(node, grant, card, time));
                    return;
                }
            }
        }
        complete = false;
    }

    /** Whether every card has been idle for so long. One busy card, or one that is not measured, speaks for the job. */
    Misuse idleFor(Duration least) {
        boolean measured = complete && !samples.isEmpty();
        Instant since = start;
        for (Sample sample : samples) {
            Duration idle = sample.idleFor();
            if (idle == null) {
                measured = false;
            } else if (idle.compareTo(least) < 0 || sample.time.minus(least).isBefore(start)) {
                return new Misuse.Absent();
            } else {
                since = Collections.max(List.of(since, sample.time.minus(idle)));
            }
        }
        if (!measured) {
            return new Misuse.Unmeasured();
        }
        return new Misuse.Found(
                "Its GPUs have been idle since " + since.truncatedTo(ChronoUnit.SECONDS) + ".",
                Collections.min(samples.stream().map(Sample::time).toList()));
    }

    /** Each card on which none of its pods has worked for so long, whatever they do on the others. */
    List<Occupancy.IdleCard> idleCards(String job, Duration least) {
        List<Occupancy.IdleCard> cards = new ArrayList<>();
        samples.stream()
                .collect(groupingBy(sample -> sample.grant.uuid(), LinkedHashMap::new, toList()))
                .forEach((_, ofCard) -> {
                    Sample first = ofCard.getFirst();
                    Instant since =
                            Collections.max(ofCard.stream().map(this::idleSince).toList());
                    if (!since.plus(least).isAfter(first.time)) {
                        cards.add(new Occupancy.IdleCard(job, first.node, first.usage.index(), since.getEpochSecond()));
                    }
                });
        return cards;
    }

    private Instant idleSince(Sample sample) {
        return Collections.max(List.of(start, sample.time.minus(requireNonNullElse(sample.idleFor(), Duration.ZERO))));
    }

    /** Whether on some card it holds more than the card's memory times its shards, over all the card's shards. */
    Misuse pastItsShards() {
        boolean measured = complete;
        for (Sample sample : samples) {
            if (sample.grant.mode() != CardMode.SHARD) {
                continue;
            }
            Long held = sample.usage.memoryBytes();
            Long all = sample.usage.cardMemoryBytes();
            if (held == null || all == null || all <= 0) {
                measured = false;
                continue;
            }
            long part = all * sample.grant.count() / sample.grant.of();
            if (held > part) {
                return new Misuse.Found(
                        "It took %d MiB of its GPU's memory, and its shards stand for %d MiB."
                                .formatted(Math.ceilDiv(held, MIB), part / MIB),
                        sample.time);
            }
        }
        return measured ? new Misuse.Absent() : new Misuse.Unmeasured();
    }
}
