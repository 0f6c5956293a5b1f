package dev.fairlead.simulation;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** How many domains of one level the jobs of several nodes had. A node that lacks the level's label counts as one. */
public record DomainsSpanned(String level, Spread domains) {
    /** One for each level, coarsest first. */
    static List<DomainsSpanned> of(History history) {
        List<Topology.Level> levels = history.policy().topology().levels();
        return IntStream.range(0, levels.size())
                .mapToObj(level -> new DomainsSpanned(
                        levels.get(level).name(),
                        Spread.of(history.runs().stream()
                                .filter(run -> !run.domains().isEmpty())
                                .mapToDouble(run -> run.domains().get(level)))))
                .toList();
    }

    /** As {@link History.Run#domains} has them. */
    static List<Integer> countsOf(Allocation allocation, Topology topology, List<Node> nodes) {
        Set<String> names = topology.isFlat() ? Set.of() : Set.copyOf(allocation.nodeNames());
        if (names.size() < 2) {
            return List.of();
        }
        List<List<String>> paths = nodes.stream()
                .filter(node -> names.contains(node.name()))
                .map(node -> topology.pathOf(node.labels()))
                .toList();
        return IntStream.range(0, topology.levels().size())
                .mapToObj(level -> count(paths, level))
                .toList();
    }

    private static int count(List<List<String>> paths, int level) {
        List<List<String>> labelled = paths.stream()
                .filter(path -> !path.get(level).isEmpty())
                .map(path -> path.subList(0, level + 1))
                .toList();
        return Set.copyOf(labelled).size() + paths.size() - labelled.size();
    }
}
