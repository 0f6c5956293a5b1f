package dev.fairlead.schedule;

import static dev.fairlead.schedule.JobAssert.assertThat;
import static dev.fairlead.schedule.Reason.BAD_CONSTRAINTS;
import static dev.fairlead.schedule.Reason.PARTITION_CONFIG;
import static dev.fairlead.schedule.Reason.REQ_NODE_NOT_AVAIL;
import static dev.fairlead.schedule.Reason.RESOURCES;
import static dev.fairlead.schedule.TestCluster.cluster;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Partition;
import dev.fairlead.request.Memory;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Where a workload's pods, and a heterogeneous job's components, are placed. */
class PodSetsTest {
    @Test
    void podsOfDifferentSizesShareANodeAndTakeExactlyWhatTheyRequest() {
        var job = cluster().nodes("n[1-2]", "gpu:8").submit("{head 1 cpu=100m; workers 2 cpu=2500m mem=300 gpu:4}");

        assertThat(job).hasPods("head@n1", "workers@n1", "workers@n1").withCards(0, 1, 2, 3, 4, 5, 6, 7);
        assertThat(job.start.allocation().nodes())
                .extracting(NodeShare::cpuMillis)
                .containsExactly(100L, 2500L, 2500L);
        assertThat(job.start.allocation().footprint().total())
                .hasToString("cpu=5.1,gres/gpu=8,gres/gpu:a100=8,mem=600M,node=1");
        assertThat(job.waiting.routes().getFirst().size()).hasToString("cpu=5.1,gres/gpu=8,mem=600M,node=1");
    }

    @Test
    void aPodGetsNoDefaultOfThePartitionAndFitsInLessThanACpu() {
        var rules = new ResourceRules(new Memory(Memory.Per.CPU, 4096), 10_000, null, 8);
        var cluster = withMain(Partition.named("main").resources(rules))
                .nodes("n1", "gpu:8", node -> node.allocatable(new Resources(1000, 10, 110, Map.of())));

        var pods = cluster.submit(4, "{main 1 cpu=300m gpu:1} -t 10");

        assertThat(pods.get(2)).runs();
        assertThat(pods.get(3)).waitsFor(RESOURCES).startsIn(ofMinutes(10));
        assertThat(cluster.submit("{main 1 cpu=100m} -t 5")).runs();
        assertThat(cluster.submit("{main 1} -t 5")).runs();
    }

    @Test
    void aSmallHeadLeavesTheWorkersTheirRoom() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").nodes("n3", "gpu:1", node -> node.weight(9));

        assertThat(cluster.submit("{head 1 cpu=1; workers 2 cpu=64 gpu:8}"))
                .hasPods("head@n3", "workers@n1", "workers@n2");
    }

    @Test
    void theWorkersLeaveRoomOnTheOnlyNodeThatTheHeadMayHave() {
        var job = cluster().nodes("n[1-2]", "gpu:8").submit("{head 1 cpu=1 on=n1; workers 3 cpu=32 gpu:4}");

        assertThat(job).hasPods("head@n1", "workers@n1", "workers@n2", "workers@n2");
    }

    @Test
    void podsOfAnyTypeLeaveTheCardsThatOthersName() {
        var job = cluster().nodes("n1", "gpu:h100:1,gpu:t4:2").submit("{any 1 gpu:2; named 1 gpu:h100:1}");

        assertThat(job).runs().withCards(1, 2, 0);
    }

    @Test
    void sharesOfSeveralPodsGoOnOneCardButNeverInTwoModes() {
        var cluster = cluster().nodes("n1", "gpu:2");

        var job = cluster.submit("{a 2 shard:3; b 1 shard:2; c 2 mps:50} -t 10");

        assertThat(job).runs();
        assertThat(job.start.allocation().byNode().getFirst().cards())
                .extracting(card -> card.mode() + " " + card.count())
                .containsExactlyInAnyOrder("SHARD 8", "MPS 100");
        assertThat(cluster.submit("--gres=shard:1")).startsIn(ofMinutes(10));
        assertThat(cluster.submit("{a 1 shard:1; b 1 mps:1; c 1 gpu:1}")).waitsFor(BAD_CONSTRAINTS);
    }

    @Test
    void anMpsServerTakesNoMorePodsThanItHasClients() {
        var cluster = cluster().nodes("n1", "gpu:1");

        assertThat(cluster.submit("{a 49 mps:1}")).waitsFor(BAD_CONSTRAINTS);
        assertThat(cluster.submit("{a 48 mps:1}")).runs();
    }

    @Test
    void podsThatMustBeApartGetANodeEachWhichOtherPodSetsMayShare() {
        var job = cluster().nodes("n[1-2]", "gpu:8").submit("{a 2 gpu:1 apart; b 2 gpu:7}");

        assertThat(job).hasPods("a@n1", "a@n2", "b@n1", "b@n2");
    }

    @Test
    void eachRunningPodHoldsTheExtendedResourcesOfItsOwnPodSet() {
        var cluster = cluster()
                .nodes("n1", "gpu:8", node -> node.allocatable(new Resources(8000, 8000, 110, Map.of("rdma", 3L))))
                .running("{head 1; workers 2 rdma=1} -t 10");

        assertThat(cluster.submit("{a 1 rdma=1} -t 10")).runs();
        assertThat(cluster.submit("{a 1 rdma=1} -t 10")).startsIn(ofMinutes(10));
    }

    @Test
    void podsAndAnExclusiveJobKeepOffEachOthersNodes() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").running("--exclusive -t 30");

        assertThat(cluster.submit("{a 2} -t 10")).runsOn("n2");
        assertThat(cluster.submit("--exclusive")).startsIn(ofMinutes(10));
    }

    @Test
    void aPartitionThatSpreadsDealsThePodsOut() {
        var cluster = withMain(Partition.named("main").placement(Partition.Placement.SPREAD))
                .nodes("n[1-3]", "gpu:8");

        assertThat(cluster.submit("{a 4 cpu=1 gpu:1}")).hasPods("a@n1", "a@n1", "a@n2", "a@n3");
    }

    @Test
    void thePodsLeftOverGoWhereTheyStrandLeast() {
        var cluster = cluster().nodes("n[1-3]", "gpu:8").running("--gres=gpu:7 -w n3");

        assertThat(cluster.submit("{a 9 cpu=1 gpu:1}").start.allocation().nodeNames())
                .containsExactly("n1", "n3");
    }

    @Test
    void allPodsTakeTheSameAlternativeOfAConstraint() {
        var cluster = cluster()
                .nodes("n1", "gpu:8", node -> node.features(Set.of("east")))
                .nodes("n[2-3]", "gpu:8", node -> node.features(Set.of("west")));

        assertThat(cluster.submit("{a 1 gpu:8; b 1 gpu:4} -C [east|west]")).runsOn("n[2-3]");
    }

    @Test
    void thePartitionsBoundsCountDistinctNodes() {
        var cluster = withMain(Partition.named("main").nodeBounds(new NodeRange(2, 2)))
                .nodes("n[1-4]", "gpu:8");

        assertThat(cluster.submit("{a 3 gpu:1}")).hasPods("a@n1", "a@n1", "a@n2");
        assertThat(cluster.submit("{a 3 gpu:8}"))
                .waitsFor(PARTITION_CONFIG)
                .saying("Its pods do not fit on 2 of the nodes, which is what partition main allows.");
        assertThat(cluster.submit("{a 3 apart}"))
                .isRefused("PartitionNodeLimit", "Partition main allows at most 2 nodes; the job needs 3.");
        assertThat(cluster.submit("{a 1}"))
                .isRefused("PartitionNodeLimit", "Partition main wants at least 2 nodes; the job can use 1.");
        assertThat(cluster.submit("{-N2; -N2}"))
                .isRefused("PartitionNodeLimit", "Partition main allows at most 2 nodes; the job needs 4.");
    }

    @Test
    void aCeilingOnMemoryForANodeHoldsForThePodsThereTogether() {
        var cluster = withCeiling(new Memory(Memory.Per.NODE, 2048)).nodes("n[1-2]", "gpu:8");

        assertThat(cluster.submit("{a 3 mem=1024}")).hasPods("a@n1", "a@n1", "a@n2");
        assertThat(cluster.submit("{a 1 mem=3072}"))
                .isRefused(
                        "MaxMemPerLimit",
                        "Partition main allows 2G of memory on a node; a pod of pod set a asks for 3G.");
    }

    @Test
    void aPodThatPassesTheCeilingForEachCpuIsToldWhatToRequest() {
        var cluster = withCeiling(new Memory(Memory.Per.CPU, 2048)).nodes("n1", "gpu:8");

        assertThat(cluster.submit("{a 1 cpu=100m mem=2048}")).runs();
        assertThat(cluster.submit("{a 1 cpu=1 mem=5120}"))
                .isRefused(
                        "MaxMemPerLimit",
                        "Partition main allows 2G of memory for each CPU; a pod of pod set a asks for 5G, and so must"
                                + " request 3 CPUs.");
    }

    @Test
    void aShardWithAWeightOfItsOwnDoesNotMakeTheOtherCardsOfItsJobFree() {
        var cluster = withMain(Partition.named("main").billing(new Billing(Tres.of("gres/shard", 3))))
                .nodes("n[1-2]", "gpu:8");
        String refusal = "Partition main has a billing weight for gres/shard, which %s asks for, so %s of the same job"
                + " cannot ask for %s.";

        assertThat(cluster.submit("{a 1 shard:1; b 1 gpu:8}"))
                .isRefused("BadConstraints", refusal.formatted("pod set a", "pod set b", "gres/gpu"));
        assertThat(cluster.submit("{--gres=mps:100; --gres=shard:1}"))
                .isRefused("BadConstraints", refusal.formatted("component 1", "component 0", "gres/mps"));
        assertThat(cluster.submit("{a 1 cpu=1; b 2 shard:1}")).runs();
        assertThat(cluster.submit("{a 1 mps:50; b 1 gpu:2}")).runs();
    }

    @Test
    void aRequestThatMakesNoSenseNamesItsPodSet() {
        var cluster = cluster().nodes("n1", "gpu:8");

        assertThat(cluster.submit("{a 1 fpga:1}"))
                .isRefused(
                        "BadConstraints", "The request cannot be met: pod set a: fpga is none of gpu, shard and mps.");
        assertThat(cluster.submit("{-c 1; --mem-per-gpu=1G}"))
                .isRefused(
                        "BadConstraints",
                        "The request cannot be met: component 1: memory per GPU needs a request for GPUs.");
        assertThat(cluster.submit("{a 1; a 2}"))
                .isRefused("BadConstraints", "The request cannot be met: two pod sets have one name.");
        assertThatThrownBy(() -> cluster.submit("{a 1 cpu=-1}")).hasMessage("pod set a requests less than nothing");
        assertThatThrownBy(() -> cluster.submit("{a 0}")).hasMessage("pod set a has no pods");
    }

    @Test
    void aJobThatCanNeverFitNamesThePodSetAtFault() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8");

        assertThat(cluster.submit("{head 1; workers 2 gpu:9}"))
                .waitsFor(BAD_CONSTRAINTS)
                .saying("There is no place for a pod of pod set workers. No node of partition main can run it."
                        + " The nearest, n1, has 8 GPUs, not 9.");
        assertThat(cluster.submit("{head 1; workers 5 gpu:3}"))
                .saying("Pod set workers has 5 pods, but the nodes of partition main that suit it hold 4 in all.");
        assertThat(cluster.submit("{head 1 cpu=1; workers 2 cpu=64}"))
                .saying("The nodes of partition main cannot hold the pod sets head and workers together.");
        assertThat(cluster.submit("{-N2; -N1}"))
                .saying("The nodes of partition main cannot hold the components 0 and 1, each on nodes of its own.");
    }

    @Test
    void aJobThatLacksANodeForNowSaysWhy() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8").change("n2", node -> node.outage(Outage.drained("repairs")));

        var job = cluster.submit("{head 1; workers 2 cpu=60 gpu:8}");

        assertThat(job)
                .waitsFor(REQ_NODE_NOT_AVAIL)
                .saying("Pod set workers needs a node or card that is out of service: n2 is drained: repairs.");
        cluster.change("n2", node -> node.outage(null).foreign(new Resources(8000, 0, 1, Map.of())));
        assertThat(job)
                .waitsFor(RESOURCES)
                .saying("Pods that are not Fairlead's hold what pod set workers needs on n2.");
        assertThat(cluster.pods(NodeFilter.ANY, Resources.ONE_POD, Set.of("n1")).submit("{a 2 gpu:8}"))
                .waitsFor(REQ_NODE_NOT_AVAIL)
                .saying("It needs n1, where its pods were lately refused.");
    }

    @Test
    void componentsHaveNodesOfTheirOwnAndThePartitionsDefaults() {
        var job = cluster().nodes("n[1-2]", "gpu:8").nodes("n3", "none").submit("{-c 2; -N2 --gres=gpu:1}");

        assertThat(job).hasPods("0@n3", "1@n1", "1@n2");
        assertThat(job.start.allocation().nodes())
                .extracting(NodeShare::memoryMiB)
                .containsExactly(2048L, 1024L, 1024L);
    }

    @Test
    void aComponentWithARangeTakesOnlyWhatTheOthersLeave() {
        var job = cluster().nodes("n[1-4]", "gpu:8").submit("{-N 1-4; -w n1 --exclusive}");

        assertThat(job).hasPods("0@n2", "0@n3", "0@n4", "1@n1");
        assertThat(job.start.allocation().nodes()).extracting(NodeShare::cpus).containsExactly(1, 1, 1, 64);
    }

    @Test
    void aComponentsOverheadIsKeptFreeButNotBilled() {
        var cluster = cluster().nodes("n[1-2]", "gpu:8");
        var sidecar = new Resources(500, 0, 1, Map.of());
        var job = cluster.enqueue("alice", JobText.parse("{-c 63; -c 63} -t 10"));
        var route = job.waiting.routes().getFirst().withOverhead(0, sidecar);
        job.waiting = WaitingJob.of(job.id, job.waiting.payer(), List.of(route), cluster.now());

        assertThat(cluster.submit("-N2 -c 1")).startsIn(ofMinutes(10));
        assertThat(job.start.allocation().nodes())
                .extracting(NodeShare::overhead)
                .containsExactly(sidecar, Resources.ONE_POD);
        assertThat(job.start.allocation().footprint().total().get(Tres.CPU)).isEqualTo(126);
    }

    private static TestCluster withCeiling(Memory ceiling) {
        var rules = new ResourceRules(ResourceRules.DEFAULT.defaultMemory(), 0, ceiling, 0);
        return withMain(Partition.named("main").resources(rules));
    }

    private static TestCluster withMain(Partition.Builder main) {
        return cluster().policy(policy -> policy.partition(main.isDefault(true).build()));
    }
}
