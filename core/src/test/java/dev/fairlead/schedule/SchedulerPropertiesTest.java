package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Terms;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class SchedulerPropertiesTest {
    private static final String SEED = "20300101";
    private static final int TRIES = 210;

    @Provide
    Arbitrary<List<Node>> nodes() {
        return Workloads.nodes();
    }

    @Provide
    Arbitrary<List<String>> jobs() {
        return Arbitraries.oneOf(
                Workloads.jobs().list().ofMinSize(5).ofMaxSize(40),
                Workloads.jobsOfAllKinds().list().ofMinSize(5).ofMaxSize(40));
    }

    /** Since the slow planner has not yet heard of the jobs behind, none of them can have delayed a job. */
    @Property(seed = SEED, tries = TRIES)
    void everyJobIsPlannedAtTheEarliestTimeThatTheJobsAheadLeaveIt(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("jobs") List<String> earlier,
            @ForAll("jobs") List<String> jobs) {
        Snapshot snapshot = clusterOf(nodes).busyWith(earlier, jobs).snapshot();
        SlowPlanner slow = new SlowPlanner(nodes).bookRunning(snapshot);

        for (PlannedJob planned : PlannedJob.allIn(snapshot)) {
            planned.assertStartsAt(slow.earliest(planned.route(), snapshot.now().getEpochSecond()));
            if (planned.slot() != null) {
                planned.assertFitsAndBookIn(slow);
                assertIsAllThatWasAskedFor(planned.allocation(), planned.route(), nodes);
            }
        }
    }

    @Property(seed = SEED, tries = TRIES)
    void whileJobsRunToTheirLimitsEachStartsExactlyWhenItWasFirstToldItWould(
            @ForAll("nodes") List<Node> nodes,
            @ForAll("jobs") List<String> jobs,
            @ForAll boolean plansDeeply,
            @ForAll boolean incrementally) {
        TestCluster cluster = plansDeeply ? clusterOf(nodes) : clusterOf(nodes).withoutDeepPlans();
        FirstForecasts forecasts = new FirstForecasts(cluster);
        for (String options : jobs) {
            Duration toStart = Duration.ofSeconds(options.length() % 3 * 20L);
            TestJob job = cluster.grace(Duration.ofSeconds(options.length() % 2 * 30L))
                    .starts(toStart, toStart)
                    .submit(options);
            forecasts.note(job);
        }
        forecasts.assertAllComeTrue(incrementally);
        Statistics.collect(cluster.history().stream()
                .anyMatch(each -> each instanceof Decision.Start start && start.backfilled()));
        Statistics.coverage(backfill -> backfill.check(true).percentage(share -> share > 50));
    }

    /** One that gives way frees room early, and after an early end only the first in the queue is sure of its time. */
    @Property(seed = SEED, tries = TRIES)
    void howeverSlowlyTheJobsBehindItStartTheFirstInTheQueueStartsOnTime(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs, @ForAll long seed) {
        Random random = new Random(seed + jobs.hashCode());
        TestCluster cluster = clusterOf(nodes);
        Duration allowance = Duration.ofSeconds(10);
        TestJob first = null;
        Instant promised = null;
        for (String options : jobs) {
            Duration delay = first == null ? allowance : Duration.ofSeconds(1 + random.nextInt(3600));
            TestJob job =
                    cluster.starts(allowance, delay).submit(options + (random.nextInt(3) == 0 ? " --time-min=2" : ""));
            if (first == null && job.state == State.WAITING && job.wait.forecast() != null) {
                first = job;
                promised = job.wait.forecast().start();
            }
        }

        if (first != null) {
            cluster.decidingBy(Scheduler::decideChanges).advance(Duration.between(cluster.now(), promised));
            assertThat(first.startedAt).as("the start of %s", first).isNotNull();
        }
        Statistics.collect(cluster.jobs().stream().anyMatch(job -> job.timesGivenWay > 0));
        Statistics.coverage(gaveWay -> gaveWay.check(true).percentage(share -> share > 20));
    }

    @Property(seed = SEED, tries = TRIES)
    void aJobIsCalledImpossibleExactlyIfItFitsNoIdleCluster(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs) {
        TestCluster cluster = clusterOf(nodes);
        SlowPlanner idle = new SlowPlanner(nodes.stream()
                .map(node -> node.toBuilder().foreign(Resources.NONE).build())
                .toList());
        for (String options : jobs) {
            TestJob job = cluster.withoutDeepPlans().submit(options);
            boolean impossible = job.state == State.WAITING
                    && Set.of(Reason.BAD_CONSTRAINTS, Reason.PARTITION_CONFIG).contains(job.wait.reason());

            assertThat(impossible)
                    .as("%s: %s", options, job)
                    .isEqualTo(idle.earliest(job.waiting.routes().getFirst(), 0).isEmpty());
        }
    }

    @Property(seed = SEED, tries = TRIES)
    void whateverHappensNothingIsOverAllocatedNoCardMixesModesAndNoLimitIsPassed(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs, @ForAll long seed) {
        TestCluster cluster = clusterOf(nodes).inspectedBy(SchedulerPropertiesTest::assertIsSound);

        liveThrough(cluster, nodes, jobs, new Random(seed));

        Statistics.collect(!cluster.victims().isEmpty());
        Statistics.coverage(preemption -> preemption.check(true).percentage(share -> share > 20));
    }

    @Property(seed = SEED, tries = TRIES / 3)
    void theSameInputGivesTheSameDecisionsInWhateverOrderItIsListed(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs, @ForAll long seed) {
        TestCluster one = clusterOf(nodes);
        TestCluster other = clusterOf(nodes.reversed());
        liveThrough(one, nodes, jobs, new Random(seed));
        liveThrough(other, nodes, jobs, new Random(seed));
        assertThat(one.history()).isEqualTo(other.history());

        jobs.forEach(job -> one.enqueue("alice", JobText.parse(job)));
        Snapshot plain = one.snapshot();
        Snapshot shuffled = new Snapshot(
                plain.now(),
                plain.policy(),
                plain.usage(),
                plain.fairShare(),
                shuffled(plain.nodes(), seed),
                plain.reservations(),
                shuffled(plain.running(), seed),
                shuffled(plain.waiting(), seed));
        assertThat(new Scheduler().decide(shuffled, Plan.NONE)).isEqualTo(new Scheduler().decide(plain, Plan.NONE));
    }

    /** Limits, two tiers that preempt, a reservation, slow starts, early ends, drains, restarts and plans that go stale. */
    private static void liveThrough(TestCluster cluster, List<Node> nodes, List<String> jobs, Random random) {
        Limits limits = Limits.builder()
                .grpTres(Tres.of(Map.of("gres/gpu", 9.0, "gres/gpu:a100", 5.5)))
                .grpJobs(12)
                .build();
        cluster.policy(policy -> policy.partition(Partition.named("high")
                        .priorityTier(2)
                        .placement(Partition.Placement.SPREAD)
                        .build())
                .accounts(List.of(new Account(
                        "lab", Account.ROOT, Terms.builder().limits(limits).build(), true, List.of())))
                .preemption(new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO)));
        Instant opens = cluster.now().plus(Duration.ofMinutes(40));
        cluster.reserve(
                new Reservation("upkeep", opens, opens.plusSeconds(600), Set.of("n0"), Set.of(), Set.of(), true));
        for (String options : jobs) {
            String more = List.of("", "", " -p high", " -p high,main", " --time-min=4", " -t 0")
                    .get(random.nextInt(6));
            TestJob job = cluster.grace(Duration.ofSeconds(random.nextInt(40)))
                    .starts(Duration.ofSeconds(5), Duration.ofSeconds(random.nextBoolean() ? 3 : random.nextInt(600)))
                    .submit(options + more);
            job.runTime = Duration.ofSeconds(1 + random.nextInt(3600));
            String node = nodes.get(random.nextInt(nodes.size())).name();
            switch (random.nextInt(30)) {
                case 0 -> cluster.change(node, each -> each.outage(Outage.drained("by chance")));
                case 1, 2, 3 -> cluster.change(node, each -> each.outage(null));
                case 4 -> cluster.restartScheduler();
                case 5 -> cluster.withoutDeepPlans();
                default -> cluster.advance(Duration.ofSeconds(random.nextInt(200)));
            }
        }
        cluster.advance(Duration.ofMinutes(20));
    }

    private static void assertIsSound(Snapshot snapshot) {
        for (Node node : snapshot.nodes()) {
            List<NodeShare> others = new ArrayList<>();
            snapshot.running().stream()
                    .flatMap(job -> job.allocation().nodes().stream())
                    .filter(share -> share.node().equals(node.name()))
                    .forEach(share -> {
                        assertThat(SlowPlanner.fitsBeside(node, share, others))
                                .as("%s beside %s", share, others)
                                .isTrue();
                        others.add(share);
                    });
        }
        Tres held = snapshot.running().stream()
                .map(job -> job.allocation().footprint().total())
                .reduce(Tres.NONE, Tres::plus);
        assertThat(held.get("gres/gpu")).isLessThan(9.001);
        assertThat(held.get("gres/gpu:a100")).isLessThan(5.501);
        assertThat(snapshot.running()).hasSizeLessThanOrEqualTo(12);
        for (Reservation reservation : snapshot.reservations()) {
            if (!snapshot.now().isBefore(reservation.start()) && !reservation.endedBy(snapshot.now())) {
                assertThat(snapshot.running())
                        .flatMap(job -> job.allocation().nodeNames())
                        .doesNotContain("n0");
            }
        }
    }

    private static void assertIsAllThatWasAskedFor(Allocation allocation, Route route, List<Node> nodes) {
        if (route.podSets().isEmpty()) {
            assertIsOneToANode(allocation.nodes(), route.demand());
        }
        int rank = 0;
        for (PodSetDemand set : route.podSets()) {
            int count = allocation.ranksOf(set.podSet().name()).size();
            List<NodeShare> shares = allocation.nodes().subList(rank, rank + count);
            rank += count;
            assertThat(shares)
                    .extracting(NodeShare::podSet)
                    .containsOnly(set.podSet().name());
            if (set.podSet() instanceof PodSet.Pods pods) {
                assertThat(shares).hasSize(pods.count()).allSatisfy(share -> {
                    assertThat(share.cpuMillis()).isEqualTo(pods.requests().cpuMillis());
                    assertThat(share.memoryMiB()).isEqualTo(pods.requests().memoryMiB());
                    assertThat(nodes)
                            .filteredOn(node -> set.filter().objectionTo(node).isEmpty())
                            .anyMatch(node -> node.name().equals(share.node()));
                });
                if (pods.onePerNode()) {
                    assertThat(shares).extracting(NodeShare::node).doesNotHaveDuplicates();
                }
            } else {
                assertIsOneToANode(shares, set.demand());
                assertThat(allocation.nodes()).extracting(NodeShare::node).doesNotHaveDuplicates();
            }
        }
        Tres given = allocation.footprint().total();
        route.least()
                .total()
                .asMap()
                .forEach((name, least) -> assertThat(given.get(name)).as(name).isGreaterThan(least - 1e-9));
    }

    private static void assertIsOneToANode(List<NodeShare> shares, Demand demand) {
        assertThat(shares)
                .extracting(NodeShare::node)
                .doesNotHaveDuplicates()
                .hasSizeBetween(demand.minNodes(), demand.maxNodes());
    }

    private static TestCluster clusterOf(List<Node> nodes) {
        TestCluster cluster = TestCluster.cluster();
        nodes.forEach(cluster::node);
        return cluster;
    }

    private static <T> List<T> shuffled(List<T> list, long seed) {
        List<T> copy = new ArrayList<>(list);
        Collections.shuffle(copy, new Random(seed));
        return copy;
    }
}
