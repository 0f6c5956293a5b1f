package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Racks.WHOLE;
import static dev.fairlead.schedule.Racks.halfBusyRacks;
import static dev.fairlead.schedule.Racks.racks;
import static dev.fairlead.schedule.Racks.threeRacks;
import static dev.fairlead.schedule.Reason.BAD_CONSTRAINTS;
import static dev.fairlead.schedule.Reason.REQ_NODE_NOT_AVAIL;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Topology;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Required levels and segments. */
class RequiredTopologyTest {
    private static final String RACK = " --topology-required=rack";

    @Test
    void aRackIsHeldForAWideJobAndShortOnesBackfillIt() {
        var cluster = halfBusyRacks();

        var wide = cluster.submit("-N4 -t 60" + WHOLE + RACK);
        assertThat(wide)
                .waitsFor(RESOURCES)
                .startsIn(ofMinutes(30))
                .on("a[1-4]")
                .saying("It could start now across 2 racks, or at 2030-01-01T00:30:00Z in one, as it requires.");
        assertThat(cluster.submit("-N4 -t 200" + WHOLE)).runsOn("b[3-4],c[3-4]");
        assertThat(cluster.submit("-t 31" + WHOLE)).startsIn(ofMinutes(90));
        assertThat(cluster.submit("-t 30" + WHOLE)).runsOn("a3");

        cluster.advance(ofMinutes(30));
        assertThat(wide).runsOn("a[1-4]");
    }

    @Test
    void aRangeTakesAsManyNodesAsOneRackHas() {
        assertThat(racks("x/a=a[1-2]", "x/b=b[1-3]").submit("-N 2-4" + RACK)).runsOn("b[1-3]");
    }

    @Test
    void aNamedNodeDecidesTheRack() {
        assertThat(threeRacks().submit("-N2 -w c3" + RACK)).runsOn("c[1,3]");
        assertThat(threeRacks().submit("-N4 -w b4,c3 --segment=2")).runsOn("b[1,4],c[1,3]");
    }

    @Test
    void segmentsAreWholeAndFillTheTightestRacks() {
        var cluster = racks("x/a=a[1-6]", "x/b=b1", "x/c=c[1-3]", "x/d=d[1-2]");

        assertThat(cluster.submit("-N6 --segment=2" + WHOLE)).runsOn("a[1-2],c[1-2],d[1-2]");
        assertThat(cluster.submit("-N6 --segment=2 -t 5" + WHOLE)).waitsFor(RESOURCES);
        assertThat(cluster.submit("-N3 --segment=4 -t 5" + WHOLE)).runsOn("a[3-5]");
    }

    @Test
    void aJobSaysWhatItsSegmentsCost() {
        var cluster = threeRacks().running("-w a1,b1,c1 -t 10" + WHOLE);

        assertThat(cluster.submit("-N8 --segment=4" + WHOLE))
                .saying("It could start now across 3 racks, or at 2030-01-01T00:10:00Z in segments of 4 nodes, each in"
                        + " one rack, as it requires.");
    }

    @Test
    void eachPodSetMayHaveARackOfItsOwnAndAllMustShareABlock() {
        var cluster = racks("x/a=a[1-3]", "y/b=b[1-2]", "y/c=c[1-2]");

        var job = cluster.submit("{p 2 gpu:4" + RACK + "; q 4 gpu:2" + RACK + "} --topology-required=block");

        assertThat(job).hasPods("p@b1", "p@b2", "q@c1", "q@c1", "q@c2", "q@c2");
    }

    @Test
    void theSegmentsOfAWorkloadCountPods() {
        var cluster = racks("x/a=a1", "x/b=b[1-2]", "x/c=c[1-2]");

        assertThat(cluster.submit("{w 6 gpu:2} --segment=3")).hasPods("w@b1", "w@b1", "w@b2", "w@c1", "w@c1", "w@c2");
    }

    @Test
    void aComponentWaitsForItsRack() {
        assertThat(halfBusyRacks().submit("{-c 1; -N3 --gres=gpu:4" + RACK + "}"))
                .startsIn(ofMinutes(30))
                .saying("It could start now with component 1 across 2 racks, or at 2030-01-01T00:30:00Z in one, as it"
                        + " requires.");
    }

    @ParameterizedTest
    @CsvSource({"-N3 --gres=gpu:4" + RACK, "-N3 --gres=gpu:4 --switches=1@10", "{w 3 gpu:4}" + RACK})
    void preemptionFreesRoomWithinOneRack(String options) {
        var cluster = racks("x/a=a[1-3]", "x/b=b[1-3]").running("-p high -w a1" + WHOLE);
        cluster.running("-w a2 --gres=gpu:1").running("-w b1 --gres=gpu:2");
        cluster.running("-w a3 --gres=gpu:1").running("-w b2 --gres=gpu:2").running("-w b3 --gres=gpu:3");

        var urgent = cluster.submit(options + " -p high");
        cluster.advance(ofSeconds(1));

        assertThat(urgent).runsOn("b[1-3]");
        assertThat(cluster.victims()).extracting(job -> job.id.number()).containsExactly(3L, 5L, 6L);
    }

    @Test
    void theRacksWhoseVictimsCostLeastAreFreed() {
        var cluster = racks("x/a=a[1-2]", "x/b=b[1-2]", "x/c=c[1-2]");
        cluster.running("-w a1 --gres=gpu:3").running("-w b[1-2] --gres=gpu:1").running("-w c1 --gres=gpu:1");

        var urgent = cluster.submit("-p high -N4 --segment=2" + WHOLE);
        cluster.advance(ofSeconds(1));

        assertThat(urgent).runsOn("b[1-2],c[1-2]");
    }

    @Test
    void aJobFollowsLabelsAndLevelsThatChange() {
        var cluster = racks("x/a=a[1-2]", "x/b=b1").running("-w a1 -t 10" + WHOLE);
        var job = cluster.submit("-N2" + WHOLE + RACK);
        assertThat(job).startsIn(ofMinutes(10));

        cluster.policy(policy -> policy.topology(Topology.FLAT));
        assertThat(job).waitsFor(BAD_CONSTRAINTS).saying("The SchedulingPolicy has no topology, so no level rack.");

        cluster.policy(policy -> policy.topology(TopologyWorkloads.BLOCKS_AND_RACKS));
        cluster.change("b1", node -> node.labels(Map.of("block", "x", "rack", "a")));
        assertThat(job).runsOn("a2,b1");
    }

    @Test
    void aJobThatNoDomainHoldsSaysSoAtOnce() {
        var cluster = racks("x/a=a[1-3]", "x/b=b[1-2]");

        assertThat(cluster.submit("-N4" + RACK))
                .waitsFor(BAD_CONSTRAINTS)
                .saying("It must run in one rack, but cannot in partition main, whose largest rack has 3 nodes of the"
                        + " right kind.");
        assertThat(cluster.submit("{w 4 gpu:4}" + RACK)).waitsFor(BAD_CONSTRAINTS);
        assertThat(cluster.submit("-N2 --gres=gpu:5" + RACK).wait.sentence()).contains("has 4 GPUs, not 5");
        cluster.change("a1", node -> node.outage(Outage.drained("repair")));
        assertThat(cluster.submit("-N3" + RACK)).waitsFor(REQ_NODE_NOT_AVAIL);
        assertThat(racks().nodes("n[1-2]", "gpu:0").submit("-N2" + RACK))
                .saying("It must run in one rack, but no node of partition main that suits it has the label rack.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N2 --topology-required=row | The topology has no level row, only block, rack.
            -N2 --topology-preferred=row | The topology has no level row, only block, rack.
            -N6 --segment=4 | The 6 nodes of the job cannot be cut into segments of 4.
            {w 5 --segment=2} | The 5 pods of pod set w cannot be cut into segments of 2.
            -N 4-8 --segment=4 | Segments need an exact number of nodes, which the job does not give.
            {p 2; q 2} --segment=2 | Segments belong to one pod set, and cannot be asked for all together.
            -N4 --segment=2 -C [f*2] | Segments cannot be combined with the constraint [f*2], which counts nodes.
            -N4 --segment=block:2 --switches=1 | The level of the segments, block, is coarser than the one that is \
            required or preferred for all of them.
            """)
    void whatCannotBeHonouredIsRefused(String options, String sentence) {
        assertThat(threeRacks().submit(options)).isRefused("BadConstraints", sentence);
    }

    @Test
    void withoutATopologyAllNodesAreUnderOneSwitchAndInOneBlock() {
        var cluster = TestCluster.cluster().nodes("n[1-4]", "gpu:0");

        assertThat(cluster.submit("-N4 --switches=1")).runs();
        assertThat(cluster.submit("-N 2-4 -n 130 --segment=3")).runsOn("n[1-4]");
        assertThat(cluster.submit("-N2" + RACK))
                .isRefused("BadConstraints", "The SchedulingPolicy has no topology, so no level rack.");
    }
}
