package dev.fairlead.simulation;

import dev.fairlead.cluster.NodePool;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.schedule.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The pools of a replay, and how its autoscaler behaves.
 *
 * @param pools their members, if they begin with any, are among the replay's nodes
 * @param scaleDownAfter a node is removed once it has been idle, and not kept, for so long
 * @param otherRule for a comparison: it says what to ask for in place of the plan, which then knows of no pool
 */
public record Autoscaling(
        List<NodePool> pools,
        Duration scaleDownAfter,
        @Nullable Function<Snapshot, Scaling> otherRule) {
    public static final Autoscaling NONE = new Autoscaling(List.of(), Duration.ZERO);

    public Autoscaling {
        pools = List.copyOf(pools);
    }

    public Autoscaling(List<NodePool> pools, Duration scaleDownAfter) {
        this(pools, scaleDownAfter, null);
    }
}
