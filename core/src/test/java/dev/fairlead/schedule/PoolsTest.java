package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Reason.BAD_CONSTRAINTS;
import static dev.fairlead.schedule.Reason.PARTITION_CONFIG;
import static dev.fairlead.schedule.Reason.PRIORITY;
import static dev.fairlead.schedule.Reason.REQ_NODE_NOT_AVAIL;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Terms;
import dev.fairlead.schedule.Scaling.Request;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoolsTest {
    private static final String WHOLE_NODE = "--gres=gpu:8 -t 60";

    private final TestCluster cluster = TestCluster.cluster();
    private final TestAutoscaler autoscaler = new TestAutoscaler(cluster);

    @Test
    void aGangIsPlannedOnAPoolAtZeroAndStartsWhenItsLastNodeHasCome() {
        var gang = cluster.pool(spot(4)).submit("-N3 " + WHOLE_NODE);

        assertThat(gang).waitsFor(RESOURCES).startsIn(ofMinutes(5)).on("new:spot-[1-3]");
        assertThat(scaling().requests()).containsExactly(new Request(gang.id, Map.of("spot", 3)));

        autoscaler.advance(ofMinutes(2)).deliver("spot", 2);
        var tooLong = cluster.submit("--gres=gpu:1 -t 4");
        var brief = cluster.submit("--gres=gpu:8 -t 3");
        assertThat(gang).saying("It waits for new nodes of pool spot.").startsIn(ofMinutes(3));
        assertThat(tooLong).is(State.WAITING);
        assertThat(brief).runsOn("spot1");
        assertThat(scaling().keep()).containsExactly("spot2");

        autoscaler.advance(ofMinutes(3));
        assertThat(gang).runsOn("spot[1-3]");
    }

    @Test
    void whatEvenAFullPoolCouldNotRunSaysSoAndAsksForNothing() {
        cluster.pool(spot(4));

        assertThat(cluster.submit("-N5 " + WHOLE_NODE))
                .waitsFor(PARTITION_CONFIG)
                .saying("It needs 5 nodes, but partition main has only 4.");
        assertThat(cluster.submit("--gres=gpu:9"))
                .waitsFor(BAD_CONSTRAINTS)
                .saying("No node of partition main can run it. The nearest, a node of pool spot, has 8 GPUs, not 9.");
        assertThat(cluster.submit("-w new:spot-1")).waitsFor(BAD_CONSTRAINTS);
        assertThat(scaling().requests()).isEmpty();
    }

    @Test
    void whatAnImpossibleJobSaysStaysAsNodesCome() {
        var tooMany = cluster.nodes("n1", "gpu:4").pool(spot(2)).submit("--gres=gpu:9");
        var tooWide = cluster.submit("-N3 " + WHOLE_NODE);

        for (int arrived = 0; arrived <= 2; arrived++) {
            assertThat(tooMany)
                    .saying(
                            "No node of partition main can run it. The nearest, a node of pool spot, has 8 GPUs, not 9.");
            assertThat(tooWide)
                    .saying("Of partition main only nodes of pool spot can take a part of it."
                            + " The next nearest, n1, has 4 GPUs, not 8.");
            cluster.submit(WHOLE_NODE);
            autoscaler.advance(ofMinutes(5));
        }
        assertThat(cluster.poolNamed("spot").members()).hasSize(2);
    }

    @Test
    void aNodeIsAskedForOnlyIfItBeatsWaiting() {
        cluster.nodes("n1", "gpu:8").pool(spot(4)).running("--gres=gpu:8 -t 5");

        assertThat(cluster.submit(WHOLE_NODE)).startsIn(ofMinutes(5)).on("n1");
        assertThat(scaling().requests()).isEmpty();

        var second = cluster.submit(WHOLE_NODE);
        assertThat(scaling().requests()).containsExactly(new Request(second.id, Map.of("spot", 1)));
    }

    @Test
    void aRequestIsWithdrawnWhenAJobEndsEarly() {
        var first = cluster.nodes("n1", "gpu:8").pool(spot(4)).submit(WHOLE_NODE);
        var second = cluster.submit(WHOLE_NODE);
        autoscaler.advance(ofMinutes(1));
        assertThat(scaling().wanted("spot")).isOne();

        cluster.end(first);
        assertThat(second).runsOn("n1");
        assertThat(scaling().wanted("spot")).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void smallJobsShareANewNodeEvenWhereJobsAreSpread(Backfill.Mode mode) {
        cluster.policy(policy -> policy.backfill(new Backfill(mode, Duration.ofDays(1)))
                        .partition(Partition.named("thin")
                                .placement(Partition.Placement.SPREAD)
                                .build()))
                .pool(spot(10))
                .submit(9, "-p thin --gres=gpu:1 --mem=1G -t 60");

        assertThat(scaling().wanted("spot")).isEqualTo(2);
    }

    @Test
    void aLongJobJoinsAnotherSoThatTheFullerNodeCanGo() {
        cluster.pool(spot(2).withMembers(Set.of("spot1", "spot2")))
                .running("-w spot1 --gres=gpu:6 --mem=1G -t 10")
                .running("-w spot2 --gres=gpu:1 --mem=1G -t 600");

        assertThat(cluster.submit("--gres=gpu:1 --mem=1G -t 5")).runsOn("spot1");
        assertThat(cluster.submit("--gres=gpu:1 --mem=1G -t 500")).runsOn("spot2");
    }

    @Test
    void aGangThatWaitsForARunningJobTooGetsItsNodesJustInTime() {
        cluster.nodes("n1", "gpu:8").pool(spot(2)).running("--gres=gpu:8 -t 20");
        var gang = cluster.submit("-N3 " + WHOLE_NODE);

        assertThat(gang)
                .startsIn(ofMinutes(20))
                .saying("It is next in line for n1 and nodes of pool spot, and waits for job 1 to end.");
        autoscaler.advance(ofMinutes(14));
        assertThat(scaling().wanted("spot")).isZero();
        autoscaler.advance(ofMinutes(1));
        assertThat(scaling().wanted("spot")).isEqualTo(2);
        autoscaler.advance(ofMinutes(5));
        assertThat(gang).runsOn("n1,spot[1-2]");
    }

    @Test
    void aJobWithARangeOfNodesAsksForTheFewest() {
        cluster.pool(spot(10)).submit("-N 2-8 " + WHOLE_NODE);

        assertThat(scaling().wanted("spot")).isEqualTo(2);
    }

    @Test
    void podSetsAreAskedForAsOneGang() {
        var job = cluster.pool(spot(10)).submit("{head 1 cpu=2; workers 6 gpu:4} -t 60");

        assertThat(scaling().requests()).containsExactly(new Request(job.id, Map.of("spot", 3)));
    }

    @Test
    void limitsCountAllThatIsAskedFor() {
        limitJobs(3).nodes("n1", "gpu:8").pool(spot(10));
        var jobs = cluster.submit(5, WHOLE_NODE);

        assertThat(scaling().wanted("spot")).isEqualTo(2);
        assertThat(jobs.get(3)).waitsFor(new Reason("AssocGrpJobsLimit"));
    }

    @Test
    void noNodeIsAskedForAJobThatAJobAheadWillPutOverTheLimit() {
        limitJobs(1).nodes("n1", "gpu:8").pool(spot(10)).startHealthCheck("n1", ofMinutes(2));
        cluster.submit(2, WHOLE_NODE);

        assertThat(scaling().requests()).isEmpty();
    }

    @Test
    void inStrictOrderNoNodeIsAskedForAJobThatMayNotPass() {
        cluster.policy(policy -> policy.backfill(new Backfill(Backfill.Mode.OFF, Duration.ofDays(1))));
        cluster.nodes("n1", "gpu:8").pool(spot(1)).running(WHOLE_NODE).submit("-N2 " + WHOLE_NODE);

        assertThat(cluster.submit("--gres=gpu:1 -t 10")).waitsFor(PRIORITY);
        assertThat(scaling().requests()).isEmpty();
    }

    @Test
    void aJobThatReservesNothingGetsNodesOnlyIfThereAreNoneOfItsKind() {
        cluster.policy(policy ->
                policy.qos(Qos.named("normal").flags(Set.of(QosFlag.NO_RESERVE)).build()));
        cluster.nodes("n1", "gpu:4").pool(spot(4)).submit(2, "--gres=gpu:4 -t 60");
        var large = cluster.submit(WHOLE_NODE);

        assertThat(scaling().requests()).containsExactly(new Request(large.id, Map.of("spot", 1)));
    }

    @Test
    void duringABackoffNothingIsAskedForAndTheJobSaysWhy() {
        var backoff = new NodePool.Backoff(cluster.now().plus(ofMinutes(10)), "its last nodes did not come");
        var job = cluster.pool(spot(4).withBackoff(backoff)).submit(WHOLE_NODE);

        assertThat(job)
                .waitsFor(REQ_NODE_NOT_AVAIL)
                .saying("It needs new nodes of pool spot, but its last nodes did not come."
                        + " They will be asked for again at 2030-01-01T00:10:00Z.")
                .startsIn(ofMinutes(15));
        assertThat(scaling().requests()).isEmpty();

        cluster.advance(ofMinutes(10));
        assertThat(job).waitsFor(RESOURCES);
        assertThat(scaling().wanted("spot")).isOne();
    }

    @Test
    void theLighterPoolIsAskedUnlessItBacksOff() {
        Node dear = spot(1).template().toBuilder().weight(9).build();
        cluster.pool(NodePool.of("dear", dear, 4, ofMinutes(5))).pool(spot(4)).submit(WHOLE_NODE);
        assertThat(scaling().requests()).extracting(Request::nodes).containsExactly(Map.of("spot", 1));

        cluster.pool(spot(4).withBackoff(new NodePool.Backoff(cluster.now().plusSeconds(60), "none came")));
        assertThat(scaling().requests()).extracting(Request::nodes).containsExactly(Map.of("dear", 1));
    }

    @Test
    void anIdleNodeIsKeptOnlyOnceItIsNeededSoon() {
        cluster.pool(spot(3).withMembers(Set.of("spot1", "spot2", "spot3"))).running("-w spot1 --gres=gpu:8 -t 30");
        assertThat(scaling().keep()).isEmpty();

        cluster.submit("-N3 " + WHOLE_NODE);
        cluster.advance(ofMinutes(19));
        assertThat(scaling().keep()).isEmpty();
        cluster.advance(ofMinutes(1));
        assertThat(scaling().keep()).containsExactlyInAnyOrder("spot2", "spot3");
    }

    @Test
    void anIdleNodeThatIsNeededByNameIsKeptHoweverLongBefore() {
        var opens = cluster.now().plus(Duration.ofDays(1));
        cluster.pool(spot(4).withMembers(Set.of("spot1", "spot2", "spot3", "spot4")))
                .reserve(new Reservation("demo", opens, null, Set.of("spot3"), Set.of("alice"), Set.of(), false))
                .running("-w spot1 " + WHOLE_NODE)
                .submit("-w spot[1-2] " + WHOLE_NODE);

        assertThat(scaling().keep()).containsExactlyInAnyOrder("spot2", "spot3");
    }

    @Test
    void aReservationOfAWholePoolKeepsNoNodeAndGetsSomeInTimeForItsJobs() {
        var opens = cluster.now().plus(ofMinutes(30));
        var all = Set.of("spot1", "new:spot-1");
        cluster.pool(spot(2).withMembers(Set.of("spot1")))
                .reserve(new Reservation("demo", opens, null, all, Set.of("alice"), Set.of(), false))
                .submit("--reservation=demo -N2 " + WHOLE_NODE);
        assertThat(scaling()).isEqualTo(Scaling.NONE);

        cluster.advance(ofMinutes(25));
        assertThat(scaling().wanted("spot")).isOne();
    }

    @Test
    void noNodeIsAskedForAJobThatPreempts() {
        preemptingByTier().nodes("n1", "gpu:8").pool(spot(1)).running(WHOLE_NODE);
        cluster.submit("-p high " + WHOLE_NODE);

        assertThat(cluster.victims()).hasSize(1);
        assertThat(scaling().requests()).isEmpty();
    }

    @Test
    void aGangThatNeedsVictimsAndNewNodesStopsNobodyUntilTheNodesHaveCome() {
        preemptingByTier().nodes("n1", "gpu:8").pool(spot(1)).running("--gres=gpu:8 -t 600");
        var gang = cluster.submit("-p high -N2 " + WHOLE_NODE);

        autoscaler.advance(ofMinutes(4));
        assertThat(scaling().wanted("spot")).isOne();
        assertThat(cluster.victims()).isEmpty();

        autoscaler.advance(ofMinutes(2));
        assertThat(gang).runsOn("n1,spot1");
    }

    /** There are more jobs than a quick pass would search for again. */
    @Test
    void aNodeThatComesChangesNoSentenceOfAJobThatGoesOnWaiting() {
        var jobs = cluster.pool(spot(300)).submit(320, WHOLE_NODE);
        autoscaler.ask();
        cluster.withoutDeepPlans();
        var before = jobs.stream().map(job -> job.wait.sentence()).toList();

        autoscaler.deliver("spot", 1);

        assertThat(jobs.getFirst()).runsOn("spot1");
        assertThat(jobs.stream().map(job -> job.wait.sentence())).containsExactlyElementsOf(before);
    }

    @Test
    void aNodeThatComesSmallerThanDeclaredIsNotGivenTheJob() {
        var job = cluster.pool(spot(2)).submit(WHOLE_NODE);
        autoscaler.ask();
        cluster.nodes("small", "gpu:4").pool(spot(2).withMembers(Set.of("small")));

        assertThat(job).waitsFor(RESOURCES).on("new:spot-1");
    }

    private Scaling scaling() {
        return cluster.plan().scaling();
    }

    private TestCluster limitJobs(int most) {
        Terms terms =
                Terms.builder().limits(Limits.builder().grpJobs(most).build()).build();
        return cluster.policy(
                policy -> policy.accounts(List.of(new Account("lab", Account.ROOT, terms, true, List.of()))));
    }

    private TestCluster preemptingByTier() {
        return cluster.policy(policy -> policy.partition(
                        Partition.named("high").priorityTier(2).build())
                .preemption(new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.CANCEL, Duration.ZERO)));
    }

    private static NodePool spot(int maxNodes) {
        Node template = Node.named("spot")
                .allocatable(64, 512_000)
                .cards(8, "a100", 81_920)
                .build();
        return NodePool.of("spot", template, maxNodes, ofMinutes(5));
    }
}
