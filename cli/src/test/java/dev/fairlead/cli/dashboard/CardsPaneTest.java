package dev.fairlead.cli.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the page says of nodes and cards. */
class CardsPaneTest {
    @RegisterExtension
    final Page page = new Page();

    private final MadeUpCluster cluster = new MadeUpCluster();

    @Test
    void everyHolderAndNodeIsNamedWholeOnAnyScreen() {
        String node = "gke-research-cluster-h100-spot-pool-europe-west4-a-5f3c9d1e-";
        cluster.node(node + "x7k2", 8, "").node(node + "x7k3", 1, "");
        for (int task = 0; task < 4; task++) {
            cluster.running(1302, node + "x7k2", "tasks: '1" + task + "'")
                    .holds("1302_1" + task, "gpu", 1, node + "x7k2", task);
        }
        page.open(cluster.holds("1306", "shard", 2, node + "x7k2", 4)
                .holds("1307", "shard", 1, node + "x7k2", 4)
                .holds("1308", "mps", 25, node + "x7k2", 5));

        for (int width : List.of(Page.WIDE, Page.NARROW)) {
            page.resize(width, 800);
            assertThat(page.texts(".card"))
                    .startsWith("0 1302_10", "1 1302_11", "2 1302_12", "3 1302_13")
                    .contains("4 1306 2/8 1307 1/8", "5 1308 25/100", "6 free");
            assertThat(page.texts(".track > span")).containsExactly(node + "x7k2", node + "x7k3");
            assertThat(page.evaluate("document.querySelector('.track > span').offsetHeight")
                            .asInt())
                    .as("the pixels that a long name takes in the plan")
                    .isLessThan(45);
            assertThat(page.clipped(".card button, .node > span, .track > span"))
                    .isEmpty();
        }
        assertThat(page.names(".card.mps button"))
                .containsExactly("job 1308 has 25 of 100 MPS shares of card 5 on " + node + "x7k2");
    }

    @Test
    void aCardThatNobodyCanGetSaysWhy() {
        page.open(cluster.node("drained", 1, "state: DRAINED, reason: new fans")
                .node("draining", 2, "state: DRAINING")
                .holds("1", "gpu", 1, "draining", 0)
                .node("silent", 1, "state: DOWN, reason: Kubelet stopped posting node status")
                .node("reserved", 1, "reservation: demo")
                .node("checked", 1, "")
                .node("outside", 1, "partitions: []")
                .node("full", 1, "state: ALLOCATED")
                .node("faulty", 3, "reason: 'card 0: Xid 79'")
                .card("faulty", 0, "fault: Xid 79")
                .card("faulty", 1, "fault: Xid 48")
                .holds("2", "gpu", 1, "faulty", 1)
                .occupancy("healthChecks: {checked: T+5}"));

        assertThat(page.text(".card.unavailable"))
                .isEqualTo("0 drain | 1 drain | 0 down | 0 resv | 0 check | 0 closed | 0 no CPU");
        assertThat(page.texts(".card.fault")).containsExactly("0 fault", "1 fault 2");
        assertThat(page.text(".node > small"))
                .contains("drained · new fans", "Kubelet stopped", "reserved for demo", "health check", "no partition")
                .contains("card 0: Xid 79 · card 1: Xid 48");
        assertThat(page.text("#summary li")).startsWith("2 of 11 cards in use | 1 free | 8 unavailable");

        page.click("#summary [data-search='is:free']");
        assertThat(page.texts(".node > span")).containsExactly("faulty");
    }

    @Test
    void whereNvidiasPluginChoosesTheCardsNoIndexIsMadeUpAndOtherPodsShow() {
        page.open(cluster.node("n1", 4, "foreign: {gres/gpu: 2}")
                .running(1, "n1", "")
                .holds("1", "gpu", 1, "n1", 0)
                .occupancy("countedNodes: n1"));

        assertThat(page.texts(".card")).containsExactly("1", "free", "other pod", "other pod");
        assertThat(page.text(".node > small")).contains("NVIDIA's plugin", "pods outside the queue hold 2 cards");
        page.click(".card [data-job]");
        page.awaitText("#job", "n1: 1 card, which NVIDIA's plugin chose");
    }

    @Test
    void nodesStandByTopologyAfterThoseOnTheirWay() {
        page.open(cluster.node("a", 1, "")
                .node("b", 1, "")
                .node("c", 1, "")
                .node("d", 1, "")
                .domain("name: r10, level: rack, height: 0, nodes: 'b,d'")
                .domain("name: r2, level: rack, height: 0, nodes: c")
                .domain("name: east, level: block, height: 1, nodes: 'b,c,d'")
                .pool("spot", "maxNodes: 9, absentNodes: 'new:spot-[1-9]', coming: [T+6]")
                .waiting(1, "plannedNodes: 'new:spot-[1-2]', start: T+10"));

        assertThat(page.text("#cards h3, .node > span"))
                .isEqualTo("pool spot 2 nodes to come | new:spot-1 | new:spot-2"
                        + " | block east › rack r2 1 node · 1 of 1 card free | c"
                        + " | block east › rack r10 2 nodes · 2 of 2 cards free | b | d"
                        + " | no topology labels 1 node · 1 of 1 card free | a");
        assertThat(page.text("#cards-pane")).contains("on its way, expected 12:06", "not asked for yet", "room for 8");
        assertThat(page.text("#summary li")).startsWith("0 of 4 cards in use | 4 free | 1 node on its way");
        assertThat(page.texts(".bar.planned")).hasSize(2);
    }

    @Test
    void heldButIdleCardsStandOutAndCanBeListed() {
        page.open(BusyCluster.small());

        assertThat(page.texts(".card.idle")).containsExactly("2 102 idle", "3 102 idle");
        page.click("#summary [data-search='is:idle']");
        assertThat(page.texts(".node > span, #queue button")).containsExactly("gpu03", "102");
    }
}
