package dev.fairlead.simulation;

import static dev.fairlead.request.TresText.amounts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeGres;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.Topology;
import dev.fairlead.policy.Accounts;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Partition;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Submission;
import dev.fairlead.policy.Terms;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.Tres;
import dev.fairlead.simulation.History.Ending;
import dev.fairlead.simulation.History.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final List<TraceJob> jobs = new ArrayList<>();
    private final Policy.Builder policy = Policy.builder();

    @Test
    void theFiguresAreThoseWorkedOutOnPaper() {
        policy.weights(Weights.NONE);
        submit(0, 30, "-A a --gres=gpu:8 -t 60");
        submit(10, 60, "-A b -N2 --gres=gpu:8 -t 60");
        submit(20, 20, "-A a --gres=gpu:8 -t 10");
        submit(20, 5, "-A a --gres=gpu:9");

        History history = replay(nodes(2, 8));
        Summary summary = Summary.of(history);

        assertThat(history.runs())
                .extracting(run -> run.job().id(), run -> minute(run.start()), Run::ending)
                .containsExactly(
                        tuple("1", 0L, Ending.COMPLETED),
                        tuple("3", 20L, Ending.TIMED_OUT),
                        tuple("2", 30L, Ending.COMPLETED));
        assertThat(summary.backfilled()).isEqualTo(1);
        assertThat(summary.gpuUtilisation()).isEqualTo((8 * 30 + 8 * 10 + 16 * 60) / (16 * 90.0));
        assertThat(summary.gpuUtilisationWhileWaiting()).isEqualTo((8 * 20 + 8 * 10) / (16 * 20.0));
        assertThat(summary.waitSeconds()).isEqualTo(new Spread(3, 400, 0, 1200, 1200));
        assertThat(summary.slowdown().max()).isEqualTo(80 / 60.0);
        assertThat(summary.estimateErrorSeconds().max())
                .as("promised minute 60, started at 30")
                .isEqualTo(1800);
        assertThat(summary.accounts())
                .extracting(AccountShare::entitlement, AccountShare::used)
                .containsExactly(tuple(0.5, 0.25), tuple(0.5, 0.75));
        assertThat(summary.neverStarted()).extracting(Summary.Leftover::example).containsExactly("4");
        assertThat(new Timeline(START, history.end(), 3)
                        .utilisation(history, Tres.GPU)
                        .getFirst())
                .isCloseTo(2 / 3.0, withinPercentage(1e-6));
    }

    @Test
    void accountsThatAllSaturateTheClusterUseItInProportionToTheirShares() {
        Map<String, Integer> shares = Map.of("a", 1, "b", 2, "c", 5);
        policy.accounts(
                new Accounts().account("a", 1).account("b", 2).account("c", 5).tree());
        var random = new Random(1);
        int days = 6;
        for (int i = 0; i < 2100; i++) {
            submit(
                    i * 3,
                    30 + random.nextInt(120),
                    "-t 2:30:00 -A " + "abc".charAt(i % 3) + " --gres=gpu:" + (1 + random.nextInt(2)));
        }
        Instant end = START.plus(Duration.ofDays(days));

        List<Run> runs = replay(nodes(2, 8)).runs();

        shares.forEach((account, share) -> {
            List<Run> own = runs.stream()
                    .filter(run -> run.payer().account().equals(account))
                    .toList();
            assertThat(own)
                    .as("%s still has jobs waiting at the end", account)
                    .anyMatch(run -> run.start().isAfter(end));
            assertThat(billedUntil(end, own) / billedUntil(end, runs))
                    .as(account)
                    .isCloseTo(share / 8.0, withinPercentage(3));
        });
    }

    @Test
    void gpuMemoryIsNeverOverCommitted() {
        Node node = Node.named("n1")
                .allocatable(64, 256_000)
                .cards(List.of(Card.of("n1", 0, "a40", 46_068).withShares(64, 0)))
                .gres(List.of(new NodeGres("gpumem", null, 46_068L << 20, true)))
                .build();
        IntStream.range(0, 24).forEach(_ -> submit(0, 10, "-t 10 --gres=shard:1,gpumem:2000M"));

        assertThat(replay(List.of(node)).runs())
                .hasSize(24)
                .filteredOn(run -> run.waited().isZero())
                .hasSize(23);
    }

    @Test
    void fractionsOfTwoCardsDoNotSlipPastAQuotaOfOne() {
        limitLab(Limits.builder().grpTres(amounts("gres/gpu=1")));
        submit(0, 10, "-A lab -N2 --gres=mps:60");
        submit(0, 10, "-A lab -N2 --gres=mps:50");

        History history = replay(nodes(2, 1));

        assertThat(history.runs()).extracting(run -> run.job().id()).containsExactly("2");
        assertThat(history.unstarted()).singleElement().satisfies(job -> {
            assertThat(job.reason()).isEqualTo("AssocGrpGRES");
            assertThat(job.sentence()).contains("allows gres/gpu=1 ").endsWith("the job needs 1.2.");
        });
    }

    @Test
    void aBudgetOfGpuHoursIsSpentAsJobsRun() {
        limitLab(Limits.builder().grpTresMins(amounts("gres/gpu=150")));
        IntStream.range(0, 3).forEach(i -> submit(i * 100, 60, "-A lab -t 60 --gres=gpu:1"));

        assertThat(replay(nodes(1, 8)).unstarted())
                .extracting(job -> job.job().id(), History.Unstarted::reason)
                .containsExactly(tuple("3", "AssocGrpGRESMinutes"));
    }

    @Test
    void aPreemptedJobHasItsGraceAndThenRunsAgainFromTheStart() {
        policy.preemption(new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.REQUEUE, Duration.ZERO))
                .partition(
                        Partition.named("low").graceTime(Duration.ofMinutes(2)).build())
                .partition(Partition.named("high").priorityTier(2).build());
        submit(0, 60, "-p low -t 60 --gres=gpu:8");
        submit(10, 20, "-p high -t 20 --gres=gpu:8");

        assertThat(replay(nodes(1, 8)).runs())
                .extracting(run -> run.job().id(), run -> minute(run.start()), run -> minute(run.end()), Run::ending)
                .containsExactly(
                        tuple("1", 0L, 12L, Ending.PREEMPTED),
                        tuple("2", 12L, 32L, Ending.COMPLETED),
                        tuple("1", 32L, 92L, Ending.COMPLETED));
    }

    @Test
    void aJobIsPreemptedTheMomentThatItsExemptTimeIsUp() {
        policy.preemption(new Preemption(Preemption.By.PARTITION_TIER, Preemption.Mode.CANCEL, Duration.ofMinutes(47)))
                .partition(Partition.named("low").build())
                .partition(Partition.named("high").priorityTier(2).build());
        submit(0, 600, "-p low -t 600 --gres=gpu:8");
        submit(10, 20, "-p high -t 20 --gres=gpu:8");

        assertThat(replay(nodes(1, 8)).runs())
                .extracting(run -> minute(run.start()), Run::ending)
                .containsExactly(tuple(0L, Ending.PREEMPTED), tuple(47L, Ending.COMPLETED));
    }

    @Test
    void aPoolGrowsForTheQueueAndItsNodesCountFromTheRequestUntilTheyGo() {
        submit(0, 30, "--gres=gpu:8 -t 30");
        submit(10, 15, "-N3 --gres=gpu:8 -t 15");
        submit(120, 15, "-N2 --gres=gpu:8 -t 15");
        Setting setting = Setting.of(policy.build(), jobs);
        NodePool pool = NodePool.of("spot", nodes(1, 8).getFirst(), 2, Duration.ofMinutes(5));
        var autoscaling = new Autoscaling(List.of(pool), Duration.ofMinutes(10));

        History history = Simulation.replay(
                nodes(1, 8), autoscaling, setting.policy(), setting.jobs(), Duration.ofDays(1), _ -> {});

        assertThat(history.runs()).extracting(run -> minute(run.start())).containsExactly(0L, 30L, 125L);
        assertThat(history.poolNodes())
                .extracting(node -> minute(node.from()), node -> minute(node.until()))
                .containsExactly(tuple(25L, 55L), tuple(25L, 55L), tuple(120L, 150L));
        assertThat(history.peakCapacity().get(Tres.GPU)).isEqualTo(24);
        Summary summary = Summary.of(history);
        assertThat(summary.nodeHours()).isEqualTo((140 + 3 * 30) / 60.0);
        assertThat(summary.gpuUtilisation()).isEqualTo((30 + 3 * 15 + 2 * 15) / (140 + 30 + 30 + 20.0));
    }

    @Test
    void aJobWaitsForItsRackAndTheDomainsThatJobsHadAreCounted() {
        policy.weights(Weights.NONE).topology(new Topology(List.of(new Topology.Level("rack", "rack"))));
        submit(0, 30, "-w n1,n3 --gres=gpu:8 -t 30");
        submit(1, 30, "-N2 --gres=gpu:8 -t 30 --switches=1@60");
        submit(2, 5, "--gres=gpu:8 -t 5");

        History history = replay(nodes(4, 8).stream()
                .map(node -> node.toBuilder()
                        .labels(Map.of("rack", node.name().matches("n[12]") ? "a" : "b"))
                        .build())
                .toList());

        assertThat(history.runs())
                .extracting(run -> run.job().id(), run -> minute(run.start()))
                .containsExactly(tuple("3", 2L), tuple("1", 0L), tuple("2", 30L));
        assertThat(Summary.of(history).domainsSpanned())
                .containsExactly(new DomainsSpanned("rack", new Spread(2, 1.5, 1, 2, 2)));
    }

    @Test
    void jobsWaitForLicencesThoughThereAreNodesForBoth() {
        policy.licenses(Licenses.parse("matlab"));
        submit(0, 30, "-L matlab -t 30");
        submit(0, 30, "-L matlab -t 30");

        History history = replay(nodes(2, 8));

        assertThat(history.runs()).extracting(run -> minute(run.start())).containsExactly(0L, 30L);
    }

    private void limitLab(Limits.Builder limits) {
        policy.accounts(new Accounts()
                .account("lab", "root", Terms.builder().limits(limits.build()).build())
                .tree());
    }

    private void submit(int minute, int minutes, String options) {
        jobs.add(new TraceJob(
                "" + (jobs.size() + 1),
                START.plus(Duration.ofMinutes(minute)),
                Duration.ofMinutes(minutes),
                Submission.of("ann", "default", SbatchOptions.parse(options))));
    }

    private History replay(List<Node> nodes) {
        Setting setting = Setting.of(policy.build(), jobs);
        return Simulation.replay(nodes, setting.policy(), setting.jobs(), Duration.ofMinutes(30), _ -> {});
    }

    private static List<Node> nodes(int count, int gpus) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> Node.named("n" + n)
                        .allocatable(64, 256_000)
                        .cards(IntStream.range(0, gpus)
                                .mapToObj(i -> Card.of("n" + n, i, "h100", 0).withShares(8, 100))
                                .toList())
                        .build())
                .toList();
    }

    private static double billedUntil(Instant end, List<Run> runs) {
        return runs.stream()
                .filter(run -> run.start().isBefore(end))
                .mapToDouble(run -> run.held().get(Tres.BILLING)
                        * Math.min(
                                run.ran().toSeconds(),
                                Duration.between(run.start(), end).toSeconds()))
                .sum();
    }

    private static long minute(Instant time) {
        return Duration.between(START, time).toMinutes();
    }
}
