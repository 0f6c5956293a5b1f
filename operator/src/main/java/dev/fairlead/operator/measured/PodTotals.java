package dev.fairlead.operator.measured;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.PodUsage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up the samples of several pods, each of which has one for every run of its node's plugin. */
final class PodTotals {
    private PodTotals() {}

    /** One sample that counts for as much as these, which are of one rank and of pods that have ended. */
    static PodSample combined(String uid, List<PodSample> samples) {
        PodSample last = samples.getLast();
        List<PodUsage> all = samples.stream().map(PodSample::usage).toList();
        return new PodSample(
                last.node(),
                last.nodeTime(),
                last.asked(),
                new PodUsage(
                        uid,
                        last.usage().jobUid(),
                        last.usage().attempt(),
                        last.usage().rank(),
                        firstSeen(samples),
                        true,
                        sum(samples, PodUsage::cpuMillis),
                        sum(samples, PodUsage::systemCpuMillis),
                        null,
                        Totals.highest(all, PodUsage::maxRssBytes),
                        sum(samples, PodUsage::oomKills),
                        cards(samples),
                        List.of()));
    }

    static long firstSeen(List<PodSample> samples) {
        return samples.stream()
                .mapToLong(sample -> sample.usage().measuredSince())
                .min()
                .orElseThrow();
    }

    /** For a counter that runs from each pod's start. */
    static @Nullable Long sum(List<PodSample> samples, Function<PodUsage, @Nullable Long> counter) {
        return Totals.<List<PodUsage>>sum(byPod(samples), series -> Totals.highest(series, counter));
    }

    /** Each card once, with only its mean and its peaks. */
    static List<CardUsage> cards(List<PodSample> samples) {
        return samples.stream()
                .flatMap(sample -> sample.usage().cards().stream())
                .collect(groupingBy(CardUsage::uuid, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(PodTotals::card)
                .toList();
    }

    static Collection<List<PodUsage>> byPod(List<PodSample> samples) {
        return samples.stream()
                .map(PodSample::usage)
                .collect(groupingBy(PodUsage::uid))
                .values();
    }

    private static CardUsage card(List<CardUsage> series) {
        double weighted = 0;
        long millis = 0;
        for (CardUsage each : series) {
            Double mean = each.meanUtilization();
            if (mean != null) {
                long weight = Math.max(1, each.measuredMillis());
                weighted += mean * weight;
                millis += weight;
            }
        }
        return new CardUsage(
                series.getLast().index(),
                series.getLast().uuid(),
                null,
                null,
                null,
                null,
                millis == 0 ? null : Double.valueOf(weighted / millis),
                millis,
                null,
                Totals.highest(series, CardUsage::maxMemoryBytes),
                Totals.highest(series, CardUsage::cardMemoryBytes));
    }
}
