package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Route;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

@PropertyDefaults(tries = 30, shrinking = ShrinkingMode.OFF)
class TopologyPropertiesTest {
    private static final String SEED = "20300101";

    @Provide
    Arbitrary<List<Node>> nodes() {
        return TopologyWorkloads.nodes();
    }

    @Provide
    Arbitrary<List<String>> exactJobs() {
        return TopologyWorkloads.exactJobs().list().ofMinSize(6).ofMaxSize(16);
    }

    @Provide
    Arbitrary<List<String>> allJobs() {
        return TopologyWorkloads.allJobs().list().ofMinSize(18).ofMaxSize(30);
    }

    @Property(seed = SEED)
    void everyJobIsPlannedAtTheEarliestTimeThatItsTopologyAndTheJobsAheadLeaveIt(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("exactJobs") List<String> earlier,
            @ForAll("exactJobs") List<String> jobs) {
        TestCluster cluster = clusterOf(nodes).busyWith(earlier, jobs);
        Snapshot snapshot = cluster.snapshot();
        long now = snapshot.now().getEpochSecond();
        SlowPlanner slow = new SlowPlanner(nodes).bookRunning(snapshot);
        var reference = new SlowTopologyPlanner(nodes, slow);

        boolean waitedByChoice = false;
        for (PlannedJob planned : PlannedJob.allIn(snapshot)) {
            TestJob job = cluster.job(planned.job().id());
            Route route = planned.route();
            TopologyRequest asked = job.submission.request().topology();
            planned.assertStartsAt(
                    reference.earliest(route, asked, planned.job().eligible().getEpochSecond(), now));
            Slot slot = planned.slot();
            if (slot == null) {
                continue;
            }
            Allocation allocation = planned.allocation();
            assertKeepsToItsTopology(job, allocation, nodes);
            OptionalLong start = OptionalLong.of(slot.start());
            if (route.podSets().isEmpty()
                    && reference.earliestMeeting(route, asked, slot.start()).equals(start)) {
                assertThat(SlowTopologyPlanner.meets(
                                nodesOf(allocation.nodes(), nodes),
                                asked,
                                route.demand().maxNodes()))
                        .as("%s is as job %s prefers, since that was to be had", allocation.nodeNames(), job.id)
                        .isTrue();
            }
            waitedByChoice |=
                    !reference.earliestMeeting(route, required(asked), now).equals(start);
            planned.assertFitsAndBookIn(slow);
        }
        cover("waited by choice", waitedByChoice, 20);
    }

    @Property(seed = SEED)
    void whileJobsRunToTheirLimitsEachStartsExactlyWhenItWasFirstToldItWould(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("exactJobs") List<String> exact,
            @ForAll("allJobs") List<String> others,
            @ForAll boolean plansDeeply,
            @ForAll boolean incrementally) {
        TestCluster cluster = plansDeeply ? clusterOf(nodes) : clusterOf(nodes).withoutDeepPlans();
        FirstForecasts forecasts = new FirstForecasts(cluster);
        exact.forEach(options -> forecasts.note(cluster.submit(options)));
        others.forEach(cluster::submit);
        forecasts.assertAllComeTrue(incrementally);
        assertThat(cluster.in(State.WAITING)).allMatch(job -> job.wait.reason().equals(Reason.BAD_CONSTRAINTS));
        cluster.in(State.ENDED).forEach(job -> assertKeepsToItsTopology(job, job.start.allocation(), nodes));
        cover(
                "backfilled",
                cluster.history().stream().anyMatch(each -> each instanceof Decision.Start start && start.backfilled()),
                50);
    }

    @Property(seed = SEED, tries = 12)
    void throughPreemptionEarlyEndsAndNewLabelsEveryStartIsAsRequiredAndIncrementalPassesAgree(
            @ForAll("nodes") List<Node> nodes, @ForAll("allJobs") List<String> jobs, @ForAll long seed) {
        Random random = new Random(seed + jobs.hashCode());
        TestCluster cluster = clusterOf(nodes)
                .policy(policy -> policy.partition(
                                Partition.named("high").priorityTier(2).build())
                        .preemption(
                                new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO)));
        TwinSchedulers twins = new TwinSchedulers(random);
        cluster.decidingBy((scheduler, snapshot, plan) -> {
                    List<Decision> decisions = twins.run(scheduler, snapshot, plan);
                    for (Decision decision : decisions) {
                        Decision next = decision instanceof Decision.Preempt preempt ? preempt.start() : decision;
                        if (next instanceof Decision.Start start) {
                            assertKeepsToItsTopology(cluster.job(start.job()), start.allocation(), snapshot.nodes());
                        }
                    }
                    return decisions;
                })
                .restartScheduler();
        for (String options : jobs) {
            TestJob job = cluster.enqueue("alice", JobText.parse(options));
            job.runTime = Duration.ofSeconds(1 + random.nextInt(3600));
        }
        cluster.settle();
        for (String options : jobs.subList(0, 4)) {
            cluster.submit(options + " -p high");
            if (random.nextInt(3) == 0) {
                cluster.change(
                        "n" + random.nextInt(nodes.size()), node -> node.labels(TopologyWorkloads.labels(random)));
            }
            cluster.advance(Duration.ofSeconds(random.nextInt(400)));
        }
        cover("preempted", !cluster.victims().isEmpty(), 50);
    }

    private static void assertKeepsToItsTopology(TestJob job, Allocation allocation, List<Node> nodes) {
        Route route = job.waiting.routes().getFirst();
        TopologyRequest ofAll = job.submission.request().topology();
        int most = route.podSets().isEmpty()
                ? route.demand().maxNodes()
                : allocation.nodes().size();
        assertIsAsRequired(allocation.nodes(), ofAll, most, nodes);
        for (PodSetDemand set : route.podSets()) {
            List<NodeShare> shares = allocation.ranksOf(set.podSet().name()).stream()
                    .map(allocation.nodes()::get)
                    .toList();
            TopologyRequest own = switch (set.podSet()) {
                case PodSet.Pods pods -> pods.topology();
                case PodSet.Component component -> component.request().topology();
            };
            assertIsAsRequired(shares, own, shares.size(), nodes);
        }
    }

    private static void assertIsAsRequired(List<NodeShare> shares, TopologyRequest asked, int most, List<Node> nodes) {
        assertThat(SlowTopologyPlanner.meets(nodesOf(shares, nodes), required(asked), most))
                .as("%s is as %s", shares.stream().map(NodeShare::node).toList(), asked)
                .isTrue();
    }

    private static TopologyRequest required(TopologyRequest asked) {
        return asked.preferred() != null && asked.preferred().isEndless() ? asked : asked.withPreferred(null);
    }

    private static List<Node> nodesOf(List<NodeShare> shares, List<Node> nodes) {
        return shares.stream()
                .flatMap(share -> nodes.stream().filter(node -> node.name().equals(share.node())))
                .toList();
    }

    private static TestCluster clusterOf(List<Node> nodes) {
        TestCluster cluster =
                TestCluster.cluster().policy(policy -> policy.topology(TopologyWorkloads.BLOCKS_AND_RACKS));
        nodes.forEach(cluster::node);
        return cluster;
    }

    private static void cover(String label, boolean happened, int percent) {
        Statistics.label(label)
                .collect(happened)
                .coverage(coverage -> coverage.check(true).percentage(share -> share > percent));
    }
}
