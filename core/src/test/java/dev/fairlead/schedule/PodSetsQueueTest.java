package dev.fairlead.schedule;

import static dev.fairlead.request.TresText.amounts;
import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Reason.PRIORITY;
import static dev.fairlead.schedule.Reason.REQ_NODE_NOT_AVAIL;
import static dev.fairlead.schedule.Reason.RESERVATION;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static dev.fairlead.schedule.TestCluster.cluster;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Jobs of pod sets among other jobs: backfill, reservations, limits and preemption. */
class PodSetsQueueTest {
    @Test
    void aHeadWithWorkersStartsWholeAndOnTimeWhileShortJobsPassIt() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("--gres=gpu:8 -t 60");

        var wide = cluster.submit("{head 1 cpu=500m; workers 4 cpu=4 gpu:4} -t 120");

        assertThat(wide)
                .waitsFor(RESOURCES)
                .saying("It is next in line for n[1-2], and pod set workers waits for job 1 to end.")
                .startsIn(ofMinutes(60))
                .on("n[1-2]");
        assertThat(cluster.submit("{a 2 gpu:1} -t 30")).runsOn("n2");
        assertThat(cluster.submit("{a 2 gpu:1} -t 90")).waitsFor(PRIORITY).startsIn(ofHours(3));
        cluster.advance(ofMinutes(60));
        assertThat(wide).runs();
    }

    @Test
    void itWaitsUntilANodeHasRoomForItsPodsTogether() {
        var cluster = cluster().nodes("n1", "gpu:8").running("-c 20 -t 10").running("-c 20 -t 20");

        assertThat(cluster.submit("{a 1 cpu=23; b 1 cpu=22}")).startsIn(ofMinutes(20));
    }

    @Test
    void aFormerSlotIsKeptOnlyIfItsPodsStillFitTogether() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("-N2 -c 64 -t 10");
        var job = cluster.submit("{a 2 cpu=30} -t 10");
        assertThat(job).on("n1");

        cluster.change("n1", node -> node.foreign(new Resources(10_000, 0, 1, Map.of())));

        assertThat(job).startsIn(ofMinutes(10)).on("n2");
        cluster.change("n1", node -> node.foreign(Resources.NONE));
        assertThat(job).on("n2");
    }

    @Test
    void aMinimumTimeLastsOnlyWhileAllItsPodsFit() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("-c 64 -t 30");
        cluster.submit("-N2 -c 30 -t 600");

        var job = cluster.submit("{a 2 cpu=30} -t 120 --time-min=10");

        assertThat(job).runsOn("n2");
        assertThat(job.start.timeLimit()).isEqualTo(TimeLimit.ofMinutes(30));
    }

    @Test
    void wholeNodeBackfillKeepsItsNodesFromLongJobs() {
        var cluster = cluster()
                .policy(policy -> policy.backfill(new Backfill(Backfill.Mode.WHOLE_NODES, ofMinutes(1))))
                .nodes("n1", "gpu:8")
                .running("--gres=gpu:8 -t 10");
        var job = cluster.submit("{a 2 gpu:1} -t 20");

        assertThat(cluster.submit("-c 1 -t 60")).startsIn(ofMinutes(30));
        cluster.advance(ofMinutes(10));
        assertThat(job).runs();
    }

    @Test
    void itKeepsToItsReservationAndOutOfOthers() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8");
        var opens = cluster.now().plus(ofMinutes(10));
        cluster.reserve(new Reservation(
                "course", opens, opens.plus(ofMinutes(60)), Set.of("n1"), Set.of("alice"), Set.of(), false));

        assertThat(cluster.submit("{a 2 gpu:4} -t 30 --reservation=course"))
                .waitsFor(RESERVATION)
                .startsIn(ofMinutes(10))
                .on("n1");
        assertThat(cluster.submit("{a 2 gpu:8} -t 30"))
                .waitsFor(REQ_NODE_NOT_AVAIL)
                .startsIn(ofMinutes(70));
    }

    @Test
    void limitsCountFractionsOfACpuExactly() {
        var cluster = limitedTo(Limits.builder().grpTres(amounts("cpu=3"))).nodes("n1", "gpu:8");

        assertThat(cluster.submit("{a 29 cpu=100m}")).runs();
        assertThat(cluster.submit("{a 1 cpu=101m}")).waitsFor(new Reason("AssocGrpCpuLimit"));
        assertThat(cluster.submit("{a 1 cpu=100m}")).runs();
    }

    @Test
    void aLimitForOneNodeSpreadsThePods() {
        var cluster = limitedTo(Limits.builder().maxTresPerNode(amounts("gres/gpu=4,cpu=10")))
                .nodes("n[1-2]", "gpu:8");

        assertThat(cluster.submit("{a 1 gpu:4; b 2 gpu:2}")).hasPods("a@n1", "b@n2", "b@n2");
        assertThat(cluster.submit("{a 2 cpu=6}")).runsOn("n[1-2]");
        assertThat(cluster.submit("{a 3 cpu=6}")).waitsFor(new Reason("AssocMaxCpuPerNode"));
    }

    @Test
    void aLimitOnNodesPacksThePodsOntoAHeavierOne() {
        var cluster = limitedTo(Limits.builder().maxTresPerJob(amounts("node=1")))
                .nodes("n[1-2]", "gpu:2")
                .nodes("n3", "gpu:8", node -> node.weight(5));

        assertThat(cluster.submit("{head 1; workers 4 gpu:1}")).runsOn("n3");
    }

    @Test
    void podsKeepOffATypeOfCardThatTheLimitBars() {
        var cluster = limitedTo(Limits.builder().maxTresPerJob(amounts("gres/gpu:h100=1")))
                .nodes("h1", "gpu:h100:2")
                .nodes("t1", "gpu:t4:2");

        assertThat(cluster.submit("{a 2 gpu:1}")).runsOn("t1");
    }

    @Test
    void aComponentsRangeShrinksToWhatTheLimitAllows() {
        var cluster =
                limitedTo(Limits.builder().grpTres(amounts("gres/gpu=17"))).nodes("n[1-5]", "gpu:8");

        assertThat(cluster.submit("{-N 1-4 --gres=gpu:8; --gres=gpu:1}")
                        .start
                        .allocation()
                        .nodes())
                .extracting(NodeShare::podSet)
                .containsExactly("0", "0", "1");
    }

    @Test
    void victimsAreStoppedForAllOfTheJobOrNotAtAll() {
        var cluster = preempting().nodes("n[1-2]", "gpu:8");
        var low = cluster.submit("--gres=gpu:8 -w n1");
        var untouchable = cluster.submit("-p high -c 64 --gres=gpu:8 -w n2");

        var urgent = cluster.submit("{head 1 cpu=1 on=n2; workers 2 gpu:4 on=n1} -p high");

        assertThat(cluster.victims()).isEmpty();
        assertThat(cluster.end(untouchable).advance(ofSeconds(1)).victims()).containsExactly(low);
        assertThat(urgent).hasPods("head@n2", "workers@n1", "workers@n1");
    }

    @Test
    void onlyTheVictimsThatThePodsNeedAreStopped() {
        var cluster = preempting().nodes("n[1-3]", "gpu:4");
        cluster.running("--gres=gpu:4 -w n1").running("--gres=gpu:3 -w n2").running("--gres=gpu:2 -w n3");
        var small = cluster.submit("--gres=gpu:1 -w n3");

        var urgent = cluster.submit("{head 1; workers 3 gpu:1} -p high");

        assertThat(cluster.advance(ofSeconds(1)).victims()).containsExactly(small);
        assertThat(urgent).runs();
    }

    @Test
    void aVictimWithSeveralPodsOnANodeCountsOnce() {
        var cluster = preempting().nodes("n1", "gpu:8");
        var pods = cluster.submit("{a 3 cpu=1 gpu:1}");
        cluster.running("--gres=gpu:5");

        var urgent = cluster.submit("-p high --gres=gpu:3");

        assertThat(cluster.advance(ofSeconds(1)).victims()).containsExactly(pods);
        assertThat(pods.preemptions).isEqualTo(1);
        assertThat(urgent).runs();
    }

    @Test
    void aHeterogeneousJobPreemptsForEachComponent() {
        var cluster = preempting().nodes("n[1-3]", "gpu:8");
        cluster.submit(3, "--gres=gpu:8");

        var urgent = cluster.submit("{--gres=gpu:1; --gres=gpu:2} -p high");

        assertThat(cluster.advance(ofSeconds(1)).victims()).hasSize(2);
        assertThat(urgent).runs();
    }

    /** A search that grew faster than the job would take minutes. */
    @Test
    @Timeout(20)
    void aThousandPodsArePlacedPlannedAndMadeRoomFor() {
        var cluster = preempting().nodes("n[1-250]", "gpu:8");
        IntStream.range(0, 250).forEach(i -> cluster.enqueue("alice", JobText.parse("--gres=gpu:4 -t " + (10 + i))));

        var first = cluster.submit("{head 1 cpu=2 on=n250; workers 1000 cpu=7 gpu:1} -t 600");
        var second = cluster.submit("{head 1 cpu=2; workers 1000 cpu=7 gpu:1} -t 600");

        assertThat(first.start.allocation().nodes()).hasSize(1001);
        assertThat(second).startsIn(ofMinutes(259));
        cluster.end(first).end(second);
        cluster.submit("{a 500 gpu:2; b 100 gpu:4} -p high");
        assertThat(cluster.victims()).hasSize(100);
    }

    private static TestCluster limitedTo(Limits.Builder limits) {
        var terms = Terms.builder().limits(limits.build()).build();
        return cluster()
                .policy(policy -> policy.accounts(List.of(new Account("lab", Account.ROOT, terms, true, List.of()))));
    }

    private static TestCluster preempting() {
        var byTier = new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO);
        return cluster()
                .policy(policy -> policy.partition(
                                Partition.named("high").priorityTier(2).build())
                        .preemption(byTier));
    }
}
