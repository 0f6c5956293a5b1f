package dev.fairlead.simulation;

import dev.fairlead.simulation.History.Run;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The time in which at least one job waited. Only then does the choice of policy matter. */
final class Contention {
    private record Stretch(long end, long secondsBefore) {}

    private final TreeMap<Long, Stretch> byStart = new TreeMap<>();
    private final History history;

    Contention(History history) {
        this.history = history;
        for (Run run : history.runs().stream()
                .sorted(Comparator.comparing(Run::queued))
                .toList()) {
            long from = run.queued().getEpochSecond();
            long to = run.start().getEpochSecond();
            Map.Entry<Long, Stretch> last = byStart.lastEntry();
            if (last != null && from <= last.getValue().end) {
                byStart.put(
                        last.getKey(), new Stretch(Math.max(to, last.getValue().end), last.getValue().secondsBefore));
            } else if (to > from) {
                byStart.put(from, new Stretch(to, secondsUntil(run.queued())));
            }
        }
    }

    double utilisation(String resource) {
        double offered = history.offered(resource, this::secondsUntil);
        return offered == 0 ? 0 : sum(history.runs(), resource) / offered;
    }

    /** The resource-seconds that the runs held in that time. */
    double sum(List<Run> runs, String resource) {
        return runs.stream()
                .mapToDouble(run -> run.held().get(resource) * (secondsUntil(run.end()) - secondsUntil(run.start())))
                .sum();
    }

    private long secondsUntil(Instant time) {
        Map.Entry<Long, Stretch> stretch = byStart.floorEntry(time.getEpochSecond());
        return stretch == null
                ? 0
                : stretch.getValue().secondsBefore
                        + Math.min(time.getEpochSecond(), stretch.getValue().end)
                        - stretch.getKey();
    }
}
