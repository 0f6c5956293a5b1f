package dev.fairlead.translation.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.Occupancy;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Payer;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.Rulebook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OccupancyRowsTest {
    private static final Instant NOW = Instant.ofEpochSecond(1000);

    @Test
    void itTellsWhichJobsStopWhichNodesAreCheckedAndWhereNvidiasPluginChooses() {
        List<Node> nodes = List.of(node("n1", false), node("n3", true), node("n2", true));
        Moment idle = Moment.idle(Rulebook.of(List.of()), nodes, NOW);
        Snapshot empty = idle.snapshot();
        Snapshot busy = new Snapshot(
                NOW,
                empty.policy(),
                empty.usage(),
                empty.fairShare(),
                nodes,
                List.of(),
                List.of(task(1), task(2).endingBy(NOW.plusSeconds(30))),
                List.of(),
                Map.of("n3", NOW.plusSeconds(60)),
                List.of());

        Occupancy occupancy =
                OccupancyRows.of(new Moment(idle.rules(), busy, idle.plan(), List.of(), idle.reader()), List.of());

        assertThat(occupancy.stopping()).isEqualTo(Map.of("7_2", 1030L));
        assertThat(occupancy.healthChecks()).isEqualTo(Map.of("n3", 1060L));
        assertThat(occupancy.countedNodes()).isEqualTo("n[2-3]");
    }

    private static Node node(String name, boolean counted) {
        return Node.named(name)
                .allocatable(8, 65_536)
                .cards(1, "l4", 1024)
                .countedCards(counted)
                .build();
    }

    private static RunningJob task(int index) {
        Member lab = Member.namespace("lab");
        NodeShare share = new NodeShare("n1", 1, 1, 64, List.of(), List.of(), false, 1000, "main", Resources.ONE_POD);
        return new RunningJob(
                JobId.of(7, index),
                new Payer(new Association("all", lab), "normal", lab),
                "main",
                new Allocation(List.of(share)),
                Resources.ONE_POD,
                NOW,
                TimeLimit.UNLIMITED,
                Duration.ZERO,
                null);
    }
}
