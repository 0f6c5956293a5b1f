package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.AbsentControllers;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import dev.fairlead.e2e.harness.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples of JobSet, LeaderWorkerSet, Kubeflow and KubeRay, with the pods that their controllers would make. */
class WorkloadKindsTest {
    private static final String RAYS_SCHEDULER = "scheduler-plugins-scheduler";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void eachKindIsOneJobWhosePodsStartTogether() {
        AbsentControllers controllers = new AbsentControllers(cluster);

        sideBySide(
                () -> aJobSetsLaterWorkersHaveTheirCardsFromTheStart(controllers),
                () -> aLeaderWaitsForItsWorkers(controllers),
                () -> aPyTorchJobWaitsForItsPodGroup(controllers));
    }

    @Slow
    @Test
    @Values("workloads: {schedulerAliases: [" + RAYS_SCHEDULER + "]}")
    void aRayClusterJoinsUnderAnAliasAndIsSuspendedByACancel() {
        AbsentControllers controllers = new AbsentControllers(cluster);
        JsonNode ray = controllers.example("raycluster");

        controllers.makePodGroup(ray, 3);
        controllers.makeRayNodes(ray, RAYS_SCHEDULER);

        // By name, the workers come before the head.
        Job job = runsAsOneJob("tune", 1, 1, 0);
        cancelSuspends(job, "raycluster/tune", "/spec/suspend");
    }

    @Slow
    @Test
    void aLeaderThatMustBeReadyFirstStartsBeforeItsWorkersExist() {
        AbsentControllers controllers = new AbsentControllers(cluster);
        JsonNode set = controllers.example("leaderworkerset");
        cluster.patch("leaderworkerset/inference", "spec: {startupPolicy: LeaderReady}");
        controllers.indexWorkers();

        controllers.makeLeader(set);
        Workload inference = workload("inference");
        Pod leader = inference.startedPods(1).getFirst();
        List<String> kept = inference.job().allocatedUuids();
        controllers.makeWorkers(set, leader);

        runsAsOneJob("inference", 0, 1, 1);
        assertThat(inference.views(3)).flatExtracting(ContainerView::uuids).containsExactlyInAnyOrderElementsOf(kept);
    }

    @Slow
    @Test
    void cancellingAJobSetSuspendsItAndNotItsJobs() {
        AbsentControllers controllers = new AbsentControllers(cluster);
        controllers.makeJob(controllers.example("jobset"), 0);
        Job job = runsAsOneJob("pretrain", 0);

        job.request("cancel");

        eventually(() -> assertThat(
                        cluster.get("jobset/pretrain").at("/spec/suspend").asBoolean())
                .isTrue());
        assertThat(workload("pretrain-driver-0").isSuspended()).isFalse();
        // As JobSet's controller would.
        cluster.patch("job/pretrain-driver-0", "spec: {suspend: true}");
        job.awaitState("Cancelled");
        throughout(
                Duration.ofSeconds(3),
                () -> assertThat(workload("pretrain").jobs()).containsExactly(job));
    }

    private void aJobSetsLaterWorkersHaveTheirCardsFromTheStart(AbsentControllers controllers) {
        JsonNode jobSet = controllers.example("jobset");
        Workload pretrain = workload("pretrain");

        controllers.makeJob(jobSet, 0);
        pretrain.startedPods(1);
        List<String> kept = pretrain.job().allocatedUuids();
        controllers.makeJob(jobSet, 1);

        runsAsOneJob("pretrain", 0, 1, 1);
        assertThat(pretrain.views(3)).flatExtracting(ContainerView::uuids).containsExactlyInAnyOrderElementsOf(kept);
    }

    private void aLeaderWaitsForItsWorkers(AbsentControllers controllers) {
        JsonNode set = controllers.example("leaderworkerset");
        controllers.makeLeader(set);
        controllers.indexWorkers();

        controllers.makeWorkers(set, waitsAlone("inference"));

        runsAsOneJob("inference", 0, 1, 1);
    }

    private void aPyTorchJobWaitsForItsPodGroup(AbsentControllers controllers) {
        JsonNode training = controllers.example("pytorchjob");
        controllers.makePodGroup(training, 2);
        controllers.makeReplica(training, "Master");
        waitsAlone("finetune");

        controllers.makeReplica(training, "Worker");

        cancelSuspends(runsAsOneJob("finetune", 1, 1), "pytorchjob/finetune", "/spec/runPolicy/suspend");
    }

    private Pod waitsAlone(String name) {
        workload(name).job().awaitReason("PodsMissing");
        List<Pod> pods = workload(name).pods();
        assertThat(pods).extracting(Pod::node).containsExactly("");
        return pods.getFirst();
    }

    /** Takes how many cards each pod must see, in the order of their names. */
    private Job runsAsOneJob(String name, Integer... cards) {
        List<ContainerView> views = workload(name).views(cards.length);
        Job job = workload(name).job().awaitState("Running");

        assertThat(views).extracting(view -> view.cards().size()).containsExactly(cards);
        assertThat(views)
                .flatExtracting(ContainerView::uuids)
                .doesNotHaveDuplicates()
                .isSubsetOf(job.allocatedUuids());
        assertThat(workload(name).jobs()).containsExactly(job);
        assertThat(job.status("lastAttempt")).isEqualTo("1");
        return job;
    }

    /** Deletes the pods once their owner is suspended, as its controller would. */
    private void cancelSuspends(Job job, String owner, String field) {
        job.request("cancel");

        eventually(() -> assertThat(cluster.get(owner).at(field).asBoolean()).isTrue());
        job.pods().forEach(pod -> Api.delete(pod.path()));
        job.awaitState("Cancelled");
    }

    private Workload workload(String name) {
        return new Workload(cluster.namespace(), name);
    }
}
