package dev.fairlead.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Like nodes that an autoscaler adds and removes. Those that it could still add are <em>absent</em>: jobs are planned
 * on them, but never started.
 *
 * @param template what a new node will be like, with what its DaemonSets will hold as {@link Node#foreign}; its name is
 *     not used
 * @param maxNodes how many nodes the pool may have, members and coming ones included
 * @param bootTime how long it takes from asking for a node until it can run jobs
 * @param keepAhead an idle member is kept from scale-down if the plan needs it within this time
 * @param members the nodes that it has, in service or not; one that is still {@code coming} is not yet among them
 * @param coming for each node that has been asked for and cannot run jobs yet, when it is expected; earliest first
 * @param backoff set once nodes have failed to come
 */
public record NodePool(
        String name,
        Node template,
        int maxNodes,
        Duration bootTime,
        Duration keepAhead,
        Set<String> members,
        List<Instant> coming,
        @Nullable Backoff backoff) {
    /** Every absent node is part of every pass. */
    public static final int MAX_NODES = 10_000;

    /** As long as Cluster Autoscaler leaves an unneeded node by default. */
    public static final Duration DEFAULT_KEEP_AHEAD = Duration.ofMinutes(10);

    /**
     * No further node is asked for until this time.
     *
     * @param cause a clause for the sentences of waiting jobs, such as "2 nodes did not come within 15 minutes"
     */
    public record Backoff(Instant until, String cause) {}

    public NodePool {
        if (maxNodes < 0 || maxNodes > MAX_NODES) {
            throw new IllegalArgumentException(
                    "pool " + name + " may have from 0 to " + MAX_NODES + " nodes, not " + maxNodes);
        }
        if (bootTime.isNegative() || keepAhead.isNegative()) {
            throw new IllegalArgumentException("pool " + name + " has a negative time");
        }
        members = Set.copyOf(members);
        coming = coming.stream().sorted().toList();
    }

    /** A pool at zero, for which nothing has been asked. */
    public static NodePool of(String name, Node template, int maxNodes, Duration bootTime) {
        return new NodePool(name, template, maxNodes, bootTime, DEFAULT_KEEP_AHEAD, Set.of(), List.of(), null);
    }

    public NodePool withMembers(Set<String> nodes) {
        return new NodePool(name, template, maxNodes, bootTime, keepAhead, nodes, coming, backoff);
    }

    public NodePool withComing(List<Instant> expected) {
        return new NodePool(name, template, maxNodes, bootTime, keepAhead, members, expected, backoff);
    }

    public NodePool withBackoff(@Nullable Backoff other) {
        return new NodePool(name, template, maxNodes, bootTime, keepAhead, members, coming, other);
    }

    public boolean backsOffAt(Instant now) {
        return backoff != null && backoff.until().isAfter(now);
    }

    public int absentCount() {
        return Math.max(0, maxNodes - members.size());
    }

    /**
     * The nodes that it could still add, the coming ones first. Forecasts give their names, {@code new:POOL-1} and so
     * on, which no node of Kubernetes can have.
     */
    public List<Node> absentNodes() {
        return IntStream.rangeClosed(1, absentCount())
                .mapToObj(number -> nodeNamed("new:" + name + "-" + number))
                .toList();
    }

    /** The template under this name. */
    public Node nodeNamed(String node) {
        return new Node(
                node,
                template.allocatable(),
                template.foreign(),
                template.weight(),
                template.features(),
                template.labels(),
                template.taints(),
                template.cards(),
                template.countedCards(),
                template.foreignCards(),
                template.gres(),
                template.outage(),
                template.nvidiaName());
    }
}
