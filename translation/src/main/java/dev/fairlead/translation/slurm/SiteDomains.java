package dev.fairlead.translation.slurm;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.TopologySpec;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A site's network as levels, and the domains of each node.
 *
 * @param levels coarsest first
 * @param paths for each node, its domain at each level
 */
record SiteDomains(List<String> levels, Map<String, List<String>> paths) {
    static final SiteDomains NONE = new SiteDomains(List.of(), Map.of());

    /** Slurm's names for switches and blocks need not suit a label, since a NodeProfile holds them. */
    static String validName(String name) {
        if (!name.matches("[^\\p{Cc}\\s,]{1,253}")) {
            throw InvalidRequestException.notA("a name", name, "leaf1");
        }
        return name;
    }

    /** Only what is about these nodes; all if there are none. */
    SiteDomains within(Set<String> nodes, String place, Omissions omissions) {
        if (nodes.isEmpty() || levels.isEmpty()) {
            return this;
        }
        Map<String, List<String>> known = new LinkedHashMap<>(paths);
        known.keySet().retainAll(nodes);
        note(paths.keySet(), nodes, place, "are left out, since no NodeName line defines them", omissions);
        note(nodes, paths.keySet(), place, "are under no switch and in no block, and so in no domain", omissions);
        return new SiteDomains(levels, known);
    }

    private static void note(Set<String> all, Set<String> except, String place, String remark, Omissions omissions) {
        List<String> rest = all.stream().filter(node -> !except.contains(node)).toList();
        if (!rest.isEmpty()) {
            omissions.note(place, "the nodes " + HostList.compress(HostList.sorted(rest)) + " " + remark);
        }
    }

    TopologySpec spec() {
        TopologySpec spec = new TopologySpec();
        spec.levels = levels.stream()
                .map(name -> {
                    TopologySpec.Level level = new TopologySpec.Level();
                    level.name = name;
                    return level;
                })
                .toList();
        return spec;
    }

    /** One for each domain of the finest level. */
    List<NodeProfile> profiles(Names.Unique names) {
        Map<List<String>, List<String>> nodesByPath = new LinkedHashMap<>();
        paths.forEach((node, path) ->
                nodesByPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(node));
        List<NodeProfile> profiles = new ArrayList<>();
        nodesByPath.forEach((path, nodes) -> {
            NodeProfile profile = names.named(new NodeProfile(), "topology-" + path.getLast());
            profile.setSpec(new NodeProfileSpec());
            profile.getSpec().nodeNames = nodes;
            profile.getSpec().topology = new LinkedHashMap<>();
            for (int level = 0; level < levels.size(); level++) {
                profile.getSpec().topology.put(levels.get(level), path.get(level));
            }
            profiles.add(profile);
        });
        return profiles;
    }
}
