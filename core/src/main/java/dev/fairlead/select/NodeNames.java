package dev.fairlead.select;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * What the sentences of waiting jobs call nodes. A pool's nodes go by its name, so that no job's status is rewritten as
 * they come and go.
 *
 * @param pools the pool of each member and of each absent node
 */
public record NodeNames(Map<String, String> pools) {
    /** Such as "n[1-2] and nodes of pool spot". */
    public String of(Collection<String> nodes) {
        List<String> fixed =
                nodes.stream().filter(node -> !pools.containsKey(node)).toList();
        if (fixed.size() == nodes.size()) {
            return Phrases.nodes(fixed);
        }
        List<String> named = nodes.stream()
                .filter(pools::containsKey)
                .map(this::poolOf)
                .distinct()
                .sorted()
                .toList();
        return (fixed.isEmpty() ? "" : Phrases.nodes(fixed) + " and ")
                + (named.size() == 1 ? "nodes of pool " : "nodes of pools ")
                + Phrases.some(named);
    }

    String of(Host host) {
        return pools.containsKey(host.name()) ? "a node of pool " + poolOf(host.name()) : host.name();
    }

    /** Empty for a node of none. */
    String poolOf(String node) {
        return pools.getOrDefault(node, "");
    }
}
