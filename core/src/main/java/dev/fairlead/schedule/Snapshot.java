package dev.fairlead.schedule;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.Policy;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * All that a pass looks at. The order of the lists does not matter, and no job waits twice.
 *
 * @param healthChecks the nodes that a health check has to itself, each with the time by which it should have stopped
 * @param pools no two have the same name or a member in common
 */
public record Snapshot(
        Instant now,
        Policy policy,
        Usage usage,
        FairShare fairShare,
        List<Node> nodes,
        List<Reservation> reservations,
        List<RunningJob> running,
        List<WaitingJob> waiting,
        Map<String, Instant> healthChecks,
        List<NodePool> pools) {

    public Snapshot {
        nodes = List.copyOf(nodes);
        reservations = List.copyOf(reservations);
        running = List.copyOf(running);
        waiting = List.copyOf(waiting);
        healthChecks = Map.copyOf(healthChecks);
        pools = List.copyOf(pools);
    }

    public Snapshot(
            Instant now,
            Policy policy,
            Usage usage,
            FairShare fairShare,
            List<Node> nodes,
            List<Reservation> reservations,
            List<RunningJob> running,
            List<WaitingJob> waiting,
            Map<String, Instant> healthChecks) {
        this(now, policy, usage, fairShare, nodes, reservations, running, waiting, healthChecks, List.of());
    }

    public Snapshot(
            Instant now,
            Policy policy,
            Usage usage,
            FairShare fairShare,
            List<Node> nodes,
            List<Reservation> reservations,
            List<RunningJob> running,
            List<WaitingJob> waiting) {
        this(now, policy, usage, fairShare, nodes, reservations, running, waiting, Map.of());
    }

    public Snapshot with(List<Reservation> otherReservations) {
        return new Snapshot(
                now, policy, usage, fairShare, nodes, otherReservations, running, waiting, healthChecks, pools);
    }

    public Snapshot withPools(List<NodePool> otherPools) {
        return new Snapshot(
                now, policy, usage, fairShare, nodes, reservations, running, waiting, healthChecks, otherPools);
    }

    /** The nodes that there are and those that the pools could add: what a job's size and limits are measured against. */
    public List<Node> nodesAtFullSize() {
        if (pools.isEmpty()) {
            return nodes;
        }
        List<Node> all = new ArrayList<>(nodes);
        pools.forEach(pool -> all.addAll(pool.absentNodes()));
        return all;
    }
}
