package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a partition does about idle cards, and about memory past a shard's part. The cards' figures are simulated. */
class IdleCardsTest {
    private static final String WAITS = "script: 'while :; do sleep 1; done', ";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void anIdleJobIsWarnedAndOfTwoOnACardTheOneThatTakesTooMuchIsCancelled() {
        partition("idleGpus: {after: 1s}, shardMemory: {action: Cancel, grace: 0s}");
        // One of an A100's eight shards stands for 5 GiB.
        Job idle = submit("idle", WAITS + "gres: [shard:a100:1]", "utilization=0,memory=4Gi");
        Job greedy = submit("greedy", "gres: [shard:a100:1]", "utilization=90,memory=6Gi");

        sideBySide(
                () -> eventually(() -> assertThat(idle.log()).contains("fairlead: warning: Its GPUs have been idle")),
                () -> assertThat(greedy.awaitState("Cancelled").status("reason"))
                        .isEqualTo("ShardMemory"));

        assertThat(greedy.status("message")).contains("It took 6144 MiB", "stand for 5120 MiB");
        assertThat(idle.status("message")).startsWith("The job is running. Its GPUs have been idle");
        assertThat(idle.log()).containsOnlyOnce("fairlead: warning");
        eventually(() -> assertThat(idle.events()).contains("IdleGpus").doesNotContain("ShardMemory"));
    }

    @Slow
    @Test
    void anIdleJobMakesRoomForAnEqualWithPreemptionOff() {
        partition("idleGpus: {after: 2s, action: Preempt}");
        Job busy = submit("busy", "gres: [gpu:a100:2]", "utilization=80").awaitState("Running");
        Job idle = submit("idle", "gres: [gpu:a100:2]", "utilization=0");
        idle.await("be warned", status -> status.path("message").asText().contains("first to be preempted"));

        cluster.submit("waiting", "partition: watched, gres: [gpu:a100:2]").awaitState("Running");

        assertThat(idle.awaitState("Pending").status("restarts")).isEqualTo("1");
        assertThat(busy.status("restarts")).isEmpty();
    }

    @Slow
    @Test
    void theCommandsAndAMetricShowAWarningAndOnlyTheJobThatStaysIdleIsCancelled() {
        partition("idleGpus: {after: 2s, action: Cancel, grace: 25s}");
        Job idle = submit("idle", "gres: [gpu:1]", "utilization=0");
        Job late = submit("late", "gres: [gpu:1]", "utilization=0");
        Job unmeasured = submit("unmeasured", "gres: [gpu:1]", "memory=1Gi");
        late.await("be warned", status -> status.path("message").asText().contains("will be cancelled"));
        cluster.kubectl()
                .run(
                        "annotate",
                        "--overwrite",
                        "pods",
                        "--selector=fairlead.dev/job=late",
                        "simulated.fairlead.dev/usage=utilization=40");

        idle.await("be warned", status -> status.path("message").asText().contains("will be cancelled"));
        eventually(() -> assertThat(Component.OPERATOR.fetch(8080, "/q/metrics"))
                .contains("fairlead_jobs_warned{partition=\"watched\",reason=\"IdleGpus\"} 1.0"));
        Workstation shell = Workstation.ofAdministrator(cluster);
        assertThat(shell.run("fairlead why " + idle.status("id"))).contains("Its GPUs have been idle");
        assertThat(shell.run("scontrol show job " + idle.status("id"))).contains("Its GPUs have been idle");

        assertThat(idle.awaitState("Cancelled").status("reason")).isEqualTo("IdleGpus");
        assertThat(late.status("message")).isEqualTo("The job is running.");
        assertThat(unmeasured.status("message")).isEqualTo("The job is running.");
    }

    private void partition(String settings) {
        cluster.apply("Partition", "watched", "image: 'busybox:1', " + settings);
    }

    private Job submit(String name, String spec, String usage) {
        return cluster.submit(
                name,
                "partition: watched, %s, template: {metadata: {annotations: {simulated.fairlead.dev/usage: '%s'}}}"
                        .formatted(spec, usage));
    }
}
