package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** MPS from end to end, with a stand-in for NVIDIA's daemon and for the CUDA processes that connect to it. */
@Values(NodeHealthTest.VALUES)
class NodeMpsTest {
    /** It outlasts its grace period, so the daemon must end its GPU work. */
    private static final String CLIENT = """
            gres: [mps:a100:25]
            command: [sh, -c, 'trap "" TERM; touch /dev/shm/of-$(id -u); echo attach | /driver/nvidia-cuda-mps-control']
            template:
              spec:
                terminationGracePeriodSeconds: 2
                securityContext: {runAsUser: %d}
                volumes: [{name: driver, hostPath: {path: %s/usr/bin}}]
                containers: [{name: job, volumeMounts: [{name: driver, mountPath: /driver}]}]
            """;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void oneDaemonServesTwoUsersThroughAnUpgradeOfThePluginAndLeavesWithTheLast() {
        FakeDriver driver = new FakeDriver(cluster).install(4).awaitInService(4);
        Job alice = cluster.submit("alice", CLIENT.formatted(1001, FakeDriver.ROOT));
        eventually(() -> assertThat(alice.log()).contains("attached to"));
        String card = alice.allocatedUuids().getFirst();
        String mode = "cat state/card%s/mode".formatted(card.replace(FakeDriver.UUID_START, ""));
        String log = "cat /run/fairlead/mps/%s/log/control.log".formatted(card);
        assertThat(driver.change(mode)).as("exclusive-process mode").isEqualTo("3");

        driver.change("touch state/mps-mute");
        Job bob = cluster.submit("bob", CLIENT.formatted(1002, FakeDriver.ROOT));
        bob.await(
                "be refused",
                status -> status.path("message").asText().contains("the MPS daemon of " + card + " does not answer"));
        driver.change("rm state/mps-mute");

        cluster.upgrade(FakeDriver.VALUES + "  injection: devices");
        eventually(() -> assertThat(bob.awaitState("Running").log()).contains("attached to " + card + " as uid 1002"));
        assertThat(alice.awaitState("Running").status("lastAttempt")).isEqualTo("1");
        assertThat(driver.change(log)).containsOnlyOnce("serving");
        assertThat(driver.change("ls /dev/shm/fairlead-mps")).contains("of-1001", "of-1002");

        alice.delete();
        bob.delete();
        Job whole = cluster.submit("whole", "gres: [gpu:a100:4]");
        ContainerView view = whole.view();
        assertThat(driver.change(log)).contains("terminate_client").endsWith("quit");
        assertThat(driver.change(mode)).isEqualTo("0");
        assertThat(driver.change("ls /dev/shm/fairlead-mps")).isEmpty();
        assertThat(view.devices()).hasSize(4);
        assertThat(view.environment()).doesNotContainKey("CUDA_MPS_PIPE_DIRECTORY");
        whole.startedPods()
                .getFirst()
                .exec("ls", "/dev/nvidiactl", "/usr/local/nvidia/lib64/libnvidia-ml.so.1")
                .orFail();
    }
}
