package dev.fairlead.schedule;

import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import java.time.Duration;
import java.util.Map;

/** Clusters for the stories about topology. */
final class Racks {
    /** Options for a job that takes all of each of its nodes' cards. */
    static final String WHOLE = " --gres=gpu:4";

    private Racks() {}

    /** Each rack is written {@code block/rack=nodes}. Partition {@code high} preempts {@code main}. */
    static TestCluster racks(String... racks) {
        TestCluster cluster = TestCluster.cluster()
                .policy(policy -> policy.topology(TopologyWorkloads.BLOCKS_AND_RACKS)
                        .partition(Partition.named("high").priorityTier(2).build())
                        .preemption(
                                new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO)));
        for (String rack : racks) {
            String[] parts = rack.split("[/=]", -1);
            cluster.nodes(parts[2], "gpu:4", node -> node.labels(Map.of("block", parts[0], "rack", parts[1])));
        }
        return cluster;
    }

    /** Racks {@code a}, {@code b} and {@code c} of four nodes, in one block. */
    static TestCluster threeRacks() {
        return racks("x/a=a[1-4]", "x/b=b[1-4]", "x/c=c[1-4]");
    }

    /** Two nodes of each of the three are busy: in {@code a} for 30 minutes, in the others for two hours. */
    static TestCluster halfBusyRacks() {
        return threeRacks()
                .running("-w a[1-2] -t 30" + WHOLE)
                .running("-w b[1-2] -t 120" + WHOLE)
                .running("-w c[1-2] -t 120" + WHOLE);
    }
}
