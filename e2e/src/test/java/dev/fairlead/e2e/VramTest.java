package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** VRAM chooses among nodes and cards, and is never used up. */
class VramTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void declaredVramFiltersNodesAndWithoutTheFilterTheLowestWeightWins() {
        cluster.apply("NodeProfile", "large", "nodeNames: [node1], weight: 20, gres: [VRAM:no_consume:48G]");
        cluster.apply("NodeProfile", "small", "nodeNames: [node2], weight: 10, gres: [VRAM:no_consume:12G]");

        assertThat(cluster.submit("any", "gpus: 1").view().node()).isEqualTo("node2");

        List<Job> jobs = cluster.submit(8, "large", "gpus: 1, gres: [VRAM:32G]");
        assertThat(jobs.stream().flatMap(job -> job.view().cards().stream()))
                .hasSize(8)
                .doesNotHaveDuplicates()
                .allMatch(card -> card.startsWith("node1:"));
    }

    @Test
    void whereNoOneDeclaresItVramIsEachCardsOwnMemory() {
        cluster.apply("NodeProfile", "last-choice", "nodeNames: [node1], weight: 20");

        assertThat(cluster.submit("modest", "gpus: 1, gres: [vram:32G]").view().node())
                .isEqualTo("node2");
        assertThat(cluster.submit("large", "gpus: 1, gres: [vram:64G]").view().node())
                .isEqualTo("node1");
    }
}
