package dev.fairlead.select;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Why a job could not start even if no other job were running or waiting. */
public record Obstacle(Kind kind, String sentence) {
    public enum Kind {
        /** The partition has too few nodes of any kind. */
        PARTITION,
        /** No nodes are big enough, or of the right kind. */
        HARDWARE,
        /** Those that are, are down, drained, short of a card, or have refused the job. */
        OUTAGE,
        /** Those that are, are taken by pods that are no jobs. */
        FOREIGN_PODS
    }

    private static final int MOST_NODES_NAMED = 3;

    /** What is in the way for as long as the fleet stays as it is. */
    static Optional<Obstacle> lasting(Shape shape) {
        if (Layout.exists(shape, host -> shape.fleet().empty(host.index()))
                || Layout.exists(shape, Obstacle::inService)) {
            return Optional.empty();
        }
        if (!Layout.exists(shape, FreeResources::ofHardware)) {
            return Optional.of(new NearestMiss(shape).obstacle());
        }
        List<Host> hosts = diminished(shape, FreeResources::ofHardware, Obstacle::inService);
        return Optional.of(new Obstacle(
                Kind.OUTAGE, "It needs a node or card that is out of service: " + each(hosts, Obstacle::troubleOf)));
    }

    /** Whether foreign pods are in the way just now of a job that has no lasting obstacle. */
    static Optional<Obstacle> ofForeignPods(Shape shape) {
        Function<Host, FreeResources> empty = host -> shape.fleet().empty(host.index());
        if (Layout.exists(shape, empty)) {
            return Optional.empty();
        }
        return Optional.of(heldByForeignPods("it", diminished(shape, Obstacle::inService, empty), shape));
    }

    static Obstacle heldByForeignPods(String who, List<Host> hosts, Shape shape) {
        List<String> names = hosts.stream().map(Host::name).toList();
        // Where it is many, as with a DaemonSet, no one of them is why the job waits.
        String where = names.size() <= MOST_NODES_NAMED
                ? Phrases.nodes(names)
                : "the nodes of partition " + shape.ask().partition();
        return new Obstacle(
                Kind.FOREIGN_PODS, "Pods that are not Fairlead's hold what " + who + " needs on " + where + ".");
    }

    static Obstacle refusedBy(Collection<String> nodes) {
        return new Obstacle(Kind.OUTAGE, "It needs " + Phrases.nodes(nodes) + ", where its pods were lately refused.");
    }

    static FreeResources inService(Host host) {
        return FreeResources.ofService(
                host,
                host.node().toBuilder().foreign(Resources.NONE).foreignCards(0).build());
    }

    /** The nodes that can take less of the job than they could, those that it names first. */
    private static List<Host> diminished(
            Shape shape, Function<Host, FreeResources> before, Function<Host, FreeResources> after) {
        List<String> named = shape.ask().demand().nodeList();
        return shape.fleet().hosts().stream()
                .filter(host -> shape.nodes().contains(host.index()))
                .filter(host -> shape.capacity(after.apply(host)) < shape.capacity(before.apply(host)))
                .sorted(Comparator.<Host, Boolean>comparing(host -> !named.contains(host.name()))
                        .thenComparingInt(Host::rank))
                .toList();
    }

    static String each(List<Host> hosts, Function<Node, String> describe) {
        List<String> clauses = new ArrayList<>();
        hosts.stream()
                .limit(MOST_NODES_NAMED)
                .forEach(host -> clauses.add(host.name() + " " + describe.apply(host.node())));
        if (hosts.size() > MOST_NODES_NAMED) {
            clauses.add("and likewise others");
        }
        return String.join("; ", clauses) + ".";
    }

    static String troubleOf(Node node) {
        Outage outage = node.outage();
        if (outage != null) {
            return outage.describe();
        }
        List<Card> failed =
                node.cards().stream().filter(card -> card.fault() != null).toList();
        return "has " + (node.cards().size() - failed.size()) + " of "
                + Phrases.count(node.cards().size(), "card") + " in service (card "
                + failed.getFirst().index() + ": " + failed.getFirst().fault() + ")";
    }
}
