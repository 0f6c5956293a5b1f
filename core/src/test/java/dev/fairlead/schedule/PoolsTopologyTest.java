package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Racks.WHOLE;
import static dev.fairlead.schedule.Racks.racks;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PoolsTopologyTest {
    private static final String ONE_RACK = "--topology-required=rack";

    private final TestCluster cluster = racks("x/a=a[1-2]");

    @Test
    void aJobThatRequiresARackGetsNewNodesOnlyFromAPoolWhoseLabelsTellIt() {
        var gang = cluster.pool(pool("anywhere", Map.of())).submit("-N3 -t 60 " + ONE_RACK + WHOLE);
        assertThat(gang).waitsFor(Reason.BAD_CONSTRAINTS);

        cluster.pool(pool("b", Map.of("block", "x", "rack", "b")));
        assertThat(gang).on("new:b-[1-3]");

        new TestAutoscaler(cluster).advance(ofMinutes(5));
        assertThat(gang).runsOn("b[1-3]");
    }

    @Test
    void aPoolInTheSameRackOnlyMakesUpWhatIsMissing() {
        cluster.pool(pool("more", Map.of("block", "x", "rack", "a"))).submit("-N3 -t 60 " + ONE_RACK + WHOLE);

        assertThat(cluster.plan().scaling().wanted("more")).isOne();
    }

    @Test
    void noNodeIsAddedForCompactnessThatNobodyAskedFor() {
        cluster.pool(pool("b", Map.of("block", "x", "rack", "b"))).submit("-N3 -t 60" + WHOLE);

        assertThat(cluster.plan().scaling().wanted("b")).isOne();
    }

    private static NodePool pool(String name, Map<String, String> labels) {
        Node template = Node.named(name)
                .allocatable(64, 512_000)
                .cards(4, "a100", 81_920)
                .labels(labels)
                .build();
        return NodePool.of(name, template, 4, ofMinutes(5));
    }
}
