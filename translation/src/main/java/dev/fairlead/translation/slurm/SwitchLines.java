package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.TopologySpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** SwitchName= lines as levels. A switch is one level above the highest of its children. */
final class SwitchLines {
    private static final List<String> LEVEL_NAMES = List.of("leaf", "spine", "core");

    private record Switch(String name, List<String> nodes, List<String> children, String place) {}

    /** How high a switch is, and the leaves below it. */
    private record Reach(int height, Set<String> leaves) {}

    private final Map<String, Switch> switches = new LinkedHashMap<>();
    private final Map<String, Reach> reaches = new HashMap<>();
    private final Omissions omissions;

    private SwitchLines(Omissions omissions) {
        this.omissions = omissions;
    }

    static SiteDomains read(List<Line> lines, Omissions omissions) {
        SwitchLines tree = new SwitchLines(omissions);
        lines.forEach(tree::add);
        return tree.domains();
    }

    /** A line of scontrol show topology has a Level, and beside its Switches all the Nodes below them. */
    private void add(Line line) {
        String name = line.take(SiteDomains::validName, "SwitchName").orElseThrow();
        List<String> nodes = line.take(HostList::expand, "Nodes").orElse(List.of());
        List<String> children = line.take(HostList::expand, "Switches").orElse(List.of());
        boolean isShown = line.take("Level").isPresent();
        if (nodes.isEmpty() == children.isEmpty() && (nodes.isEmpty() || !isShown)) {
            throw new InvalidRequestException("switch " + name + " needs either nodes or switches below it")
                    .at(line.place());
        }
        Switch earlier = switches.put(name, new Switch(name, nodes, children, line.place()));
        if (earlier != null) {
            throw new InvalidRequestException("switch " + name + " is defined twice, first at " + earlier.place)
                    .at(line.place());
        }
        // Slurm makes no use of it either.
        line.take("LinkSpeed");
        line.reportRest(omissions);
    }

    private SiteDomains domains() {
        int top = switches.values().stream()
                .mapToInt(each -> reach(each, 0).height)
                .max()
                .orElse(0);
        Map<String, List<String>> pathsOfLeaves = new LinkedHashMap<>();
        atHeight(0).forEach(leaf -> pathsOfLeaves.put(leaf.name, new ArrayList<>(List.of(leaf.name))));
        for (int height = 1; height <= top; height++) {
            Map<String, Switch> parents = parentsOfLeaves(height);
            // Where the tree skips a level, what is below is a domain of that level by itself.
            pathsOfLeaves.forEach((leaf, path) -> path.addFirst(
                    Optional.ofNullable(parents.get(leaf)).map(Switch::name).orElse(path.getFirst())));
        }
        if (pathsOfLeaves.values().stream().map(List::getFirst).distinct().count() > 1) {
            omissions.note(
                    atHeight(top).getFirst().place,
                    "no switch joins all the others, so Slurm keeps a job within one tree; here it may span them"
                            + " unless it has --topology-required=" + levelName(top));
        }
        return new SiteDomains(
                IntStream.rangeClosed(0, top)
                        .mapToObj(depth -> levelName(top - depth))
                        .toList(),
                pathsOfNodes(pathsOfLeaves));
    }

    private Map<String, List<String>> pathsOfNodes(Map<String, List<String>> pathsOfLeaves) {
        Map<String, List<String>> paths = new LinkedHashMap<>();
        for (Switch leaf : atHeight(0)) {
            List<String> path = requireNonNull(pathsOfLeaves.get(leaf.name));
            for (String node : leaf.nodes) {
                List<String> earlier = paths.putIfAbsent(Names.node(node), path);
                if (earlier != null && !earlier.equals(path)) {
                    omissions.note(leaf.place, "a node that is under several switches counts under the first alone");
                } else if (paths.size() > HostList.MOST) {
                    throw new InvalidRequestException("there may be at most " + HostList.MOST + " nodes")
                            .at(leaf.place);
                }
            }
        }
        return paths;
    }

    /** The spines of a fat tree reach the same leaves, so nothing is lost by naming them after the first. */
    private Map<String, Switch> parentsOfLeaves(int height) {
        Map<String, Switch> parents = new HashMap<>();
        for (Switch each : atHeight(height)) {
            Set<String> leaves = reach(each, 0).leaves;
            Set<Switch> earlier = new HashSet<>();
            leaves.forEach(
                    leaf -> Optional.ofNullable(parents.putIfAbsent(leaf, each)).ifPresent(earlier::add));
            if (earlier.stream().anyMatch(other -> !reach(other, 0).leaves.equals(leaves))) {
                omissions.note(
                        each.place,
                        "a switch that is under several others, which reach different nodes, counts under the first"
                                + " alone");
            }
        }
        return parents;
    }

    private List<Switch> atHeight(int height) {
        return switches.values().stream()
                .filter(each -> reach(each, 0).height == height)
                .toList();
    }

    private Reach reach(Switch from, int depth) {
        Reach known = reaches.get(from.name);
        if (depth + (known == null ? 0 : known.height) >= TopologySpec.MOST_LEVELS) {
            throw new InvalidRequestException("switches may nest " + TopologySpec.MOST_LEVELS + " deep; is " + from.name
                            + " below itself?")
                    .at(from.place);
        } else if (known != null) {
            return known;
        }
        int height = 0;
        Set<String> leaves = new HashSet<>(from.children.isEmpty() ? List.of(from.name) : List.of());
        for (String name : from.children) {
            Switch child = switches.get(name);
            if (child == null) {
                throw new InvalidRequestException("switch " + name + " is not defined").at(from.place);
            }
            Reach below = reach(child, depth + 1);
            height = Math.max(height, below.height + 1);
            leaves.addAll(below.leaves);
        }
        Reach reach = new Reach(height, leaves);
        reaches.put(from.name, reach);
        return reach;
    }

    private static String levelName(int height) {
        return height < LEVEL_NAMES.size() ? LEVEL_NAMES.get(height) : "tier" + height;
    }
}
