package dev.fairlead.e2e.bench;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The requests for objects that the API server has answered, by its own metrics. Refused ones count too. */
record RequestCounts(Map<Kind, Double> counts) {
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");
    private static final Set<String> WRITES = Set.of("POST", "PUT", "PATCH", "APPLY", "DELETE");
    private static final Set<String> OF_JOBS = Set.of("batchjobs", "jobs", "pods", "events");

    record Kind(String verb, String group, String resource, String subresource, int code) {
        /** Heartbeats and checks of access are left out. */
        boolean isWrite() {
            return WRITES.contains(verb) && !resource.matches("leases|nodes|\\w+reviews");
        }

        /** Such as {@code PUT batchjobs.fairlead.dev/status}, with the code after it if that is an error. */
        String name() {
            return verb + " " + resource
                    + (group.isEmpty() ? "" : "." + group)
                    + (subresource.isEmpty() ? "" : "/" + subresource)
                    + (code < 400 ? "" : " " + code);
        }
    }

    static RequestCounts now() {
        return parse(Api.text("/metrics"));
    }

    private static RequestCounts parse(String metrics) {
        Map<Kind, Double> counts = new HashMap<>();
        metrics.lines()
                .filter(line -> line.startsWith("apiserver_request_total{"))
                .forEach(line -> counts.merge(
                        kindOf(line), Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)), Double::sum));
        counts.keySet().removeIf(kind -> kind.resource().isEmpty());
        return new RequestCounts(counts);
    }

    private static Kind kindOf(String series) {
        Map<String, String> labels =
                LABEL.matcher(series).results().collect(toMap(label -> label.group(1), label -> label.group(2)));
        return new Kind(
                labels.getOrDefault("verb", ""),
                labels.getOrDefault("group", ""),
                labels.getOrDefault("resource", ""),
                labels.getOrDefault("subresource", ""),
                Integer.parseInt(labels.getOrDefault("code", "0")));
    }

    /** The counts once the writes to jobs, pods and Events have all but ceased. Others may go on for ever. */
    static RequestCounts settled() {
        Instant deadline = Instant.now().plus(Duration.ofMinutes(20));
        RequestCounts now = now();
        while (true) {
            RequestCounts before = now;
            Load.pause(Duration.ofSeconds(4));
            now = now();
            RequestCounts lately = now.since(before).only(kind -> kind.isWrite() && OF_JOBS.contains(kind.resource()));
            if (lately.total() <= 3) {
                return now;
            }
            assertThat(Instant.now())
                    .as("the writes do not cease; in the last 4 s: %s", lately.byName())
                    .isBefore(deadline);
        }
    }

    /** A whole minute is how often usage is saved. */
    static RequestCounts writesInOneMinute() {
        RequestCounts before = now();
        Load.pause(Duration.ofMinutes(1));
        return now().since(before).writes();
    }

    RequestCounts since(RequestCounts earlier) {
        Map<Kind, Double> more = new HashMap<>(counts);
        more.replaceAll((kind, count) -> count - earlier.counts.getOrDefault(kind, 0.0));
        more.values().removeIf(count -> count == 0);
        return new RequestCounts(more);
    }

    RequestCounts only(Predicate<Kind> wanted) {
        Map<Kind, Double> kept = new HashMap<>(counts);
        kept.keySet().removeIf(wanted.negate());
        return new RequestCounts(kept);
    }

    RequestCounts writes() {
        return only(Kind::isWrite);
    }

    double total() {
        return counts.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    Map<String, Double> byName() {
        Map<String, Double> named = new TreeMap<>();
        counts.forEach((kind, count) -> named.merge(kind.name(), count, Double::sum));
        return named;
    }
}
