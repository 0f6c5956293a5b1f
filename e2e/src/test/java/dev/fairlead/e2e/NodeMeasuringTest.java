package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.FakeDriver;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the plugin makes of the processes that NVML names, under a real kubelet. JobUsageTest has the rest. */
class NodeMeasuringTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    @Values(FakeDriver.VALUES)
    void twoJobsOnOneCardEachHaveWhatTheirOwnProcessesDoAlsoAfterThePluginRestarts() {
        FakeDriver driver = new FakeDriver(cluster).install(4).awaitInService(4);
        cluster.afterwards(() -> driver.change("rm -f state/card*/processes state/card*/utilization"));
        Job busy = cluster.submit("busy", "gres: [shard:a100:2]");
        busy.view();
        Job idle = cluster.submit("idle", "gres: [shard:a100:2]");
        idle.view();
        assertThat(idle.allocatedUuids()).isEqualTo(busy.allocatedUuids());
        String card = "state/card" + busy.allocatedUuids().getFirst().substring(FakeDriver.UUID_START.length());

        driver.change("printf '%s C 3000 70 0 0\\n%s C 500 0 0 0\\n' >%s/processes; echo 70 >%3$s/utilization"
                .formatted(pidOf(busy), pidOf(idle), card));

        awaitOnCard(busy, 70, 3000);
        awaitOnCard(idle, 0, 500);
        assertThat(usage(idle).at("/cards/0/measuredSince").asLong()).isPositive();

        Component.devicePluginOn("node2").kill().awaitReady();
        awaitOnCard(busy, 70, 3000);
        busy.finish();
        eventually(() -> {
            JsonNode last = usage(busy);
            assertThat(last.path("ended").asBoolean()).isTrue();
            assertThat(last.path("cpuMillis").asLong()).isPositive();
            assertThat(last.at("/cards/0/maxMemoryBytes").asLong()).isEqualTo(3000L << 20);
        });
    }

    private static void awaitOnCard(Job job, int percent, long mebibytes) {
        eventually(() -> {
            JsonNode card = usage(job).at("/cards/0");
            assertThat(card.path("utilization").asInt(-1)).isEqualTo(percent);
            assertThat(card.path("memoryBytes").asLong(-1)).isEqualTo(mebibytes << 20);
        });
    }

    /** The id on the node of its container's first process. */
    private String pidOf(Job job) {
        String container = job.startedPods()
                .getFirst()
                .json()
                .at("/status/containerStatuses/0/containerID")
                .asText()
                .replace("containerd://", "");
        return cluster.node("node2")
                .run("sh", "-c", "ctr --namespace=k8s.io tasks list | awk -v id=$0 '$1 == id {print $2}'", container)
                .strip();
    }

    private static JsonNode usage(Job job) {
        String uid = Api.get(job.path()).at("/metadata/uid").asText();
        return Api.parse(Component.devicePluginOn("node2").fetch(8080, "/usage?job=" + uid + ".1"))
                .at("/pods/0");
    }
}
