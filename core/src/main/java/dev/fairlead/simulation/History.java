package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that happened in a replay.
 *
 * @param capacity the nodes that are in no pool, with their CPUs and cards
 * @param runs in the order in which they ended
 */
public record History(
        Policy policy, Tres capacity, List<Run> runs, List<Unstarted> unstarted, List<PoolNode> poolNodes) {
    public enum Ending {
        COMPLETED,
        TIMED_OUT,
        PREEMPTED
    }

    /**
     * One start of a job.
     *
     * @param queued when it was submitted or, after preemption, requeued
     * @param forecast the start that it was first promised, if it had to wait and one could be foreseen
     * @param held with its billing
     * @param domains for each level of the topology, how many it had; empty for a job of one node
     */
    public record Run(
            TraceJob job,
            Payer payer,
            Instant queued,
            @Nullable Instant forecast,
            Instant start,
            Instant end,
            Tres held,
            boolean backfilled,
            Ending ending,
            List<Integer> domains) {

        public Run(
                TraceJob job,
                Payer payer,
                Instant queued,
                @Nullable Instant forecast,
                Instant start,
                Instant end,
                Tres held,
                boolean backfilled,
                Ending ending) {
            this(job, payer, queued, forecast, start, end, held, backfilled, ending, List.of());
        }

        public Duration waited() {
            return Duration.between(queued, start);
        }

        public Duration ran() {
            return Duration.between(start, end);
        }
    }

    /** A job that was refused, or still waited when nothing more could happen. */
    public record Unstarted(TraceJob job, String reason, String sentence) {}

    /** A node of a pool, from when it was asked for until it was removed. */
    public record PoolNode(String pool, Tres size, Instant from, Instant until) {}

    public History {
        runs = List.copyOf(runs);
        unstarted = List.copyOf(unstarted);
        poolNodes = List.copyOf(poolNodes);
    }

    public History(Policy policy, Tres capacity, List<Run> runs, List<Unstarted> unstarted) {
        this(policy, capacity, runs, unstarted, List.of());
    }

    static Tres sizeOf(List<Node> nodes) {
        Tres.Builder all = Tres.builder().nodes(nodes.size());
        for (Node node : nodes) {
            all.cpus(Math.floor(node.allocatable().cpuMillis() / 1000.0))
                    .gres("gpu", null, node.cards().size());
        }
        return all.build();
    }

    /** The most of each resource that the cluster had at one time. */
    public Tres peakCapacity() {
        TreeMap<Instant, Tres> changes = new TreeMap<>();
        for (PoolNode node : poolNodes) {
            changes.merge(node.from(), node.size(), Tres::plus);
            changes.merge(node.until(), node.size().times(-1), Tres::plus);
        }
        Tres present = capacity;
        Tres peak = capacity;
        for (Tres change : changes.values()) {
            present = present.plus(change);
            peak = peak.max(present);
        }
        return peak;
    }

    /**
     * The resource-seconds that the cluster had from the first submission to the last end.
     *
     * @param clock counts the seconds that are to be summed over
     */
    double offered(String resource, ToLongFunction<Instant> clock) {
        long first = clock.applyAsLong(begin());
        long last = clock.applyAsLong(end());
        double offered = capacity.get(resource) * (last - first);
        for (PoolNode node : poolNodes) {
            long seconds =
                    Math.min(last, clock.applyAsLong(node.until())) - Math.max(first, clock.applyAsLong(node.from()));
            offered += node.size().get(resource) * Math.max(0, seconds);
        }
        return offered;
    }

    /** With the time that the nodes of pools took to come, and to go after the last end. */
    double nodeHours() {
        double seconds =
                capacity.get(Tres.NODE) * Duration.between(begin(), end()).toSeconds();
        for (PoolNode node : poolNodes) {
            seconds += (double) Duration.between(node.from(), node.until()).toSeconds();
        }
        return seconds / 3600;
    }

    public Instant begin() {
        return runs.stream().map(Run::queued).min(Instant::compareTo).orElse(Instant.EPOCH);
    }

    public Instant end() {
        return runs.isEmpty() ? Instant.EPOCH : runs.getLast().end();
    }
}
