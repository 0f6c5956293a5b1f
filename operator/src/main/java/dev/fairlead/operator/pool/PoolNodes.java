package dev.fairlead.operator.pool;

import dev.fairlead.translation.DeclaredPool;
import java.util.Map;
import java.util.Set;

/**
 * The nodes of one pool, as a pass saw them. A node is starting from its registration until it can first run jobs, or
 * its time is up, and a member from then on.
 *
 * @param arrived the members, and the starting nodes that have been Ready: those for which the autoscaler has done its part
 * @param faults what was wrong with a node when it became a member, as words that follow its name
 */
record PoolNodes(
        DeclaredPool declared,
        Set<String> members,
        Set<String> starting,
        Set<String> arrived,
        Map<String, String> faults) {

    PoolNodes frozen() {
        return new PoolNodes(
                declared, Set.copyOf(members), Set.copyOf(starting), Set.copyOf(arrived), Map.copyOf(faults));
    }

    /** How many have arrived that are not among these. */
    int arrivedBesides(Set<String> known) {
        return (int) arrived.stream().filter(node -> !known.contains(node)).count();
    }
}
