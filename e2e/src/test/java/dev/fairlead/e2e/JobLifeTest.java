package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a job is told, how it ends, and what its owner can do about it. */
class JobLifeTest {

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void everyRankKnowsItsPlaceAndOneThatFailsEndsThemAll() {
        Job gang = cluster.submit(
                "gang", "nodes: 2, tasksPerNode: 2, gpusPerNode: 2, jobName: 'a $(HOME) b', env: {SLURM_NNODES: '9'}");
        List<Pod> pods = gang.startedPods();
        ContainerView second = ContainerView.of(pods.getLast());

        assertThat(second.environment())
                .containsAllEntriesOf(Map.of(
                        "SLURM_JOB_ID", gang.status("id"),
                        "SLURM_JOB_NAME", "a $(HOME) b",
                        "SLURM_NNODES", "2",
                        "SLURM_NODELIST", "node[1-2]",
                        "SLURM_NODEID", "1",
                        "SLURM_NTASKS", "4",
                        "SLURM_TASKS_PER_NODE", "2(x2)",
                        "MASTER_ADDR", pods.getFirst().node(),
                        "PET_NODE_RANK", "1",
                        "PET_NPROC_PER_NODE", "2"));
        pods.getLast()
                .exec("dd", "if=/dev/zero", "of=/dev/shm/big", "bs=1M", "count=80")
                .orFail();

        pods.getLast().exec("sh", "-c", "echo 3 >/tmp/exit");

        assertThat(gang.awaitState("Failed").status("exitCode")).isEqualTo("3");
        assertThat(gang.pods()).hasSize(2).allMatch(Pod::hasEnded);
        assertThat(gang.log()).contains("SLURM_NODEID=0");
    }

    @Test
    void aJobThatCannotGoOnSaysHowItEnded() {
        Job hungry =
                cluster.submit("hungry", "memory: 32Mi, command: [dd, if=/dev/zero, of=/dev/null, bs=200M, count=1]");
        Job typo = cluster.submit("typo", "command: [pyhton]");
        Job late = cluster.submit("late", "timeLimit: 2h, deadline: now+1h");
        Job windows = cluster.submit("windows", "script: \"\\uFEFF#!/bin/sh\\r\\necho 'grüß'\\r\\nexit 0\\r\\n\"");

        hungry.awaitState("OutOfMemory");
        assertThat(typo.awaitState("Failed").status("message")).contains("pyhton");
        assertThat(late.awaitState("Deadline").pods()).isEmpty();
        assertThat(windows.awaitState("Completed").log()).isEqualTo("grüß\n");
    }

    @Slow
    @Test
    void oneTaskOfAHugeArrayCanBeCancelledOrRequeuedAlone() {
        Job array = cluster.submit("huge", "array: '1-100000%2'");
        awaitTasks(array, "Running", "1-2");
        assertThat(array.status("reason")).isEqualTo("JobArrayTaskLimit");

        awaitTasks(array.request("cancel 1,4-100000"), "Running", "2-3");
        array.request("requeue 2");
        eventually(() -> assertThat(array.pods()).hasSize(4));

        assertThat(array.status().at("/array/tasks/Cancelled").asText()).isEqualTo("1,4-100000");
        assertThat(array.status().at("/array/restarts/1").asText()).isEqualTo("2");
        assertThat(array.status().toString()).hasSizeLessThan(4000);
        array.request("cancel").awaitState("Cancelled");
        assertThat(cluster.kubectl()
                        .given(Job.manifest("more", "array: 0-100001").toString())
                        .refused("apply", "-f", "-"))
                .contains("spec.array", "from 0 to 100000");
    }

    @Slow
    @Test
    void dependenciesThatCannotBeMetSaySo() {
        Job first = cluster.submit("first", "jobName: nightly, dependency: singleton")
                .awaitState("Running");
        Job second = cluster.submit("second", "jobName: nightly, dependency: singleton, script: 'true'");
        Job byNumber = cluster.submit("by-number", "dependency: 'afterok:" + first.status("id") + "'");
        Job hen = cluster.submit("hen", "dependency: afterany:egg");
        assertThat(hen.awaitReason("Dependency").status("message")).contains("there is no job egg yet");
        cluster.submit("egg", "dependency: after:hen");

        assertThat(hen.awaitReason("DependencyNeverSatisfied").status("message"))
                .contains("hen -> egg -> hen");
        second.awaitReason("Dependency");

        first.delete();

        second.awaitState("Completed");
        assertThat(byNumber.awaitReason("DependencyNeverSatisfied").status("message"))
                .contains("did not succeed");
    }

    @Test
    void aWaitingJobCanBeMovedAndOnlyAnAdministratorExtendsARunningOne() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        Job job = cluster.submit("job", "partition: misspelt, timeLimit: 1h, user: alice");
        job.await(
                "wait for its partition",
                status -> status.path("message").asText().contains("misspelt"));

        assertThat(alice.refused(patch("{\"tasks\": 2}"))).contains("spec.tasks", "under a new name");
        alice.run(patch("{\"partition\": \"default\", \"timeLimit\": \"6s\"}"));
        job.awaitState("Running");
        cluster.kubectl().run(patch("{\"timeLimit\": \"2h\"}"));

        assertThat(alice.refused(patch("{\"timeLimit\": \"3h\"}"))).contains("extend");
        assertThat(cluster.kubectl().refused(patch("{\"partition\": \"other\"}")))
                .contains("only while the job waits");
        throughout(Duration.ofSeconds(6), () -> assertThat(job.status("state")).isEqualTo("Running"));
        assertThat(job.status("timeLimit")).isEqualTo("02:00:00");
    }

    @Test
    void aNamesakeIsANewJobAndATypoInATemplateIsRefused() {
        String manifest = Job.manifest("job", "hold: true").toString();
        cluster.apply(manifest);

        for (int i = 0; i < 10; i++) {
            cluster.kubectl().given(manifest).run("replace", "--force", "--wait=false", "-f", "-");
            cluster.job("job").awaitReason("JobHeldUser");
        }

        assertThat(cluster.kubectl()
                        .given(Job.manifest("typo", "template: {spec: {tolerashuns: []}}")
                                .toString())
                        .refused("apply", "-f", "-"))
                .contains("spec.template.spec.tolerashuns");
    }

    @Test
    void deletingARunningJobStopsItAndLeavesNothing() {
        Job job = cluster.submit("job", "gres: [gpu:a100:4]").awaitState("Running");
        Job next = cluster.submit("next", "gres: [gpu:a100:4]").awaitReason("Resources");

        job.delete();

        job.awaitGone();
        next.awaitState("Running");
        eventually(() -> assertThat(job.pods()).isEmpty());
    }

    @Slow
    @Test
    void aJobThatLosesAPodIsRequeuedWholeUnlessItSaysNot() {
        Job gang = cluster.submit("gang", "nodes: 2");
        Job once = cluster.submit("once", "noRequeue: true").awaitState("Running");
        gang.awaitState("Running");

        Api.delete(gang.pods().getLast().path());
        Api.delete(once.pods().getFirst().path());

        gang.await(
                "run again",
                status -> status.path("restarts").asInt() == 1
                        && status.path("state").asText().equals("Running"));
        assertThat(gang.pods().getFirst().hasEnded()).isTrue();
        assertThat(gang.startedPods())
                .hasSize(2)
                .allSatisfy(pod ->
                        assertThat(ContainerView.of(pod).environment()).containsEntry("SLURM_RESTART_COUNT", "1"));
        assertThat(once.awaitState("Preempted").status("reason")).isEqualTo("Evicted");
    }

    @Slow
    @Test
    void aDrainTakesAWholeGangAndItStartsWholeWhenTheNodeReturns() {
        Job gang = cluster.submit("gang", "nodes: 2, gpusPerNode: 4").awaitState("Running");
        cluster.afterwards(() -> cluster.kubectl().run("uncordon", "node2"));

        cluster.kubectl()
                .run(
                        "drain",
                        "node2",
                        "--pod-selector=fairlead.dev/job=gang",
                        "--delete-emptydir-data",
                        "--timeout=30s");

        assertThat(gang.awaitReason("ReqNodeNotAvail").pods()).allMatch(Pod::hasEnded);
        Job equal = cluster.submit("equal", "gres: [gpu:a100:4]").awaitReason("ReqNodeNotAvail");
        cluster.kubectl().run("uncordon", "node2");
        assertThat(gang.awaitState("Running").status("restarts")).isEqualTo("1");
        assertThat(equal.status("state")).isEqualTo("Pending");
    }

    @Slow
    @Test
    void cardsComeFreeThoughTheOperatorMissedAPodsEnd() {
        Job job = cluster.submit("job", "gres: [gpu:a100:4], noRequeue: true").awaitState("Running");
        Job next = cluster.submit("next", "gres: [gpu:a100:4]").awaitReason("Resources");
        Pod pod = job.pods().getFirst();

        Component.OPERATOR.whilePaused(() -> {
            cluster.kubectl()
                    .run("patch", "pod", pod.name(), "--type=merge", "--patch={\"metadata\": {\"finalizers\": null}}");
            cluster.kubectl().run("delete", "pod", pod.name());
            cluster.kubectl()
                    .run("patch", "batchjob/job", "--type=merge", "--patch={\"metadata\": {\"finalizers\": null}}");
            job.delete();
        });

        assertThat(next.view().devices()).hasSize(4);
    }

    @Slow
    @Test
    void aCancelThatRacesTheEndLeavesOneFinalStateAndNoError() {
        assertThat(new CancelRace(cluster).run(8).faults()).isEmpty();
    }

    private static void awaitTasks(Job array, String state, String tasks) {
        array.await(
                "have tasks " + tasks + " " + state,
                status -> status.at("/array/tasks/" + state).asText().equals(tasks));
    }

    private static String[] patch(String spec) {
        return new String[] {"patch", "batchjob/job", "--type=merge", "--patch={\"spec\": " + spec + "}"};
    }
}
