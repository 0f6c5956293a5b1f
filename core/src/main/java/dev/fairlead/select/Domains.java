package dev.fairlead.select;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The domains of a fleet, numbered level by level. So that they form a tree, a node that lacks a level's label gets an
 * <em>unlabelled</em> domain there, which it shares only with the nodes of its next finer domain.
 */
final class Domains {
    /** The level above all others, whose one domain is the cluster. */
    static final int CLUSTER = -1;

    private final Topology topology;
    private final int[][] domains;
    private final int[] counts;
    private final BitSet[] labelled;
    private final int[] ranks;

    /**
     * @param nodes by their indexes in the fleet
     * @param byName those indexes in the order of the nodes' names
     */
    Domains(Topology topology, List<Node> nodes, int[] byName) {
        this.topology = topology;
        int levels = topology.levels().size();
        domains = new int[levels][nodes.size()];
        counts = new int[levels];
        labelled = new BitSet[levels];
        Arrays.setAll(labelled, _ -> new BitSet());
        List<List<String>> paths = levels == 0
                ? List.of()
                : nodes.stream().map(node -> topology.pathOf(node.labels())).toList();
        for (int level = 0; level < levels; level++) {
            number(level, paths, byName);
        }
        Comparator<Integer> alongTheTree = Comparator.comparingInt(host -> of(CLUSTER, host));
        for (int[] level : domains) {
            alongTheTree = alongTheTree.thenComparingInt(host -> level[host]);
        }
        List<Integer> ranked = IntStream.of(byName).boxed().sorted(alongTheTree).toList();
        ranks = new int[nodes.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[ranked.get(rank)] = rank;
        }
    }

    /** In the order of their first nodes' names, so that ranks follow names wherever names follow the network. */
    private void number(int level, List<List<String>> paths, int[] byName) {
        Map<List<String>, Integer> numbers = new HashMap<>();
        for (int host : byName) {
            List<String> path = paths.get(host);
            int known = level;
            while (known < path.size() && path.get(known).isEmpty()) {
                known++;
            }
            labelled[level].set(host, known == level);
            domains[level][host] = known == path.size()
                    ? counts[level]++
                    : numbers.computeIfAbsent(path.subList(0, known + 1), _ -> counts[level]++);
        }
    }

    Topology topology() {
        return topology;
    }

    /** {@link #CLUSTER} if there are no levels. */
    int finest() {
        return domains.length - 1;
    }

    int count(int level) {
        return level == CLUSTER ? 1 : counts[level];
    }

    int of(int level, int host) {
        return level == CLUSTER ? 0 : domains[level][host];
    }

    boolean isLabelled(int level, int host) {
        return level == CLUSTER || labelled[level].get(host);
    }

    /** Whether any node has any of the labels. */
    boolean areKnown() {
        return Arrays.stream(labelled).anyMatch(hosts -> !hosts.isEmpty());
    }

    /** A node's place in an order that keeps every domain together. */
    int rankOf(int host) {
        return ranks[host];
    }

    /** Splits offers by domain. Those of one domain must follow one another, as they do in the order of ranks. */
    List<List<Portion>> split(List<Portion> offers, int level) {
        List<List<Portion>> parts = new ArrayList<>();
        int first = 0;
        for (int place = 1; place <= offers.size(); place++) {
            if (place == offers.size()
                    || of(level, offers.get(place).host())
                            != of(level, offers.get(first).host())) {
                parts.add(offers.subList(first, place));
                first = place;
            }
        }
        return parts;
    }

    /** How many domains of the level these nodes are in. */
    int spannedBy(int level, IntStream hosts) {
        return (int) hosts.map(host -> of(level, host)).distinct().count();
    }

    String nameOf(int level) {
        return topology.levels().get(level).name();
    }

    /** Such as "one rack" or "3 switches". */
    String describe(int level, int count) {
        String name = nameOf(level);
        return count == 1 ? "one " + name : count + " " + name + (name.matches(".*(s|x|ch|sh)") ? "es" : "s");
    }
}
