package dev.fairlead.schedule;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Account;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.Terms;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

class IncrementalPassPropertiesTest {
    private static final int EVENTS = 12;

    /** Neither age nor fair share counts, so that the twin's full pass ranks the jobs as the last one did. */
    private static final Weights TIMELESS =
            new Weights(0, 0, 0, 50, 100, 100, Tres.NONE, Duration.ofDays(7), false, true);

    @Provide
    Arbitrary<List<Node>> nodes() {
        return Workloads.nodes();
    }

    @Provide
    Arbitrary<List<String>> jobs() {
        return Arbitraries.oneOf(
                Workloads.jobs().list().ofMinSize(40).ofMaxSize(70),
                Workloads.jobsOfAllKinds().list().ofMinSize(40).ofMaxSize(70));
    }

    @Property(seed = "20300101", tries = 140, shrinking = ShrinkingMode.OFF)
    void anIncrementalPassStartsAndPreemptsWhatAFullOneWouldAndGivesTheSameReasons(
            @ForAll("nodes") List<Node> nodes, @ForAll("jobs") List<String> jobs, @ForAll long seed) {
        Random random = new Random(seed + jobs.hashCode());
        TestCluster cluster = TestCluster.cluster();
        nodes.forEach(cluster::node);
        cluster.policy(policy -> choosePolicy(policy, random));
        Instant opens = cluster.now().plus(Duration.ofMinutes(random.nextInt(30)));
        cluster.reserve(new Reservation(
                "course", opens, opens.plusSeconds(1800), Set.of("n1"), Set.of("alice"), Set.of(), false));
        TwinSchedulers twins = new TwinSchedulers(random);
        cluster.decidingBy(twins).restartScheduler();

        for (String options : jobs) {
            cluster.starts(Duration.ofSeconds(5), Duration.ofSeconds(oneOf(random, 0, 3, random.nextInt(600))));
            TestJob job = cluster.enqueue(oneOf(random, "alice", "bob"), JobText.parse(vary(options, random)));
            job.runTime = Duration.ofSeconds(1 + random.nextInt(3600));
            if (job.state == State.WAITING && random.nextInt(5) == 0) {
                job.waiting = job.waiting.withMayPreempt(false);
            }
        }
        cluster.settle();
        for (int event = 0; event < EVENTS; event++) {
            happen(cluster, nodes.get(random.nextInt(nodes.size())), jobs.get(event), random);
        }

        cover("stopped early", twins.stoppedEarly > 0, 70);
        cover("started a job behind the head and then stopped", twins.startedBehindTheHead > 0, 25);
        cover("preempted", !cluster.victims().isEmpty(), 15);
    }

    private static void choosePolicy(Policy.Builder policy, Random random) {
        Limits limits = oneOf(
                random,
                Limits.NONE,
                Limits.NONE,
                Limits.builder().maxJobs(3).build(),
                Limits.builder().maxSubmitJobs(25).build(),
                Limits.builder()
                        .grpTres(Tres.of(Map.of("gres/gpu", 6.0, "gres/gpu:a100", 3.5)))
                        .build());
        Terms terms = Terms.builder()
                .limits(limits)
                .qos(List.of("normal", "urgent"))
                .defaultQos("normal")
                .build();
        Backfill.Mode mode = random.nextBoolean() ? Backfill.Mode.FINE_GRAINED : oneOf(random, Backfill.Mode.values());
        policy.partition(Partition.named("high").priorityTier(2).build())
                .partition(Partition.named("side").priorityFactor(1).build())
                .qos(Qos.named("urgent").priority(1).preempts(Set.of("normal")).build())
                .accounts(List.of(new Account("lab", Account.ROOT, terms, true, List.of())))
                .weights(TIMELESS)
                .backfill(new Backfill(mode, Duration.ofDays(1)))
                .preemption(
                        new Preemption(oneOf(random, Preemption.By.values()), Preemption.Mode.REQUEUE, Duration.ZERO));
    }

    private static String vary(String options, Random random) {
        return options
                + oneOf(random, "", "", " -p high", " -p high,main", " -p side,main")
                + oneOf(random, "", "", "", " --qos=urgent")
                + oneOf(random, "", "", "", " --time-min=4", " -t 0", " --reservation=course", " --nice=80");
    }

    private static void happen(TestCluster cluster, Node node, String options, Random random) {
        switch (random.nextInt(17)) {
            case 0, 1, 2 -> cluster.submit(vary(options, random));
            case 3 -> cluster.submit("-c 1 --mem=1G -t 2 --nice=" + random.nextInt(200));
            case 4 -> cluster.submitArray(2 + random.nextInt(8), vary(options, random));
            case 5, 6, 7 -> anyIn(State.RUNNING, cluster, random).ifPresent(cluster::end);
            case 8 -> anyIn(State.WAITING, cluster, random).ifPresent(cluster::end);
            case 9 -> anyIn(State.WAITING, cluster, random).ifPresent(job -> cluster.renice(job, random.nextInt(200)));
            case 16 ->
                anyIn(State.WAITING, cluster, random)
                        .ifPresent(job -> cluster.letPreempt(job, !job.waiting.mayPreempt()));
            case 10 -> cluster.change(node.name(), each -> each.foreign(oneOf(random, Resources.NONE, node.foreign())));
            case 11 -> {
                switch (random.nextInt(3)) {
                    case 0 -> cluster.change(node.name(), each -> each.outage(Outage.drained("by chance")));
                    case 1 -> cluster.policy(policy -> choosePolicy(policy, random));
                    default -> cluster.withoutDeepPlans();
                }
            }
            default -> cluster.advance(Duration.ofSeconds(random.nextInt(400)));
        }
    }

    private static Optional<TestJob> anyIn(State state, TestCluster cluster, Random random) {
        List<TestJob> jobs = cluster.in(state);
        return jobs.isEmpty() ? Optional.empty() : Optional.of(jobs.get(random.nextInt(jobs.size())));
    }

    @SafeVarargs
    private static <T> T oneOf(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static void cover(String label, boolean happened, int percent) {
        Statistics.label(label)
                .collect(happened)
                .coverage(coverage -> coverage.check(true).percentage(share -> share > percent));
    }
}
