package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Utilization;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpecBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the operator counts for sreport and sdiag. */
class ReportsTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    void utilizationFollowsTheNodesAsTheyWereAndOutlivesTheOperator() {
        cluster.submit("job", "gres: [gpu:1], ttlSecondsAfterFinished: 1", 20);
        long began = now();
        cluster.after(59)
                .change(
                        Node.class,
                        "n2",
                        node -> node.setSpec(
                                new NodeSpecBuilder().withUnschedulable().build()));
        cluster.after(61);
        cluster.restartOperator();
        cluster.objects.delete(cluster.objects.all(Node.class).getLast(), null);
        cluster.after(120);

        assertThat(gpus(began, began + 50))
                .as("two nodes of two cards")
                .extracting(Utilization.Resource::reported, Utilization.Resource::down)
                .containsExactly(200.0, 0.0);
        assertThat(gpus(began, began + 50).allocated()).isBetween(20.0, 25.0);
        assertThat(gpus(began + 70, began + 110))
                .as("one is cordoned")
                .extracting(Utilization.Resource::reported, Utilization.Resource::down, Utilization.Resource::idle)
                .containsExactly(160.0, 80.0, 80.0);
        assertThat(gpus(began + 200, began + 230))
                .as("it is gone")
                .extracting(Utilization.Resource::reported, Utilization.Resource::down)
                .containsExactly(60.0, 0.0);
        assertThat(cluster.objects.capacities)
                .as("a row for each change and start")
                .hasSizeLessThan(5);
    }

    @Test
    void diagnosticsCountEachJobOnceAndOnlySinceTheOperatorStarted() {
        cluster.submit("brief", "", 2);
        cluster.submit("cancelled", "");
        cluster.submit("array", "array: 1-5, gres: [gpu:2], timeLimit: 1h");
        cluster.after(5).request("cancelled", "cancel");

        Diagnostics first = cluster.after(15).ask(LiveApi.DIAGNOSTICS, Diagnostics.class);

        assertThat(first.jobs()).isEqualTo(new Diagnostics.Counts(3, 4, 0, 1, 1, 0));
        assertThat(List.of(first.pending(), first.running())).containsExactly(3L, 2L);
        assertThat(first.passes().count()).isPositive();
        assertThat(first.plans().lastQueue()).isPositive();

        cluster.restartOperator();

        assertThat(cluster.after(1).ask(LiveApi.DIAGNOSTICS, Diagnostics.class).jobs())
                .isEqualTo(Diagnostics.Counts.NONE);
    }

    private Utilization.Resource gpus(long since, long until) {
        return cluster.ask(JobQuery.ALL.between(since, until).on(LiveApi.UTILIZATION), Utilization.class)
                .resources()
                .get("gres/gpu");
    }

    private long now() {
        return cluster.objects.instant().getEpochSecond();
    }
}
