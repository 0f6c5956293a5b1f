package dev.fairlead.operator.measured;

import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.api.measured.StepUsage;
import dev.fairlead.request.HostList;
import dev.fairlead.step.PosixSignal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins the parts that a step has in each pod into one row. */
final class StepSummary {
    private static final Pattern ID = Pattern.compile(StepRow.BATCH + "|\\d{1,9}(\\+\\d{1,3})?");
    private static final Comparator<String> SCRIPT_FIRST = Comparator.<String>comparingInt(
                    id -> id.equals(StepRow.BATCH) ? -1 : Integer.parseInt(id, 0, (id + "+").indexOf('+'), 10))
            .thenComparingInt(String::length)
            .thenComparing(Comparator.naturalOrder());

    /** A step in one pod, with the last sample of it from each run of the node's plugin. */
    private record Part(String node, PodUsage pod, List<StepUsage> series) {
        StepUsage latest() {
            return series.getLast();
        }

        @Nullable
        Long cpuMillis() {
            return Totals.highest(series, StepUsage::cpuMillis);
        }

        @Nullable
        Long systemCpuMillis() {
            return latest().systemCpuMillis();
        }

        @Nullable
        Long maxRssBytes() {
            return Totals.highest(series, StepUsage::maxRssBytes);
        }

        /** Only the largest task's peak is measured, so the sum is known where there is just one. */
        @Nullable
        Long totalMaxRssBytes() {
            return latest().tasks() == 1 ? maxRssBytes() : null;
        }

        @Nullable
        Double gpuUtilization() {
            return series.reversed().stream()
                    .map(StepUsage::gpuUtilization)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }

        @Nullable
        Long maxGpuMemoryBytes() {
            return Totals.highest(series, StepUsage::maxGpuMemoryBytes);
        }

        boolean ranOutOfMemory() {
            return Objects.equals(latest().signal(), PosixSignal.KILL.number())
                    && Objects.requireNonNullElse(pod.oomKills(), 0L) > 0;
        }
    }

    private StepSummary() {}

    /** Without all the attempt's ranks, any step but the script may lack a part, and so has no figures. */
    static List<StepRow> of(List<PodSample> samples, Optional<Instant> attemptEnd, boolean hasAllRanks) {
        Map<String, Map<Integer, Part>> steps = new TreeMap<>(SCRIPT_FIRST);
        for (PodSample sample : samples) {
            for (StepUsage step : sample.usage().steps()) {
                if (ID.matcher(step.id()).matches()) {
                    Map<Integer, Part> byRank = steps.computeIfAbsent(step.id(), _ -> new TreeMap<>());
                    Part earlier = byRank.get(sample.usage().rank());
                    List<StepUsage> series = earlier == null ? new ArrayList<>() : earlier.series;
                    series.add(step);
                    byRank.put(sample.usage().rank(), new Part(sample.node(), sample.usage(), series));
                }
            }
        }
        return steps.entrySet().stream()
                .map(step -> row(
                        List.copyOf(step.getValue().values()),
                        attemptEnd,
                        hasAllRanks || step.getKey().equals(StepRow.BATCH)))
                .toList();
    }

    private static StepRow row(List<Part> parts, Optional<Instant> attemptEnd, boolean hasAllParts) {
        List<StepUsage> latest = parts.stream().map(Part::latest).toList();
        long start = latest.stream().mapToLong(StepUsage::began).min().orElseThrow() / 1000;
        boolean finished = latest.stream().allMatch(step -> step.ended() != null);
        boolean runs = !finished && attemptEnd.isEmpty();
        Optional<Long> end = finished
                ? Optional.ofNullable(Totals.highest(latest, StepUsage::ended)).map(millis -> millis / 1000)
                : attemptEnd.map(Instant::getEpochSecond);
        Optional<Integer> signal = latest.stream()
                .map(StepUsage::signal)
                .filter(number -> !runs && number != null && number > 0)
                .findFirst();
        Optional<Integer> exitCode = latest.stream()
                .map(StepUsage::exitCode)
                .filter(code -> finished && code != null)
                .max(Comparator.naturalOrder());
        List<String> nodes = parts.stream().map(Part::node).distinct().toList();
        return new StepRow(
                latest.getFirst().id(),
                latest.getFirst().name(),
                runs ? SlurmState.RUNNING : outcome(parts, signal.isPresent() || !finished, exitCode.orElse(0)),
                start,
                end.map(time -> Math.max(start, time)).orElse(null),
                exitCode.orElse(null),
                signal.orElse(null),
                latest.stream().mapToInt(StepUsage::tasks).sum(),
                count(latest, StepUsage::cpus),
                count(latest, StepUsage::gpus),
                nodes.size(),
                HostList.compress(nodes),
                hasAllParts ? together(parts, runs) : Measurements.NONE);
    }

    private static @Nullable Integer count(List<StepUsage> parts, Function<StepUsage, @Nullable Integer> figure) {
        int sum = 0;
        for (StepUsage part : parts) {
            Integer count = figure.apply(part);
            if (count == null) {
                return null;
            }
            sum += count;
        }
        return sum;
    }

    private static SlurmState outcome(List<Part> parts, boolean killed, int exitCode) {
        if (parts.stream().anyMatch(Part::ranOutOfMemory)) {
            return SlurmState.OUT_OF_MEMORY;
        }
        return killed ? SlurmState.CANCELLED : exitCode == 0 ? SlurmState.COMPLETED : SlurmState.FAILED;
    }

    private static Measurements together(List<Part> parts, boolean runs) {
        Part largest = Totals.largest(parts, Part::maxRssBytes);
        List<Part> withCards =
                parts.stream().filter(part -> !part.pod.cards().isEmpty()).toList();
        List<StepUsage> running = parts.stream()
                .map(Part::latest)
                .filter(step -> runs && step.ended() == null)
                .toList();
        return new Measurements(
                Totals.sum(parts, Part::cpuMillis),
                Totals.sum(parts, Part::systemCpuMillis),
                Totals.sum(running, StepUsage::rssBytes),
                largest == null ? null : largest.maxRssBytes(),
                largest == null ? null : largest.node,
                Totals.sum(parts, Part::totalMaxRssBytes),
                Totals.sumOfPercentages(withCards, Part::gpuUtilization),
                Totals.sum(withCards, Part::maxGpuMemoryBytes));
    }
}
