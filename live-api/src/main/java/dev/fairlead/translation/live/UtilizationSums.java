package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.array.TaskSet;
import dev.fairlead.request.Tres;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides the nodes' time as Slurm's {@code sreport cluster utilization} does. In each hour, the CPU time for which
 * eligible jobs waited is planned as far as CPUs were free, and overcommitted beyond that.
 *
 * <p>It takes all jobs first, and then each change of capacity in order of time.
 */
public final class UtilizationSums {
    private static final long HOUR = 3600;

    private final UsageSums usage;
    private final Map<Long, Double> freeCpuByHour = new HashMap<>();
    private final Map<Long, Double> wantedCpuByHour = new HashMap<>();

    /** When these became eligible depends on their other attempts. */
    private final List<JobRow> restarted = new ArrayList<>();

    private final EligibleTimes firstAttempts = new EligibleTimes(List.of());
    private final List<String> assumptions = new ArrayList<>();
    private long firstStart = Long.MAX_VALUE;
    private @Nullable Capacity capacity;
    private long capacitySince;
    private Tres reported = Tres.NONE;
    private Tres down = Tres.NONE;
    private Tres maintenance = Tres.NONE;

    public UtilizationSums(JobQuery query, Instant now) {
        usage = new UsageSums(query, now);
    }

    /** The row must have its detail. */
    public void add(JobRow row) {
        usage.add(row);
        JobDetail detail = requireNonNull(row.detail());
        Long start = startOf(row);
        if (start != null) {
            firstStart = Math.min(firstStart, Math.max(usage.since, start));
            spread(freeCpuByHour, start, row.end(), -detail.allocated().getOrDefault(Tres.CPU, 0.0));
        }
        if (detail.restarts() > 0 || row.state() == SlurmState.REQUEUED) {
            restarted.add(row);
        } else {
            addWait(row, firstAttempts);
        }
    }

    /** From this time on the nodes had this. The first also stands for any earlier time in which jobs ran. */
    public void add(long time, Capacity next) {
        if (capacity == null) {
            if (Math.min(time, usage.until) - HOUR >= firstStart) {
                assumptions.add("no record of the nodes is older than " + Instant.ofEpochSecond(time)
                        + ", so they are taken to have been as they were then");
            }
            capacitySince = Math.min(time, firstStart);
        } else {
            countCapacityUntil(time);
        }
        capacity = next;
    }

    /** The present capacity stands in if none was added. */
    public Utilization finish(Instant now, Capacity present, List<String> warnings) {
        if (capacity == null) {
            add(now.getEpochSecond(), present);
        }
        countCapacityUntil(usage.until);
        EligibleTimes times = new EligibleTimes(restarted);
        restarted.forEach(row -> addWait(row, times));
        double planned = 0;
        double overcommitted = 0;
        for (Map.Entry<Long, Double> wanted : wantedCpuByHour.entrySet()) {
            double free = Math.max(0, freeCpuByHour.getOrDefault(wanted.getKey(), 0.0));
            planned += Math.min(free, wanted.getValue());
            overcommitted += Math.max(0, wanted.getValue() - free);
        }
        Tres allocated = usage.total();
        Tres count = Tres.of(requireNonNull(capacity).total());
        Map<String, Utilization.Resource> resources = new TreeMap<>();
        for (String name : count.plus(reported).plus(allocated).asMap().keySet()) {
            boolean isCpu = name.equals(Tres.CPU);
            resources.put(
                    name,
                    new Utilization.Resource(
                            count.get(name),
                            reported.get(name),
                            allocated.get(name),
                            down.get(name),
                            maintenance.get(name),
                            isCpu ? planned : 0,
                            isCpu ? overcommitted : 0));
        }
        return new Utilization(
                usage.since,
                usage.until,
                resources,
                usage.rows(),
                Stream.concat(warnings.stream(), assumptions.stream()).toList());
    }

    private void addWait(JobRow row, EligibleTimes times) {
        Long eligible = times.of(row);
        if (eligible != null) {
            Long start = startOf(row);
            int tasks = row.tasks() == null ? 1 : TaskSet.parse(row.tasks()).size();
            spread(wantedCpuByHour, eligible, start == null ? row.end() : start, (double) row.cpus() * tasks);
        }
    }

    private void countCapacityUntil(long time) {
        Capacity had = requireNonNull(capacity);
        double seconds = (double) Math.max(0, Math.min(time, usage.until) - Math.max(capacitySince, usage.since));
        Tres total = Tres.of(had.total());
        Tres out = Tres.of(had.down());
        Tres serviced = Tres.of(had.maintenance());
        reported = reported.plus(total.times(seconds));
        down = down.plus(out.times(seconds));
        maintenance = maintenance.plus(serviced.times(seconds));
        spread(freeCpuByHour, capacitySince, time, total.get(Tres.CPU) - out.get(Tres.CPU) - serviced.get(Tres.CPU));
        capacitySince = time;
    }

    private void spread(Map<Long, Double> byHour, long from, @Nullable Long to, double cpus) {
        long end = Math.min(usage.until, requireNonNullElse(to, usage.until));
        long time = Math.max(usage.since, from);
        while (time < end) {
            long hour = (time - usage.since) / HOUR;
            long next = Math.min(end, usage.since + (hour + 1) * HOUR);
            byHour.merge(hour, cpus * (double) (next - time), Double::sum);
            time = next;
        }
    }

    /** The start of a waiting job is a forecast. */
    private static @Nullable Long startOf(JobRow row) {
        return row.state() == SlurmState.PENDING ? null : row.start();
    }
}
