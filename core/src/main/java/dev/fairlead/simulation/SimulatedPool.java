package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.simulation.History.PoolNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands in for the autoscaler of one pool. A node that has been asked for always comes, wanted or not. */
final class SimulatedPool {
    private static final class PoolMember {
        final Node node;
        final Instant asked;

        @Nullable
        Instant removalDue;

        PoolMember(Node node, Instant asked) {
            this.node = node;
            this.asked = asked;
        }
    }

    private final NodePool pool;
    private final Duration bootTime;
    private final Duration scaleDownAfter;
    private final Set<String> namesTaken;
    private final Map<String, PoolMember> members = new LinkedHashMap<>();

    /** When each coming node was asked for, oldest first. */
    private final Deque<Instant> asked = new ArrayDeque<>();

    private final List<PoolNode> removed = new ArrayList<>();
    private int lastNumber;

    /** @param nodes all that the cluster begins with, by name */
    SimulatedPool(NodePool pool, Duration scaleDownAfter, Map<String, Node> nodes, Instant begin) {
        this.pool = pool;
        this.scaleDownAfter = scaleDownAfter;
        // The clock counts seconds, and has to move between one event and the next.
        bootTime = Duration.ofSeconds(Math.max(1, pool.bootTime().toSeconds()));
        namesTaken = nodes.keySet();
        nodes.forEach((name, node) -> {
            if (pool.members().contains(name)) {
                members.put(name, new PoolMember(node, begin));
            }
        });
    }

    void bootUntil(Instant now) {
        while (!asked.isEmpty() && !asked.getFirst().plus(bootTime).isAfter(now)) {
            String name;
            do {
                name = pool.name() + "-" + ++lastNumber;
            } while (namesTaken.contains(name));
            members.put(name, new PoolMember(pool.nodeNamed(name), asked.removeFirst()));
        }
    }

    /** @param needed the nodes that run a job or are to be kept */
    void scale(int wanted, Set<String> needed, Instant now) {
        members.values().removeIf(member -> {
            if (needed.contains(member.node.name())) {
                member.removalDue = null;
                return false;
            }
            Instant due = member.removalDue == null ? now.plus(scaleDownAfter) : member.removalDue;
            member.removalDue = due;
            if (!due.isAfter(now)) {
                removed.add(lifeOf(member, now));
            }
            return !due.isAfter(now);
        });
        while (asked.size() < Math.min(wanted, pool.maxNodes() - members.size())) {
            asked.add(now);
        }
    }

    Optional<Instant> nextEvent() {
        return Stream.concat(
                        Stream.ofNullable(asked.peekFirst()).map(time -> time.plus(bootTime)),
                        members.values().stream().flatMap(member -> Stream.ofNullable(member.removalDue)))
                .min(Instant::compareTo);
    }

    Stream<Node> nodes() {
        return members.values().stream().map(member -> member.node);
    }

    NodePool state() {
        return pool.withMembers(members.keySet())
                .withComing(asked.stream().map(time -> time.plus(bootTime)).toList());
    }

    String name() {
        return pool.name();
    }

    Duration bootTime() {
        return bootTime;
    }

    Stream<PoolNode> history(Instant end) {
        return Stream.concat(removed.stream(), members.values().stream().map(member -> lifeOf(member, end)));
    }

    private PoolNode lifeOf(PoolMember member, Instant end) {
        return new PoolNode(pool.name(), History.sizeOf(List.of(member.node)), member.asked, end);
    }
}
