package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Racks.WHOLE;
import static dev.fairlead.schedule.Racks.halfBusyRacks;
import static dev.fairlead.schedule.Racks.racks;
import static dev.fairlead.schedule.Racks.threeRacks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Partition;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What jobs get that ask nothing of the topology. */
class CompactPlacementTest {
    @Test
    void aJobTakesTheTightestRackThatHoldsIt() {
        var cluster = racks("x/a=a[1-2]", "x/b=b[1-6]", "x/c=c[1-3]");

        assertThat(cluster.submit("-N3" + WHOLE)).runsOn("c[1-3]");
    }

    @Test
    void aLargerOneTakesOneBlockAndTheFewestRacksInIt() {
        var cluster = racks("x/a=a[1-5]", "y/b=b1", "y/c=c[1-4]", "y/d=d[1-3]", "y/e=e[1-2]");

        assertThat(cluster.submit("-N6" + WHOLE)).runsOn("c[1-4],e[1-2]");
    }

    @Test
    void racksOfOneNameInTwoBlocksAreTwoRacks() {
        var cluster = racks("x/r=a[1-2]", "y/r=b[1-2]", "z/s=c[1-5]");

        assertThat(cluster.submit("-N4" + WHOLE)).runsOn("c[1-4]");
    }

    @Test
    void itNeverWaitsForThat() {
        assertThat(halfBusyRacks().submit("-N4" + WHOLE)).runsOn("a[3-4],b[3-4]");
    }

    @Test
    void fewerNodesComeBeforeATighterRack() {
        var cluster = racks("x/a=a[1-2]", "x/b=b[1-3]").running("-w a[1-2] --gres=gpu:2");

        assertThat(cluster.submit("--gpus=4")).runsOn("b1");
    }

    @Test
    void smallJobsFillOneRackBeforeTheyOpenAnother() {
        var cluster = racks("x/a=n[1,3,5]", "x/b=n[2,4,6]");
        cluster.change("n5", node -> node.foreign(new Resources(300, 0, 1, Map.of())));

        cluster.submit(6, "--gres=gpu:2");

        assertThat(cluster.submit("-N3 --topology-required=rack" + WHOLE)).runs();
    }

    @Test
    void aSmallJobStillPrefersANodeWhereItStrandsNoCard() {
        var cluster =
                racks("x/a=a1").nodes("cpu[1-3]", "gpu:0", node -> node.labels(Map.of("block", "x", "rack", "b")));
        cluster.end(cluster.submit("-c 64" + WHOLE));

        assertThat(cluster.submit("-c 60")).runsOn("cpu1");
    }

    @Test
    void ranksFollowTheNetworkAndNotTheNames() {
        var cluster = racks("x/a=n[1,5]", "y/a=n[2,4]", "x/b=n[3,6]");

        assertThat(cluster.submit("-N6")).runsOn("n1,n5,n3,n6,n2,n4");
        assertThat(cluster.submit("{w 6 apart}")).hasPods("w@n1", "w@n5", "w@n3", "w@n6", "w@n2", "w@n4");
    }

    @Test
    void weightComesBeforeCompactnessButNotBeforeARequirement() {
        var cluster = racks("x/a=a[1-2]", "x/b=b1", "x/c=c[1-4]");
        for (String heavy : new String[] {"c1", "c2", "c3", "c4"}) {
            cluster.change(heavy, node -> node.weight(10));
        }

        assertThat(cluster.submit("-N3")).runsOn("a[1-2],b1");
        assertThat(cluster.submit("-N4").start.allocation().nodeNames()).contains("a1", "a2", "b1");
        assertThat(cluster.submit("-N3 --topology-required=rack")).runsOn("c[1-3]");
    }

    @Test
    void aPartitionThatSpreadsLeavesDomainsAside() {
        var cluster = racks("x/a=n[1,3]", "x/b=n[2,4]")
                .policy(policy -> policy.partition(Partition.named("wide")
                        .placement(Partition.Placement.SPREAD)
                        .build()));

        assertThat(cluster.submit("-p wide -N2")).runsOn("n[1-2]");
    }

    @Test
    void nodesWithoutLabelsServeButAreNearNoOther() {
        var cluster = racks("x/b=b[1-2]").nodes("a[1-3]", "gpu:4");

        assertThat(cluster.submit("-N2" + WHOLE)).runsOn("b[1-2]");
        assertThat(cluster.submit("-N2" + WHOLE)).runsOn("a[1-2]");
    }

    @Test
    void allPodSetsOrComponentsShareARackIfOneHoldsThem() {
        var cluster = threeRacks().running("-w a[1-3] --exclusive").running("-w b[1-2] --exclusive");

        assertThat(cluster.submit("{head 1 gpu:4; w 2 gpu:4}")
                        .start
                        .allocation()
                        .nodeNames())
                .containsExactlyInAnyOrder("c1", "c2", "c3");
        assertThat(cluster.submit("{--gres=gpu:4; --gres=gpu:3}")
                        .start
                        .allocation()
                        .nodeNames())
                .containsExactlyInAnyOrder("b3", "b4");
    }
}
