package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.MixedBursts;
import dev.fairlead.e2e.harness.Node;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a node offers, and to whom, while its settings, its neighbours and its own processes change. */
class NodeSupplyTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Node node = cluster.node("node2");

    @Slow
    @Test
    void everyPodOfMixedBurstsIsOnTheCardThatItsJobNamesThroughRestarts() {
        assertThat(MixedBursts.run(cluster, 3, 10).faults()).isEmpty();
    }

    @Test
    void aNewShardCountTakesEffectWithoutARestartButNotUnderARunningJob() {
        Job running = cluster.submit("running", "gres: [shard:a100:2]").awaitState("Running");

        cluster.apply("NodeProfile", "finer", "nodeNames: [node2], shards: 80");
        eventually(() -> assertThat(node.allocatable("fairlead.dev/shard")).isEqualTo(8 + 3 * 20));

        running.finish();
        eventually(() -> assertThat(node.allocatable("fairlead.dev/shard")).isEqualTo(80));
    }

    @Test
    void aFreeGpuWithoutFreeMemoryTakesNoJobUntilAStrangersPodLeaves() {
        cluster.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: stranger}
                spec:
                  nodeName: node2
                  terminationGracePeriodSeconds: 1
                  containers: [{name: main, image: "busybox:1", command: [sleep, inf], resources: {requests: {memory: 250Gi}}}]
                """);
        eventually(() -> assertThat(cluster.pods()).allMatch(Pod::isReady));

        Job job = cluster.submit("job", "gres: [gpu:a100:1], memory: 16Gi");
        assertThat(job.awaitReason("Resources").pods()).isEmpty();

        cluster.kubectl().run("delete", "pod", "stranger", "--wait=false");
        assertThat(job.awaitState("Running").status("lastAttempt")).isEqualTo("1");
    }

    @Slow
    @Test
    void besideNvidiasPluginWholeGpusAreScheduledByCountAndNoCardIsOfferedTwice() {
        Job before = cluster.submit("before", "gres: [shard:a100:1]").awaitState("Running");
        cluster.patch(
                "node/node2",
                "metadata: {labels: {nvidia.com/gpu.product: NVIDIA-L40S, nvidia.com/gpu.memory: '46068'}}");
        cluster.afterwards(() -> {
            advertiseNvidias("0");
            eventually(() -> assertThat(node.allocatable("fairlead.dev/gpu")).isEqualTo(4));
        });
        advertiseNvidias("4");
        node.taint("nvidia.com/gpu=present:NoSchedule");
        eventually(() -> assertThat(List.of("gpu", "shard", "mps"))
                .allMatch(gres -> node.allocatable("fairlead.dev/" + gres) == 0));
        Job three = cluster.submit("three", "gres: [gpu:l40s:3]");
        three.await(
                "wait for the hand-over",
                status -> status.path("message").asText().contains("jobs still hold cards"));

        before.finish();

        Pod pod = three.awaitState("Running").startedPods().getFirst();
        assertThat(pod.json().at("/spec/containers/0/resources/limits").toString())
                .contains("\"nvidia.com/gpu\":\"3\"")
                .doesNotContain("fairlead.dev");
        assertThat(three.view().environment()).doesNotContainKey("NVIDIA_VISIBLE_DEVICES");
        Job two = cluster.submit("two", "gres: [gpu:l40s:2]").awaitReason("Resources");
        three.finish();
        two.awaitState("Running");
    }

    @Test
    void aPluginMayWriteOnlyItsOwnNodesInventoryAndRestoresItWhenDeleted() {
        Kubectl plugin =
                cluster.kubectl().asPod(Component.devicePluginOn("node1").pod());
        var inventory = Yaml.mapping("apiVersion: fairlead.dev/v1alpha1, kind: GpuInventory, metadata: {name: other}");
        assertThat(plugin.given(inventory.toString()).refused("create", "-f", "-"))
                .contains("only the GpuInventory of its own node");
        assertThat(plugin.given(node.inventory().toString())
                        .refused("replace", "--raw=" + Api.FAIRLEAD + "/gpuinventories/node2/status", "-f", "-"))
                .contains("only the GpuInventory of its own node");

        Api.delete(Api.FAIRLEAD + "/gpuinventories/node2");

        eventually(() ->
                assertThat(node.inventory().at("/status/healthy").asText()).isEqualTo("4/4"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "shardsPerGpu: -1 | spec.shardsPerGpu | such as 8",
                "mps: 400, mpsPerGpu: 100 | spec.mps | such as mpsPerGpu: 100",
                "memory: 64000 | spec.memory | such as 16Gi",
                "gres: [gpu:4] | spec.gres | have fields of their own",
                "gres: [scratch:-1] | spec.gres | such as VRAM:no_consume:48G",
                "gres: [VRAM:48G] | spec.gres | such as gpumem:48G",
                "features: [a&b] | spec.features | such as nvlink",
            })
    void aBadProfileIsRefusedWithTheFieldAndAGoodValue(String spec, String field, String hint) {
        assertThatThrownBy(() -> cluster.apply("NodeProfile", "bad", spec)).hasMessageContainingAll(field, hint);
    }

    /** Any plugin's devices reach the Node in this form, and the kubelet admits pods against it. */
    private static void advertiseNvidias(String count) {
        Api.patch(
                "/api/v1/nodes/node2/status",
                Yaml.mapping("status: {capacity: {nvidia.com/gpu: '%1$s'}, allocatable: {nvidia.com/gpu: '%1$s'}}"
                        .formatted(count)));
    }
}
