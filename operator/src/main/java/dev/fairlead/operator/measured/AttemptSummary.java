package dev.fairlead.operator.measured;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.MeasuredUsage.Card;
import dev.fairlead.api.live.MeasuredUsage.Rank;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.translation.job.Attempt;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Adds up the samples of an attempt. A pod has several if its node's plugin restarted, and a workload's rank has
 * several pods if one was replaced. CPU time adds up over pods, but a peak only over ranks, which run side by side.
 */
final class AttemptSummary {
    /** A plugin that first sees an attempt later than this after its start has missed some of it. */
    private static final Duration LATE = Duration.ofMinutes(1);

    private AttemptSummary() {}

    /** The samples are in the order in which they began, and the nodes those that have ever answered. */
    static Optional<MeasuredUsage> of(AttemptOfJob subject, List<PodSample> samples, Set<String> answered) {
        if (samples.isEmpty()) {
            return Optional.empty();
        }
        Attempt attempt = subject.attempt();
        List<Rank> ranks =
                samples.stream()
                        .collect(groupingBy(sample -> sample.usage().rank(), TreeMap::new, toList()))
                        .values()
                        .stream()
                        .map(AttemptSummary::rank)
                        .toList();
        // A workload may have been given room for pods that it never made.
        boolean hasAllRanks = subject.job().workload().isPresent()
                ? answered.containsAll(subject.nodes())
                : ranks.size() >= attempt.nodes().size();
        List<PodUsage> latest =
                PodTotals.byPod(samples).stream().map(List::getLast).toList();
        boolean missedTheEnd = !attempt.isActive() && !latest.stream().allMatch(PodUsage::ended);
        long firstSeen = PodTotals.firstSeen(samples);
        boolean missedTheStart =
                firstSeen > attempt.start().orElseThrow().plus(LATE).toEpochMilli();
        List<PodUsage> running = latest.stream()
                .filter(pod -> attempt.isActive() && !pod.ended())
                .toList();
        List<StepRow> steps = StepSummary.of(samples, attempt.end(), hasAllRanks);
        return Optional.of(new MeasuredUsage(
                !hasAllRanks || missedTheStart || missedTheEnd,
                hasAllRanks ? together(ranks, samples, running) : Measurements.NONE,
                ranks,
                steps.stream()
                        .filter(step -> !step.id().equals(StepRow.BATCH))
                        .flatMap(step -> Stream.ofNullable(step.exitCode()))
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                steps));
    }

    private static Measurements together(List<Rank> ranks, List<PodSample> samples, List<PodUsage> running) {
        Rank largest = Totals.largest(ranks, Rank::maxRssBytes);
        List<Card> cards = ranks.stream().flatMap(rank -> rank.cards().stream()).toList();
        return new Measurements(
                Totals.sum(ranks, Rank::cpuMillis),
                PodTotals.sum(samples, PodUsage::systemCpuMillis),
                Totals.sum(running, PodUsage::rssBytes),
                largest == null ? null : largest.maxRssBytes(),
                largest == null ? null : largest.node(),
                Totals.sum(ranks, Rank::maxRssBytes),
                Totals.sumOfPercentages(cards, Card::utilization),
                Totals.sum(cards, Card::maxMemoryBytes));
    }

    private static Rank rank(List<PodSample> samples) {
        PodSample last = samples.getLast();
        List<PodUsage> all = samples.stream().map(PodSample::usage).toList();
        return new Rank(
                last.usage().rank(),
                last.node(),
                PodTotals.sum(samples, PodUsage::cpuMillis),
                Totals.highest(all, PodUsage::maxRssBytes),
                PodTotals.cards(samples).stream().map(AttemptSummary::card).toList());
    }

    private static Card card(CardUsage card) {
        Double mean = card.meanUtilization();
        return new Card(
                card.index(),
                mean == null ? null : Double.valueOf(Math.round(100 * mean) / 100.0),
                card.maxMemoryBytes(),
                card.cardMemoryBytes());
    }
}
