package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Everything in examples/jobs, applied at once, does what its comment says. */
class JobExamplesTest {

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void eachExampleDoesWhatItSays() {
        cluster.kubectl().run("apply", "-f", Checkout.file("examples/jobs").toString());

        aBeginTimeIsKept(cluster.job("later"));
        aHeldJobWaitsForItsRelease(cluster.job("held"));
        aGangsRanksFindEachOther(cluster.job("gang"));
        eachComponentRunsItsOwnProgram(cluster.job("heterogeneous"));
        aThrottledArrayRunsEachTaskOnce(cluster.job("sweep"));
        aPipelineRunsInOrder();
        aTimeLimitSendsTermThenKillAndKeepsTheLog(cluster.job("overrun"));
        aRequeuedJobKeepsItsNumber(cluster.job("again"));
        anExpiredJobStillMeetsDependencies(cluster.job("brief"));
    }

    private void aBeginTimeIsKept(Job later) {
        later.awaitState("Completed");
        var created = cluster.get("batchjob/later").at("/metadata/creationTimestamp");

        assertThat(time(later, "startTime"))
                .isAfterOrEqualTo(Instant.parse(created.asText()).plusSeconds(5));
        eventually(() -> assertThat(later.events()).contains("BeginTime"));
    }

    private void aHeldJobWaitsForItsRelease(Job held) {
        assertThat(held.awaitReason("JobHeldUser").pods()).isEmpty();

        held.request("release");

        cluster.kubectl().run("wait", "batchjob/held", "--for=condition=Complete", "--timeout=30s");
    }

    private static void aGangsRanksFindEachOther(Job gang) {
        List<Pod> ranks = gang.awaitState("Completed").pods();

        assertThat(ranks.getFirst().log())
                .contains("hello from " + ranks.getLast().node());
    }

    private static void eachComponentRunsItsOwnProgram(Job job) {
        List<Pod> ranks = job.awaitState("Completed").pods();
        String workers = ranks.getLast().node();
        assertThat(ranks.getFirst().log())
                .contains(
                        "server on " + ranks.getFirst().node(),
                        "worker 1 on " + workers + " has GPU 0",
                        "worker 2 on " + workers + " has GPU 1");
    }

    private static void aThrottledArrayRunsEachTaskOnce(Job sweep) {
        List<Pod> pods = sweep.awaitState("Completed").pods();

        assertThat(pods)
                .extracting(pod -> pod.log().strip())
                .containsExactly("task 0 of 4", "task 2 of 4", "task 4 of 4", "task 6 of 4");
        assertThat(List.of(ended(pods.get(0)), ended(pods.get(1)))).anyMatch(end -> !end.isAfter(created(pods.get(2))));
        assertThat(sweep.status().at("/array/tasks/Completed").asText()).isEqualTo("0-6:2");
    }

    private void aPipelineRunsInOrder() {
        Job report = cluster.job("report").awaitState("Completed");

        assertThat(cluster.job("evaluate").pods())
                .allSatisfy(pod -> {
                    Pod twin = cluster.job("prepare").pods().stream()
                            .filter(other -> task(other).equals(task(pod)))
                            .findFirst()
                            .orElseThrow();
                    assertThat(created(pod)).isAfterOrEqualTo(ended(twin));
                    assertThat(time(report, "startTime")).isAfterOrEqualTo(ended(pod));
                })
                .hasSize(2);
    }

    private static void aTimeLimitSendsTermThenKillAndKeepsTheLog(Job overrun) {
        overrun.awaitState("Timeout");

        assertThat(overrun.log()).contains("saving a checkpoint");
        assertThat(overrun.status("signal")).isEqualTo("9");
        assertThat(time(overrun, "endTime"))
                .isAfterOrEqualTo(time(overrun, "startTime").plusSeconds(5));
    }

    private static void aRequeuedJobKeepsItsNumber(Job again) {
        String id = again.awaitState("Failed").status("id");
        assertThat(again.status("exitCode")).isEqualTo("1");

        again.request("requeue");

        eventually(() -> assertThat(again.status("state")).isEqualTo("Completed"));
        assertThat(again.status("id")).isEqualTo(id);
        assertThat(again.status("restarts")).isEqualTo("1");
        assertThat(again.pods())
                .extracting(pod -> pod.log().strip())
                .containsExactly("restarts so far: 0", "restarts so far: 1");
    }

    private void anExpiredJobStillMeetsDependencies(Job brief) {
        brief.awaitGone();
        Component.OPERATOR.restart();

        cluster.submit("on-success", "dependency: afterok:brief, script: 'true'")
                .awaitState("Completed");
        cluster.submit("on-failure", "dependency: afternotok:brief").awaitReason("DependencyNeverSatisfied");
        assertThat(brief.pods()).isEmpty();
    }

    private static Instant time(Job job, String field) {
        return Instant.parse(job.status(field));
    }

    private static String task(Pod pod) {
        return pod.json().at("/metadata/labels/fairlead.dev~1task").asText();
    }

    private static Instant created(Pod pod) {
        return Instant.parse(pod.json().at("/metadata/creationTimestamp").asText());
    }

    private static Instant ended(Pod pod) {
        return Instant.parse(pod.json()
                .at("/status/containerStatuses/0/state/terminated/finishedAt")
                .asText());
    }
}
