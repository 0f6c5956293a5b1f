package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.fairlead.api.CardAction;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.step.Orders;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Idle cards, and memory past a shard's part. A card has 80 GiB and four shards. */
class CardUseTest {
    private static final long GIB = 1L << 30;
    private static final String CANCELS = "idleGpus: {after: 10s, action: Cancel, grace: 20s}";
    private static final Use IDLE = new Use(0, 1);
    private static final Use BUSY = new Use(50, 1);

    /** The utilisation is null if it cannot be measured. */
    private record Use(Integer utilization, int gib) {}

    private final WorkloadCluster workloads = new WorkloadCluster();
    private final TestCluster cluster = workloads.cluster;
    private final Map<String, Long> measuredSince = new HashMap<>();
    private final Map<String, Long> lastBusy = new HashMap<>();

    @Test
    void byDefaultAnIdleJobIsOnlyToldAndThatOnce() {
        partition("idleGpus: {after: 10s}");
        long id = start("idle", "script: work, nodes: 2, gpusPerNode: 2");
        cluster.submit("waiting", "gpus: 1, partition: watched");
        assertThat(warned("IdleGpus")).isZero();

        run(8, _ -> IDLE);
        assertThat(workloads.warnings("idle")).isEmpty();
        run(8, _ -> IDLE);

        String warning = workloads.warnings("idle").getFirst();
        assertThat(warning).matches("Its GPUs have been idle since \\S+Z\\.");
        assertThat(cluster.status("idle").message).isEqualTo("The job is running. " + warning);
        assertThat(why(Long.toString(id))).isEqualTo(warning);
        assertThat(orders().warnings()).containsExactly(warning);
        assertThat(warned("IdleGpus")).isEqualTo(1);

        String version = cluster.cached("idle").getMetadata().getResourceVersion();
        run(40, _ -> IDLE);
        assertThat(cluster.cached("idle").getMetadata().getResourceVersion()).isEqualTo(version);
        assertThat(workloads.warnings("idle")).hasSize(1);
        assertThat(cluster.summary("waiting")).isEqualTo("Pending Resources");
    }

    @Test
    void anIdleJobIsCancelledAfterItsWarningThoughTheOperatorRestarts() {
        partition(CANCELS);
        start("idle", "gpus: 1");
        run(12, _ -> IDLE);
        assertThat(cluster.status("idle").message).contains("it will be cancelled at");

        cluster.restartOperator();
        run(17, _ -> IDLE);
        assertThat(cluster.summary("idle")).isEqualTo("Running None");
        assertThat(workloads.warnings("idle")).hasSize(1);

        run(12, _ -> IDLE);
        assertThat(cluster.summary("idle")).isEqualTo("Cancelled IdleGpus");
        assertThat(cluster.status("idle").message).startsWith("It was cancelled after this warning: Its GPUs");
        assertThat(cluster.status("idle").attempts.getLast().warnings).isEmpty();
        assertThat(warned("IdleGpus")).isZero();
    }

    @Test
    void oneBusySampleWithdrawsTheWarning() {
        partition(CANCELS);
        start("slow", "gpus: 1");
        run(25, _ -> IDLE);

        run(1, _ -> BUSY);
        assertThat(cluster.status("slow").message).isEqualTo("The job is running.");

        run(25, _ -> IDLE);
        assertThat(cluster.summary("slow")).isEqualTo("Running None");
        assertThat(workloads.warnings("slow")).hasSize(2);
    }

    @Test
    void aJobIsNotIdleWhileOneOfItsNodesIsBusyUnmeasuredOrUnheardOf() {
        partition(CANCELS);
        start("gang", "nodes: 2, gpusPerNode: 1");
        start("cpus", "cpusPerTask: 1");

        run(15, pod -> pod.rank() == 0 ? IDLE : null);
        run(15, pod -> pod.rank() == 0 ? IDLE : new Use(null, 1));
        run(15, pod -> pod.rank() == 0 ? IDLE : BUSY);

        assertThat(workloads.warnings("gang")).isEmpty();
        assertThat(workloads.warnings("cpus")).isEmpty();
        run(12, _ -> IDLE);
        assertThat(workloads.warnings("gang")).hasSize(1);
    }

    @Test
    void theLiveApiNamesEachIdleCardThoughItsJobWorksOnAnother() {
        partition(CANCELS);
        long id = start("gang", "nodes: 2, gpusPerNode: 1");

        run(5, pod -> pod.rank() == 0 ? IDLE : BUSY);
        assertThat(idleCards()).isEmpty();
        run(10, pod -> pod.rank() == 0 ? IDLE : BUSY);

        var first = cluster.status("gang").attempts.getLast().nodes.getFirst();
        assertThat(idleCards())
                .extracting(Occupancy.IdleCard::job, Occupancy.IdleCard::node, Occupancy.IdleCard::index)
                .containsExactly(tuple(
                        Long.toString(id), first.name, first.cards.getFirst().index()));
        run(2, _ -> new Use(null, 1));
        assertThat(idleCards()).isEmpty();
    }

    @Test
    void aWarnedJobWhoseSamplesCeaseIsNotCancelledAndLosesItsWarning() {
        partition(CANCELS);
        start("unknown", "gpus: 1");
        run(15, _ -> IDLE);
        assertThat(warned("IdleGpus")).isEqualTo(1);

        run(65, _ -> null);

        assertThat(cluster.status("unknown").message).isEqualTo("The job is running.");
    }

    @Test
    void aChangeToCancelGivesAJobThatWasOnlyToldItsWholeGrace() {
        partition("idleGpus: {after: 5s, grace: 10s}");
        start("idle", "gpus: 1");
        run(20, _ -> IDLE);

        cluster.change(Partition.class, "watched", partition -> {
            partition.getSpec().idleGpus.action = CardAction.CANCEL;
            partition.getMetadata().setGeneration(2L);
        });

        run(9, _ -> IDLE);
        assertThat(cluster.summary("idle")).isEqualTo("Running None");
        run(10, _ -> IDLE);
        assertThat(cluster.summary("idle")).isEqualTo("Cancelled IdleGpus");
    }

    @Test
    void anIdleJobMakesRoomForAnEqualAndABusyOneDoesNot() {
        partition("idleGpus: {after: 10s, action: Preempt}");
        start("busy", "gpus: 2");
        start("idle", "gpus: 2");
        Function<PodAllocation, Use> use = pod -> pod.job().equals("idle") ? IDLE : BUSY;
        run(15, use);
        assertThat(cluster.status("idle").message).contains("The job is running.", "first to be preempted");

        long id = cluster.submit("waiting", "gpus: 2, partition: watched");
        run(15, use);

        assertThat(List.of("busy", "waiting")).map(cluster::summary).containsOnly("Running None");
        assertThat(cluster.status("busy").restarts).isNull();
        assertThat(cluster.summary("idle")).isEqualTo("Pending Resources");
        assertThat(workloads.warnings("idle").getLast()).startsWith("It made room for job " + id + ". Its GPUs");
    }

    @Test
    void aJobThatAlreadyWaitsGetsTheRoomOfOneThatFallsIdle() {
        partition("idleGpus: {after: 10s, action: Preempt}");
        start("idle", "nodes: 2, gpusPerNode: 2");
        cluster.submit("waiting", "gpus: 1, partition: watched");
        run(15, _ -> BUSY);
        assertThat(cluster.summary("waiting")).isEqualTo("Pending Resources");

        run(30, pod -> pod.job().equals("idle") ? IDLE : BUSY);

        assertThat(cluster.summary("waiting")).isEqualTo("Running None");
        assertThat(cluster.status("idle").restarts).isEqualTo(1);
    }

    @Test
    void theJobThatTakesTooMuchMemoryGoesAndNotItsNeighbours() {
        partition("shardMemory: {action: Cancel, grace: 10s}");
        start("exact", "gres: [shard:2]");
        start("greedy", "gres: [shard:1]");
        start("whole", "gpus: 1");

        run(
                20,
                pod -> new Use(
                        50, Map.of("exact", 40, "greedy", 21, "whole", 80).get(pod.job())));

        assertThat(cluster.summary("greedy")).isEqualTo("Cancelled ShardMemory");
        assertThat(workloads.warnings("greedy"))
                .singleElement(STRING)
                .startsWith("It took 21504 MiB of its GPU's memory, and its shards stand for 20480 MiB. If that lasts");
        assertThat(List.of("exact", "whole"))
                .map(name -> cluster.status(name).message)
                .containsOnly("The job is running.");
    }

    @Test
    void aJobThatGivesMemoryBackIsSparedButOneThatOnlyDipsGetsNoNewGrace() {
        partition("shardMemory: {action: Cancel, grace: 10s}");
        start("mends", "gres: [shard:1]");
        start("dips", "gres: [shard:1]");
        run(3, _ -> new Use(50, 30));
        run(12, _ -> BUSY);
        assertThat(List.of("mends", "dips")).map(cluster::summary).containsOnly("Running None");

        run(1, pod -> pod.job().equals("dips") ? new Use(50, 30) : BUSY);
        run(20, _ -> BUSY);

        assertThat(cluster.summary("dips")).isEqualTo("Cancelled ShardMemory");
        assertThat(workloads.warnings("dips")).hasSize(1);
        assertThat(cluster.status("mends").message).isEqualTo("The job is running.");
    }

    @Test
    void eachTaskOfAnArrayIsJudgedAlone() {
        partition(CANCELS);
        long id = start("array", "gpus: 1, array: 1-3");
        Function<PodAllocation, Use> use = pod -> pod.attempt() == 2 ? BUSY : IDLE;

        run(15, use);
        assertThat(workloads.warnings("array")).singleElement(STRING).startsWith("Task 1: Its GPUs");
        assertThat(why(id + "_3")).contains("will be cancelled");
        assertThat(why(id + "_2")).isEmpty();

        run(25, use);
        assertThat(cluster.status("array").array.tasks).isEqualTo(Map.of("Cancelled", "1,3", "Running", "2"));
    }

    @Test
    void anIdleWorkloadIsSuspendedAndItsOwnerIsToldWhy() {
        partition(CANCELS);
        workloads.runJob("notebook", "", MemoryControllers.pod(1, "partition: watched"));

        run(40, _ -> IDLE);

        assertThat(workloads.controllers.isSuspended("notebook")).isTrue();
        assertThat(workloads.warnings("notebook")).anyMatch(message -> message.contains("GPUs have been idle"));
    }

    private void partition(String settings) {
        cluster.create(Partition.class, "watched", "spec: {image: shell, " + settings + "}");
    }

    private long start(String name, String spec) {
        long id = cluster.submit(name, "partition: watched, " + spec);
        assertThat(cluster.after(8).summary(name)).isEqualTo("Running None");
        return id;
    }

    /** Lets time pass, with a sample of each pod every second, except where its use is null. */
    private void run(int seconds, Function<PodAllocation, Use> uses) {
        for (int second = 0; second < seconds; second++) {
            cluster.after(1);
            for (Pod pod : cluster.objects.all(Pod.class)) {
                PodAllocation.of(pod)
                        .filter(allocation -> MemoryCluster.isLive(pod) && uses.apply(allocation) != null)
                        .ifPresent(
                                allocation -> sample(pod.getMetadata().getUid(), allocation, uses.apply(allocation)));
            }
            cluster.operator.settle();
        }
    }

    private void sample(String pod, PodAllocation given, Use use) {
        long now = cluster.objects.instant().toEpochMilli();
        measuredSince.compute(pod, (_, since) -> use.utilization == null ? null : since == null ? (Long) now : since);
        if (use.utilization != null && use.utilization > 0) {
            lastBusy.put(pod, now);
        }
        List<CardUsage> cards = given.cards().stream()
                .map(card -> new CardUsage(
                        card.index(),
                        card.uuid(),
                        now,
                        measuredSince.get(pod),
                        lastBusy.get(pod),
                        use.utilization,
                        null,
                        0,
                        use.gib * GIB,
                        null,
                        80 * GIB))
                .toList();
        cluster.objects.plugins.report(
                given.node(),
                new PodUsage(
                        pod,
                        given.jobUid(),
                        given.attempt(),
                        given.rank(),
                        0,
                        false,
                        null,
                        null,
                        null,
                        null,
                        null,
                        cards,
                        List.of()));
    }

    private String why(String job) {
        return cluster.ask(JobQuery.ALL.with(JobQuery.Filter.JOB, job).on(LiveApi.WHY), Explanation.class)
                .job()
                .detail()
                .message();
    }

    private Orders orders() {
        return cluster.objects.all(Pod.class).stream()
                .map(pod -> pod.getMetadata().getAnnotations().get("fairlead.dev/orders"))
                .filter(text -> text != null)
                .map(Orders::parse)
                .findFirst()
                .orElseThrow();
    }

    private double warned(String reason) {
        return cluster.gauge("fairlead.jobs.warned", "partition", "watched", "reason", reason);
    }

    private List<Occupancy.IdleCard> idleCards() {
        return cluster.ask(LiveApi.OCCUPANCY, Occupancy.class).idleCards();
    }
}
