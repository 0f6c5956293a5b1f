package dev.fairlead.operator;

import static dev.fairlead.operator.Reported.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the nodes measure, on its way to the live API and into history. */
class MeasuredUsageTest {
    private static final String TWO_NODES = "nodes: 2, gpusPerNode: 1, script: 'srun work'";

    private final WorkloadCluster workloads = new WorkloadCluster();
    private final TestCluster cluster = workloads.cluster;
    private final MemoryDevicePlugins plugins = cluster.objects.plugins;

    @Test
    void aRunningJobHasTheSumOfItsPodsAndSamplingWritesNothing() {
        start("job", TWO_NODES, 100);
        int writes = cluster.objects.changes.size();
        pod("job", 0).cpu(3000).memory(100, 300).card(80, 1000).send("n1");
        pod("job", 1).cpu(4000).memory(150, 500).card(10.5, 2000).send("n2");
        cluster.after(1);

        assertThat(measured("job").used())
                .isEqualTo(new Measurements(7000L, 700L, 250 * MIB, 500 * MIB, "n2", 800 * MIB, 90.5, 3000 * MIB));
        assertThat(measured("job").partial()).isFalse();
        assertThat(cluster.objects.changes).hasSize(writes);
    }

    @Test
    void aQueryThatNamesAJobAsksItsNodeAfresh() {
        long id = start("job", "nodeList: n1", 100);
        Reported pod = pod("job", 0).cpu(400).send("n1");
        cluster.after(1);
        pod.cpu(1000).send("n1");

        assertThat(measured("job").used().cpuMillis()).isEqualTo(400);
        assertThat(rows(JobQuery.ALL.with(JobQuery.Filter.JOB, Long.toString(id)))
                        .getFirst()
                        .measured())
                .hasValueSatisfying(it -> assertThat(it.used().cpuMillis()).isEqualTo(1000));
    }

    @Test
    void stepsAreJoinedAcrossNodesAndEndAsSlurmsDo() {
        start("job", TWO_NODES, 100);
        pod("job", 0)
                .step("batch", null, null, 5, 3)
                .step("10", null, null, 700, 9)
                .step("0", 0, 0, 1000, 40)
                .step("1", 0, 0, 1, 1)
                .step("2", 0, 11, 1, 1)
                .step("2+1", 0, 0, 1, 1)
                .step("../x", 0, 0, 1, 1)
                .send("n1");
        pod("job", 1)
                .outOfMemory()
                .step("0", 0, 0, 2000, 60)
                .step("1", 3, 0, 1, 1)
                .step("3", 0, 9, 1, 1)
                .step("10", 0, 0, 300, 9)
                .send("n2");
        cluster.after(1);

        assertThat(measured("job").steps())
                .extracting(StepRow::id, StepRow::state, StepRow::exitCode, StepRow::signal, StepRow::nodeList)
                .containsExactly(
                        tuple("batch", SlurmState.RUNNING, null, null, "n1"),
                        tuple("0", SlurmState.COMPLETED, 0, null, "n[1-2]"),
                        tuple("1", SlurmState.FAILED, 3, null, "n[1-2]"),
                        tuple("2", SlurmState.CANCELLED, 0, 11, "n1"),
                        tuple("2+1", SlurmState.COMPLETED, 0, null, "n1"),
                        tuple("3", SlurmState.OUT_OF_MEMORY, 0, 9, "n2"),
                        tuple("10", SlurmState.RUNNING, null, null, "n[1-2]"));
        assertThat(measured("job").steps().get(1).used())
                .extracting(Measurements::cpuMillis, Measurements::maxRssBytes, Measurements::maxRssNode)
                .containsExactly(3000L, 60 * MIB, "n2");
        assertThat(measured("job").steps().get(1))
                .extracting(
                        StepRow::tasks,
                        StepRow::cpus,
                        StepRow::gpus,
                        step -> step.used().systemCpuMillis())
                .containsExactly(2, 8, 2, 300L);
        assertThat(measured("job").highestStepExitCode()).isEqualTo(3);
        assertThat(rows(JobQuery.ALL).getFirst().measured().orElseThrow().steps())
                .isEmpty();

        cluster.request("job", "cancel");
        cluster.after(15);

        assertThat(measured("job").steps().getLast())
                .extracting(StepRow::state, StepRow::exitCode, StepRow::end)
                .containsExactly(SlurmState.CANCELLED, null, row("job").end());
    }

    @Test
    void historyWaitsForTheFinalFiguresAndKeepsThemWhenTheJobAndTheOperatorAreGone() {
        start("job", "nodeList: n1", 10);
        Reported pod = pod("job", 0).cpu(1000).memory(5, 5).send("n1");
        awaitEnd("job");
        assertThat(cluster.objects.history).isEmpty();

        pod.cpu(1500).ended().send("n1");
        cluster.after(1);
        plugins.remove("n1");
        cluster.restartOperator();

        assertThat(measured("job").used().cpuMillis()).isEqualTo(1500);
        cluster.delete("job");
        assertThat(cluster.after(70).objects.all(BatchJob.class)).isEmpty();
        assertThat(measured("job"))
                .extracting(
                        MeasuredUsage::partial,
                        it -> it.used().cpuMillis(),
                        it -> it.used().rssBytes())
                .containsExactly(false, 1500L, null);
    }

    @Test
    void aSilentNodeHoldsUpNeitherCardsNorOtherRecordsAndItsOwnForFiveSeconds() {
        start("job", "nodeList: n1, gpus: 2", 10);
        cluster.submit("next", "nodeList: n1, gpus: 2");
        pod("job", 0).cpu(1000).send("n1");
        cluster.after(1);
        plugins.silent.add("n1");
        awaitEnd("job");
        cluster.submit("other", "nodeList: n2", 0);

        assertThat(cluster.status("next").attempts).hasSize(1);
        assertThat(cluster.after(4).objects.history).containsOnlyKeys("other/1");
        assertThat(cluster.after(1).objects.history).containsOnlyKeys("other/1", "job/1");
        assertThat(measured("job"))
                .extracting(MeasuredUsage::partial, it -> it.used().cpuMillis())
                .containsExactly(true, 1000L);
    }

    @Test
    void whatWasNotMeasuredIsNullAndAMetricCountsTheNodesThatDoNotTell() {
        start("job", TWO_NODES, 100);
        assertThat(row("job").measured()).isEmpty();
        assertThat(cluster.gauge("fairlead.nodes.unmeasured")).isEqualTo(2);

        pod("job", 0).cpu(3000).card(80, 1).step("0", 0, 0, 1000, 40).send("n1");
        cluster.after(1);

        assertThat(cluster.gauge("fairlead.nodes.unmeasured")).isEqualTo(1);
        assertThat(measured("job").partial()).isTrue();
        assertThat(measured("job").used()).isEqualTo(Measurements.NONE);
        assertThat(measured("job").steps()).extracting(StepRow::used).containsExactly(Measurements.NONE);

        pod("job", 1).cpu(1).unmeasuredCard().send("n2");
        cluster.after(1);

        assertThat(measured("job").used()).isEqualTo(new Measurements(3001L, 300L, null, null, null, null, null, null));
    }

    @Test
    void aRestartOfThePluginLosesNoPeakAndCountsNoSecondTwice() {
        start("job", "nodeList: n1, gpus: 1", 1000);
        pod("job", 0).cpu(3000).memory(10, 900).card(90, 500).send("n1");
        cluster.after(100);
        pod("job", 0).cpu(5000).memory(10, 20).card(30, 7).send("n1");
        cluster.after(1);

        assertThat(measured("job").used())
                .isEqualTo(new Measurements(5000L, 500L, 10 * MIB, 900 * MIB, "n1", 900 * MIB, 60.0, 500 * MIB));
        assertThat(measured("job").partial()).isFalse();

        cluster.restartOperator();

        assertThat(measured("job").partial())
                .as("without what the first run saw")
                .isTrue();
    }

    @Test
    void aWorkloadsReplacedPodAddsItsTimeButNotItsPeak() {
        workloads.runJob("train", "parallelism: 1", MemoryControllers.pod(1, ""));
        String job = workloads.standIn("train");
        String node = workloads.allocation("train-0").node();
        pod(job, 0).cpu(3000).memory(10, 200).ended().send(node);
        pod(job, 0).named("second").cpu(4000).memory(10, 100).send(node);
        cluster.after(1);

        assertThat(measured(job).used())
                .isEqualTo(new Measurements(7000L, 700L, 10 * MIB, 200 * MIB, node, 200 * MIB, null, null));
    }

    @Test
    void replacedPodsThatTheirNodeHasForgottenTakeOneSampleAndStillCountOnce() {
        workloads.runJob("train", "parallelism: 1", MemoryControllers.pod(1, ""));
        String job = workloads.standIn("train");
        String node = workloads.allocation("train-0").node();
        for (int round = 0; round < 3; round++) {
            plugins.remove(node);
            pod(job, 0).named("live").cpu(4000).memory(10, 100).unmeasuredCard().send(node);
            for (int each = 1; each <= 10; each++) {
                Reported replaced = pod(job, 0).named("replaced-" + round + "-" + each);
                replaced.cpu(1000)
                        .memory(10, 300 - round)
                        .card(10 * round, 50 - round)
                        .ended()
                        .send(node);
            }
            cluster.after(130);
        }

        assertThat(cluster.operator.wiring.collector.latest(
                        cluster.cached(job).getMetadata().getUid(), 1))
                .as("the live pod, the ten that the node still tells of, and one for the twenty before them")
                .hasSize(12);
        assertThat(measured(job).used())
                .isEqualTo(new Measurements(34_000L, 3400L, 10 * MIB, 300 * MIB, node, 300 * MIB, 10.0, 50 * MIB));
    }

    @Test
    void aJobCannotMakeTheOperatorHoldStepsWithoutEnd() {
        start("job", TWO_NODES, 100);
        Reported pod = pod("job", 0);
        IntStream.range(0, 10_100).forEach(step -> pod.step(Integer.toString(step), 0, 0, 1, 1));
        pod.send("n1");

        cluster.operator.wiring.collector.poll(cluster.objects.instant());

        assertThat(measured("job").steps()).hasSize(10_000);
    }

    @Test
    void norCanManyJobsAndWhatOneHeldIsFreeOnceItIsRecorded() {
        IntStream.range(0, 12).forEach(job -> start("job" + job, "nodeList: n" + (1 + job % 2), 1000));
        for (int job = 0; job < 12; job++) {
            Reported pod = pod("job" + job, 0);
            IntStream.range(0, 20_000).forEach(step -> pod.step(Integer.toString(step), 0, 0, 1, 1));
            pod.ended().send("n" + (1 + job % 2));
            cluster.operator.wiring.collector.poll(cluster.objects.instant());
        }
        assertThat(stepsHeld("job9")).isEqualTo(20_000);
        assertThat(stepsHeld("job11")).isEqualTo(50);

        cluster.request("job0", "cancel");
        awaitEnd("job0");
        cluster.after(2);

        assertThat(stepsHeld("job10") + stepsHeld("job11")).isEqualTo(550 + 50 + 19_950);
    }

    private int stepsHeld(String job) {
        String uid = cluster.cached(job).getMetadata().getUid();
        return cluster.operator
                .wiring
                .collector
                .latest(uid, 1)
                .getFirst()
                .usage()
                .steps()
                .size();
    }

    private long start(String name, String spec, int seconds) {
        long id = cluster.submit(name, spec, seconds);
        while (cluster.status(name).startTime == null) {
            cluster.after(1);
        }
        return id;
    }

    private void awaitEnd(String name) {
        while (cluster.status(name).endTime == null) {
            cluster.after(1);
        }
    }

    private Reported pod(String job, int rank) {
        return new Reported(cluster, job, rank);
    }

    private MeasuredUsage measured(String job) {
        return row(job).measured().orElseThrow();
    }

    private JobRow row(String job) {
        return rows(JobQuery.ALL.with(JobQuery.Flag.STEPS)).stream()
                .filter(row -> row.object().equals(job))
                .findFirst()
                .orElseThrow();
    }

    private List<JobRow> rows(JobQuery query) {
        return cluster.ask(query.on(LiveApi.HISTORY), JobList.class).jobs();
    }
}
