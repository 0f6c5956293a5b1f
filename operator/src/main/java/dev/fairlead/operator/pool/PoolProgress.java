package dev.fairlead.operator.pool;

import dev.fairlead.cluster.NodePool;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What has been asked of one pool, as other threads read it.
 *
 * @param asked when each node that has yet to arrive is expected, earliest first
 * @param counted the arrived nodes that have been taken off {@code asked}
 * @param expected for those of them that are still starting, when they should be of use
 */
record PoolProgress(List<Instant> asked, Set<String> counted, Map<String, Instant> expected, PoolFailures failures) {

    /** A node that has arrived since takes the place of the one that was expected first. */
    NodePool applyTo(PoolNodes nodes, Instant now) {
        NodePool pool = nodes.declared().empty().withMembers(nodes.members());
        int joined = (int)
                nodes.members().stream().filter(node -> !counted.contains(node)).count();
        List<Instant> coming = new ArrayList<>(asked.subList(Math.min(joined, asked.size()), asked.size()));
        expected.forEach((node, time) -> {
            if (nodes.starting().contains(node)) {
                coming.add(time);
            }
        });
        return pool.withComing(
                        coming.stream().sorted().limit(pool.absentCount()).toList())
                .withBackoff(failures.backoffAt(now));
    }
}
