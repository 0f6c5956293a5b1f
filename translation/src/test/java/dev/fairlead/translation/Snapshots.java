package dev.fairlead.translation;

import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Policy;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.List;

final class Snapshots {
    private Snapshots() {}

    /** A cluster with no reservation, on which nobody has used anything yet. */
    static Snapshot withoutUsage(
            Instant now, Policy policy, List<Node> nodes, List<RunningJob> running, List<WaitingJob> waiting) {
        return new Snapshot(
                now,
                policy,
                Usage.NONE,
                FairTree.rank(policy.accounts(), Usage.NONE),
                nodes,
                List.of(),
                running,
                waiting);
    }
}
