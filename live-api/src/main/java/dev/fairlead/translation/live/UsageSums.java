package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.request.Tres;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up what attempts held within a query's times. It keeps the sums alone, so it takes any number of rows. */
public final class UsageSums {
    private record Key(String account, String owner, String qos, int cpus) {}

    private record Sum(long runs, Tres seconds) {
        Sum plus(Sum other) {
            return new Sum(runs + other.runs, seconds.plus(other.seconds));
        }
    }

    final long since;
    final long until;
    private final Map<Key, Sum> sums = new HashMap<>();

    public UsageSums(JobQuery query, Instant now) {
        since = Math.max(0, requireNonNullElse(query.since(), 0L));
        until = Math.min(requireNonNullElse(query.until(), Long.MAX_VALUE), now.getEpochSecond());
    }

    /** The row must have its detail. */
    public void add(JobRow row) {
        Long start = row.start();
        if (row.nodeList() == null || start == null) {
            return;
        }
        long end = requireNonNullElse(row.end(), until);
        long seconds = Math.min(until, end) - Math.max(since, start);
        // A run of no length counts, but not one that only touches an edge.
        if (seconds > 0 || (seconds == 0 && start == end)) {
            sums.merge(
                    new Key(row.account(), row.owner(), row.qos(), row.cpus()),
                    new Sum(1, Tres.of(requireNonNull(row.detail()).allocated()).times((double) seconds)),
                    Sum::plus);
        }
    }

    public UsageReport report(List<String> warnings) {
        Map<Key, Sum> byOwner = new TreeMap<>(Comparator.comparing(Key::account).thenComparing(Key::owner));
        sums.forEach((key, sum) -> byOwner.merge(key, sum, Sum::plus));
        List<UsageReport.Row> rows = new ArrayList<>();
        byOwner.forEach(
                (key, sum) -> rows.add(new UsageReport.Row(key.account, key.owner, sum.runs, sum.seconds.asMap())));
        return new UsageReport(since, until, rows, warnings);
    }

    List<Utilization.Row> rows() {
        List<Utilization.Row> rows = new ArrayList<>();
        sums.forEach((key, sum) -> rows.add(
                new Utilization.Row(key.account, key.owner, key.qos, key.cpus, sum.runs, sum.seconds.asMap())));
        return rows;
    }

    Tres total() {
        return sums.values().stream().map(Sum::seconds).reduce(Tres.NONE, Tres::plus);
    }
}
