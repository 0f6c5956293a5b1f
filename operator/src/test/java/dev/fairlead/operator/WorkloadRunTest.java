package dev.fairlead.operator;

import static dev.fairlead.operator.MemoryControllers.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A workload keeps its allocation while its pods come and go, and ends as they do. */
class WorkloadRunTest {
    private final WorkloadCluster workloads = new WorkloadCluster();
    private final TestCluster cluster = workloads.cluster;
    private final MemoryControllers controllers = workloads.controllers;

    @Test
    void aJobIsChargedFromItsBindingToItsEndAndItsPodsAreLeftToIt() {
        workloads.nodes.runTimes.put("train", 10);
        workloads.runJob("train", "parallelism: 2", pod(1, ""));

        assertThat(workloads.after(10).summary("train")).isEqualTo("Completed None");
        assertThat(workloads.status("train").exitCode).isZero();
        assertThat(workloads.after(400).standIns("train")).isEmpty();
        assertThat(cluster.server.chargedCpuSeconds("team")).isEqualTo(2 * 11);
        assertThat(workloads.pods("train"))
                .hasSize(2)
                .allMatch(pod -> pod.getFinalizers().isEmpty());
        assertThat(controllers.isSuspended("train")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"3, Error, Failed NonZeroExitCode", "137, OOMKilled, OutOfMemory OutOfMemory"})
    void aBarePodEndsItsJobAtOnce(int code, String reason, String summary) {
        controllers.createPod("a", pod(1, ""), null);
        workloads.after(3).nodes.exit(workloads.pod("a"), code, reason);
        cluster.operator.settle();

        assertThat(workloads.summary("a")).isEqualTo(summary);
        assertThat(workloads.status("a").exitCode).isEqualTo(code);
    }

    @Test
    void aFailureThatIsMadeGoodIsNotTheOutcome() {
        workloads.runJob("train", "parallelism: 2", pod(2, ""));
        cluster.submit("rival", "gpus: 1");
        workloads.nodes.exit(workloads.pod("train-0"), 0, "Completed");
        workloads.nodes.exit(workloads.pod("train-1"), 1, "Error");

        assertThat(workloads.after(3).allocation("train-2"))
                .extracting(PodAllocation::attempt, PodAllocation::rank, PodAllocation::pods, PodAllocation::cards)
                .containsExactly(1, 1, 1, workloads.allocation("train-1").cards());
        assertThat(cluster.summary("rival")).isEqualTo("Pending Resources");
        assertThat(workloads.pod("train-1").getFinalizers()).isEmpty();

        workloads.nodes.exit(workloads.pod("train-2"), 0, "Completed");
        assertThat(workloads.after(1).summary("train")).isEqualTo("Completed None");
    }

    @Test
    void theWavesOfAJobShareOneAttempt() {
        workloads.nodes.runTimes.put("waves", 3);
        workloads.runJob("waves", "parallelism: 2, completions: 5", pod(1, ""));

        assertThat(workloads.after(40).summary("waves")).isEqualTo("Completed None");
        assertThat(workloads.pods("waves"))
                .map(pod -> PodAllocation.of(pod).orElseThrow().attempt())
                .containsExactly(1, 1, 1, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({"15s, false", "10h, true"})
    void aJobThatHasDoneItsWorkIsNotStoppedWhileMorePodsAreAwaited(String limit, boolean preempted) {
        workloads.nodes.runTimes.put("waves", 2);
        workloads.runJob("waves", "completions: 2", pod(2, "partition: spare, time: " + limit));
        assertThat(workloads.after(9).status("waves").message).startsWith("Its pods have stopped.");

        if (preempted) {
            cluster.submit("high", "nodes: 2, gpusPerNode: 2");
        }

        assertThat(workloads.after(6).summary("waves")).isEqualTo("Completed None");
    }

    @Test
    void theOutcomeOutlivesDeletedPodsAndTheOperator() {
        workloads.runJob("train", "backoffLimit: 0", pod(1, ""));
        workloads.nodes.exit(workloads.pod("train-0"), 7, "Error");
        String end = cluster.objects.instant().toString();
        workloads.after(2);
        cluster.delete(Pod.class, "train-0");
        assertThat(workloads.pods("train")).isEmpty();
        assertThat(workloads.after(5).summary("train")).isEqualTo("Running None");

        cluster.restartOperator();

        assertThat(workloads.after(10).summary("train")).isEqualTo("Failed NonZeroExitCode");
        assertThat(workloads.status("train")).extracting("exitCode", "endTime").containsExactly(7, end);
        assertThat(controllers.isSuspended("train")).isFalse();
    }

    @Test
    void aLeadersSuccessCountsThoughItsControllerThenDeletesEveryPod() {
        workloads.runJob("train", "parallelism: 2", pod(1, ""));
        controllers.stalled.add("train");
        workloads.nodes.exit(workloads.pod("train-0"), 0, "Completed");
        workloads.after(1).pods("train").forEach(pod -> cluster.objects.delete(pod, null));
        cluster.operator.settle();

        assertThat(workloads.after(20).summary("train")).isEqualTo("Completed None");
        assertThat(workloads.pods("train")).isEmpty();
    }

    @Test
    void aStatefulSetsPodMakesWayForItsNamesake() {
        controllers.createStatefulSet("bench", pod(1, ""));
        PodAllocation first = workloads.after(3).allocation("bench-0");
        String uid = workloads.pod("bench-0").getMetadata().getUid();

        cluster.delete(Pod.class, "bench-0");

        assertThat(workloads.after(30).allocation("bench-0")).isEqualTo(first);
        assertThat(workloads.pod("bench-0").getMetadata().getUid()).isNotEqualTo(uid);
        assertThat(workloads.summary("bench-0")).isEqualTo("Running None");
    }

    @Test
    void aReplacementThatCannotBeBoundRequeuesTheJobAwayFromThatNode() {
        workloads.runJob("train", "", pod(1, ""));
        String node = workloads.allocation("train-0").node();
        workloads.nodes.unschedulable = pod -> isOn(pod, node);
        workloads.nodes.exit(workloads.pod("train-0"), 1, "Error");

        assertThat(workloads.after(30).summary("train")).isEqualTo("Running None");
        assertThat(workloads.allocation("train-1").node()).isNotEqualTo(node);
        assertThat(workloads.status("train").restarts).isEqualTo(1);
    }

    @Test
    void aKubeletThatRejectsAPodIsNotGivenItsReplacements() {
        workloads.nodes.rejected = pod -> isOn(pod, "n1");
        controllers.createJob("train", "", pod(1, ""));

        assertThat(workloads.after(15).summary("train")).isEqualTo("Running None");
        assertThat(controllers.failed("train")).isEqualTo(1);
        assertThat(workloads.status("train").nodeList).isEqualTo("n2");
    }

    @Test
    void theWaitAfterEachRejectionIsLongerUntilAKubeletAdmitsThePod() {
        workloads.nodes.rejected = _ -> true;
        controllers.createJob("train", "backoffLimit: 100", pod(1, ""));

        assertThat(workloads.after(40).status("train").refusal.count).isGreaterThan(2);
        assertThat(workloads.status("train").refusal.nodes).containsExactlyInAnyOrder("n1", "n2");

        workloads.nodes.rejected = _ -> false;
        assertThat(workloads.after(120).summary("train")).isEqualTo("Running None");
        assertThat(workloads.status("train").refusal).isNull();
    }

    @Test
    void aRunningPodWhoseStandInIsRemovedByForceIsDeleted() {
        controllers.createPod("a", pod(1, ""), null);
        String standIn = workloads.after(3).standIn("a");
        cluster.objects.update(
                workloads.standIns("a").getFirst(), job -> job.getFinalizers().clear());
        cluster.delete(standIn);

        assertThat(workloads.after(2).pods("a")).isEmpty();
    }

    private static boolean isOn(Pod pod, String node) {
        return PodAllocation.of(pod)
                .filter(allocation -> allocation.node().equals(node))
                .isPresent();
    }
}
