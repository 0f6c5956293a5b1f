package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Node;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** node2 with NVML, CDI and MPS as on real hardware. Whatever goes wrong is named, and heals with no command typed. */
@Values(NodeHealthTest.VALUES)
class NodeHealthTest {
    static final String VALUES = FakeDriver.VALUES + "  injection: cdi";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Node node = cluster.node("node2");
    private final FakeDriver driver = new FakeDriver(cluster);

    @BeforeEach
    void fourHealthyCards() {
        driver.install(4).awaitInService(4);
    }

    @Slow
    @Test
    void aNodeThatBootsBadlyNamesEachCauseInTurnAndReturnsByItself() {
        cluster.apply("NodeProfile", "declared", "nodeNames: [node2], gpus: 4");
        driver.change("rm state/driver dev/nvidia0 dev/nvidia-uvm; mv state/card3 spare");
        Pod plugin = Component.devicePluginOn("node2").restart().pod();
        driver.awaitProblem("driver not loaded");
        Job wide = cluster.submit("wide", "gres: [gpu:a100:4]");
        awaitCause(wide, "driver not loaded");

        driver.change("echo 580.65.06 >state/driver");
        awaitCause(wide, "/dev/nvidia0 is missing");

        driver.change("mknod -m 666 dev/nvidia0 c 1 3");
        awaitCause(wide, "/dev/nvidia-uvm is missing");

        driver.change("mknod -m 666 dev/nvidia-uvm c 1 3");
        awaitCause(wide, "found 3 of 4 cards");
        cluster.submit("narrow", "gres: [gpu:a100:3], command: ['true']").awaitState("Completed");

        driver.change("mv spare/card3 state");
        assertThat(wide.view().devices()).hasSize(4);
        assertThat(wide.view().environment()).containsEntry("CUDA_VISIBLE_DEVICES", "0,1,2,3");
        assertThat(cluster.kubectl().run("describe", "node", "node2")).contains("DriverNotLoaded");
        assertThat(Component.devicePluginOn("node2").pod().json().at("/status/containerStatuses"))
                .as("the plugin never crashed")
                .isEqualTo(plugin.json().at("/status/containerStatuses"));
    }

    @Slow
    @Test
    void aNodeShortOfMemoryGivesBothNumbersAndADrainOutlastsTheCure() {
        cluster.apply("NodeProfile", "declared", "nodeNames: [node2], memory: 64000Mi");
        Job running = cluster.submit("running", "gres: [gpu:a100:1]").awaitState("Running");
        cluster.afterwards(() -> rebootWith(262_144));
        rebootWith(62_000);
        driver.awaitProblem("found 62,000 of 64,000 MiB");
        Job waiting = cluster.submit("waiting", "gres: [gpu:a100:1]");
        awaitCause(waiting, "found 62,000 of 64,000 MiB");

        cluster.patch("node/node2", "metadata: {annotations: {fairlead.dev/drain: new fans}}");
        rebootWith(262_144);
        eventually(() -> assertThat(node.allocatable("fairlead.dev/gpu")).isEqualTo(4));
        awaitCause(waiting, "drained: new fans");
        throughout(Duration.ofSeconds(2), () -> assertThat(waiting.pods()).isEmpty());

        cluster.kubectl().run("annotate", "node", "node2", "fairlead.dev/drain-");
        assertThat(waiting.view().cards())
                .doesNotContainAnyElementsOf(running.view().cards());
        assertThat(running.status("lastAttempt")).isEqualTo("1");
    }

    @Test
    void aCardThatFailsRequeuesOnlyItsOwnJobAndTheNodeIsFullUntilItReturns() {
        List<Job> jobs = cluster.submit(4, "one", "gres: [gpu:a100:1]");
        List<List<String>> cards =
                jobs.stream().map(job -> job.view().devices()).toList();
        Job victim = jobs.get(cards.indexOf(List.of("/dev/nvidia2")));

        driver.change("touch state/card2/lost; echo 1 92 -1 >>state/xids; echo 2 79 -1 >>state/xids");
        driver.awaitProblem("card 2: fallen off the bus");
        victim.awaitState("Pending");
        eventually(() -> assertThat(node.allocatable("fairlead.dev/gpu")).isEqualTo(3));
        assertThat(node.allocatable("fairlead.dev/shard")).isEqualTo(24);
        assertThat(Component.devicePluginOn("node2").fetch(8080, "/metrics"))
                .containsPattern("fairlead_gpu_healthy.*UUID=\"GPU-[0-]*2\".*reason=\"FallenOffBus\". 0")
                .contains("fairlead_gpu_node_ready{node=\"node2\",reason=\"FallenOffBus\"} 0");
        Component.OPERATOR.restart();
        Job late = cluster.submit("late", "gres: [gpu:a100:1]").awaitReason("Priority");
        assertThat(late.pods()).isEmpty();

        driver.change("rm state/card2/lost");
        assertThat(victim.awaitState("Running").view().devices()).containsExactly("/dev/nvidia2");
        assertThat(jobs).filteredOn(job -> job.status("restarts").equals("1")).containsExactly(victim);
        assertThat(victim.status("lastAttempt"))
                .as("no attempt was wasted on the full node")
                .isEqualTo("2");
    }

    @Test
    void aPairOfCardsIsJoinedByNvlinkAndASliceIsAskedForByItsType() {
        driver.slice();
        driver.awaitInService(5);

        ContainerView pair = cluster.submit("pair", "gres: [gpu:a100:2]").view();
        ContainerView slice = cluster.submit("slice", "gres: [gpu:1g.5gb:1]").view();

        assertThat(pair.devices()).containsExactly("/dev/nvidia0", "/dev/nvidia2");
        assertThat(slice.environment().get("CUDA_VISIBLE_DEVICES")).startsWith("MIG-fake-3-");
        assertThat(slice.devices()).containsExactly("/dev/nvidia3");
    }

    @Test
    void anXidThatIsNotFatalClosesItsCardToNewJobsAndLeavesTheRunningOne() {
        Job spared = cluster.submit("spared", "gres: [gpu:a100:1]");
        Job victim = cluster.submit("victim", "gres: [gpu:a100:1]");
        String warned = spared.view().devices().getFirst().replace("/dev/nvidia", "");
        String failed = victim.view().devices().getFirst().replace("/dev/nvidia", "");

        driver.change("printf '%s 63 -1\\n%s 94 -1\\n' >>state/xids".formatted(warned, failed));

        victim.await("run again", status -> status.path("lastAttempt").asInt() == 2);
        assertThat(cluster.kubectl().run("describe", "node", "node2"))
                .contains("card " + warned + ": XID 63, which is not fatal");
        assertThat(spared.finish().status("lastAttempt")).isEqualTo("1");
    }

    private void awaitCause(Job job, String cause) {
        driver.awaitProblem(cause);
        job.await(
                "name node2 and " + cause,
                status -> status.path("state").asText().equals("Pending")
                        && status.path("message").asText().contains("node2")
                        && status.path("message").asText().contains(cause));
    }

    /** As far as the kubelet can tell: see e2e/cluster/big-node.sh. */
    private void rebootWith(long memoryMiB) {
        if (node.json()
                .at("/status/capacity/memory")
                .asText()
                .matches(memoryMiB + "Mi|" + memoryMiB * 1024 + "Ki|" + memoryMiB / 1024 + "Gi")) {
            return;
        }
        node.run(
                "sh",
                "-ec",
                "cd /run/big-node; text=$(sed 's/^MemTotal:.*/MemTotal: %d kB/' meminfo); echo \"$text\" >meminfo"
                        .formatted(memoryMiB * 1024));
        node.restartKubelet();
    }
}
