package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Terms;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class PoolsPropertiesTest {
    private static final String SEED = "20300101";
    private static final int TRIES = 70;
    private static final String POOL = "spot";

    @Provide
    Arbitrary<List<Node>> nodes() {
        return Combinators.combine(Workloads.nodes(), Arbitraries.of(0, 1, 2, 3))
                .as((nodes, most) -> nodes.stream().limit(most).toList());
    }

    @Provide
    Arbitrary<NodePool> pools() {
        return Combinators.combine(Workloads.nodes(), Arbitraries.of(1, 2, 3), Arbitraries.of(1, 4, 12))
                .as((nodes, most, minutes) -> NodePool.of(POOL, nodes.getLast(), most, Duration.ofMinutes(minutes)));
    }

    @Provide
    Arbitrary<List<String>> jobs() {
        return Arbitraries.oneOf(Workloads.jobs(), Workloads.jobsOfAllKinds())
                .list()
                .ofMinSize(4)
                .ofMaxSize(20);
    }

    /** The slow planner is asked twice for each job, with the absent nodes and without, and knows no job behind it. */
    @Property(seed = SEED, tries = TRIES)
    void everyJobIsPlannedAtItsEarliestAndOnNewNodesOnlyIfThatIsSooner(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("pools") NodePool declared,
            @ForAll("jobs") List<String> earlier,
            @ForAll("jobs") List<String> jobs) {
        TestCluster cluster = clusterOf(nodes, declared);
        earlier.subList(0, 4).forEach(cluster::submit);
        new TestAutoscaler(cluster).advance(Duration.ofMinutes(2));
        jobs.forEach(job -> cluster.enqueue("alice", JobText.parse(job)));
        Snapshot snapshot = cluster.snapshot();
        NodePool pool = cluster.poolNamed(POOL);
        Plan plan = new Scheduler().plan(snapshot, Plan.NONE, Duration.ofDays(1));

        long now = snapshot.now().getEpochSecond();
        SlowPlanner present = new SlowPlanner(snapshot.nodes()).bookRunning(snapshot);
        SlowPlanner grown = new SlowPlanner(snapshot.nodesAtFullSize()).bookRunning(snapshot);
        grown.awaitBoot(pool, snapshot.now());
        List<String> real = snapshot.nodes().stream().map(Node::name).toList();
        Set<String> asked = new HashSet<>();
        List<Scaling.Request> requests = new ArrayList<>();
        for (PlannedJob planned : PlannedJob.allIn(snapshot, plan)) {
            Route route = planned.route();
            OptionalLong earliest = grown.earliest(route, now);
            planned.assertStartsAt(earliest);
            Slot slot = planned.slot();
            if (slot == null) {
                continue;
            }
            Allocation allocation = planned.allocation();
            List<String> absent = allocation.nodeNames().stream()
                    .filter(node -> !real.contains(node))
                    .toList();
            assertThat(absent.isEmpty())
                    .as(
                            "job %s keeps to the nodes that there are",
                            planned.job().id())
                    .isEqualTo(present.earliest(route, now).equals(earliest));
            planned.assertFitsAndBookIn(grown);
            present.book(allocation, slot.start(), slot.end());
            int before = asked.size();
            if (slot.start() <= now + pool.bootTime().toSeconds() && asked.addAll(absent)) {
                requests.add(new Scaling.Request(planned.job().id(), Map.of(POOL, asked.size() - before)));
            }
        }
        assertThat(plan.scaling().requests()).isEqualTo(requests);
        Statistics.collect(!requests.isEmpty());
        Statistics.coverage(asks -> asks.check(true).percentage(share -> share > 40));
    }

    @Property(seed = SEED, tries = TRIES)
    void whenNodesComeOnTimeNoJobBehindItDelaysTheFirstInTheQueue(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("pools") NodePool pool,
            @ForAll("jobs") List<String> jobs,
            @ForAll boolean incrementally) {
        TestCluster cluster =
                clusterOf(nodes, pool).decidingBy(incrementally ? Scheduler::decideChanges : Scheduler::decide);
        TestJob first = null;
        Decision.Forecast promised = null;
        for (String options : jobs) {
            TestJob job = cluster.submit(options);
            if (first == null && job.state == State.WAITING && job.wait.forecast() != null) {
                first = job;
                promised = job.wait.forecast();
            }
        }
        if (first != null) {
            new TestAutoscaler(cluster).advance(Duration.between(cluster.now(), promised.start()));
            assertThat(first.startedAt).as("the start of %s", first).isEqualTo(promised.start());
        }
        Statistics.collect(promised != null && promised.nodes().stream().anyMatch(node -> node.startsWith("new:")));
        Statistics.coverage(onNewNodes -> onNewNodes.check(true).percentage(share -> share > 40));
    }

    /** With limits, preemption, early ends, restarts, and idle nodes that go whenever they may. */
    @Property(seed = SEED, tries = TRIES / 2)
    void jobsRunOnlyOnNodesThatAreThereAndEveryOneThatCanDoesInTheEnd(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("pools") NodePool pool,
            @ForAll("jobs") List<String> jobs,
            @ForAll long seed) {
        Random random = new Random(seed);
        Terms terms =
                Terms.builder().limits(Limits.builder().grpJobs(4).build()).build();
        TestCluster cluster = clusterOf(nodes, pool)
                .policy(policy -> policy.partition(
                                Partition.named("high").priorityTier(2).build())
                        .accounts(List.of(new Account("lab", Account.ROOT, terms, true, List.of())))
                        .preemption(
                                new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO)))
                .inspectedBy(PoolsPropertiesTest::assertIsSound);
        TestAutoscaler autoscaler = new TestAutoscaler(cluster);
        for (String options : jobs) {
            TestJob job = cluster.submit(
                    options + List.of("", "", " -p high", " -p high,main").get(random.nextInt(4)));
            job.runTime = Duration.ofSeconds(1 + random.nextInt(300));
            if (random.nextInt(10) == 0) {
                cluster.restartScheduler();
            }
            autoscaler.advance(Duration.ofMinutes(random.nextInt(3)));
            removeUnneeded(cluster);
        }
        Instant giveUp = cluster.now().plus(Duration.ofHours(12));
        while (!cluster.in(State.RUNNING).isEmpty() || cluster.plan().size() > 0) {
            assertThat(cluster.now()).as("%s", cluster.in(State.WAITING)).isBefore(giveUp);
            autoscaler.advance(Duration.ofMinutes(1));
            removeUnneeded(cluster);
        }

        assertThat(cluster.plan().scaling()).isEqualTo(Scaling.NONE);
        SlowPlanner idle = new SlowPlanner(cluster.snapshot().nodesAtFullSize());
        assertThat(cluster.in(State.WAITING))
                .allMatch(
                        job -> idle.earliest(job.waiting.routes().getFirst(), 0).isEmpty());
    }

    private static void removeUnneeded(TestCluster cluster) {
        NodePool pool = cluster.poolNamed(POOL);
        Set<String> needed = new HashSet<>(cluster.plan().scaling().keep());
        cluster.in(State.RUNNING)
                .forEach(job -> needed.addAll(job.running.allocation().nodeNames()));
        needed.retainAll(pool.members());
        if (!needed.equals(pool.members())) {
            cluster.pool(pool.withMembers(needed));
        }
    }

    private static void assertIsSound(Snapshot snapshot) {
        assertThat(snapshot.running()).hasSizeLessThanOrEqualTo(4);
        SlowPlanner slow = new SlowPlanner(snapshot.nodes());
        List<String> real = snapshot.nodes().stream().map(Node::name).toList();
        for (RunningJob job : snapshot.running()) {
            assertThat(job.allocation().nodeNames()).isSubsetOf(real);
            for (NodeShare share : job.allocation().nodes()) {
                Allocation pod = new Allocation(List.of(share));
                assertThat(slow.admits(pod, 0, 1)).as("%s fits", share).isTrue();
                slow.book(pod, 0, 1);
            }
        }
        NodePool pool = snapshot.pools().getFirst();
        assertThat(pool.members().size() + pool.coming().size()).isLessThanOrEqualTo(pool.maxNodes());
    }

    private static TestCluster clusterOf(List<Node> nodes, NodePool pool) {
        TestCluster cluster = TestCluster.cluster();
        nodes.forEach(cluster::node);
        return cluster.pool(pool);
    }
}
