package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A node of the test cluster. What a test does to it is undone when the test ends. */
public final class Node {
    private final String name;
    private final Consumer<Runnable> afterwards;

    Node(String name, Consumer<Runnable> afterwards) {
        this.name = name;
        this.afterwards = afterwards;
    }

    public JsonNode json() {
        return Api.get("/api/v1/nodes/" + name);
    }

    /** Its GpuInventory. */
    public JsonNode inventory() {
        return Api.get(Api.FAIRLEAD + "/gpuinventories/" + name);
    }

    /** How much of an extended resource, such as fairlead.dev/shard, its kubelet offers. */
    public long allocatable(String resource) {
        // A thousand is written 1k.
        return Long.parseLong(
                json().at("/status/allocatable").path(resource).asText("0").replace("k", "000"));
    }

    /** Gives it a taint, written as for kubectl: {@code nvidia.com/gpu=present:NoSchedule}. */
    public void taint(String taint) {
        Kubectl.ADMINISTRATOR.run("taint", "node", name, taint);
        afterwards.accept(() -> Kubectl.ADMINISTRATOR.run("taint", "node", name, taint + "-"));
    }

    /** Its containers run on. */
    public void stopKubelet() {
        clusterScript("stop-kubelet");
        afterwards.accept(this::startKubelet);
    }

    public void startKubelet() {
        clusterScript("start-kubelet");
        awaitReady();
    }

    public void restartKubelet() {
        stopKubelet();
        startKubelet();
    }

    /** Runs its kubelet with more options, such as --root-dir, until the test ends. */
    public void restartKubelet(String option, String... more) {
        clusterScript("stop-kubelet");
        afterwards.accept(() -> {
            clusterScript("stop-kubelet");
            startKubelet();
        });
        clusterScript(
                "start-kubelet",
                Stream.concat(Stream.of(option), Stream.of(more)).toArray(String[]::new));
        awaitReady();
    }

    /** Takes it off the network. Kubernetes notices after about 15 s. */
    public void cutOff() {
        clusterScript("disconnect");
        afterwards.accept(this::reconnect);
    }

    public void reconnect() {
        clusterScript("connect");
        awaitReady();
    }

    /** Runs a program on the node itself. */
    public String run(String... command) {
        return clusterScript("on", command);
    }

    private void awaitReady() {
        eventually(() -> {
            JsonNode node = json();
            assertThat(node.at("/status/conditions").findValuesAsText("reason")).contains("KubeletReady");
            assertThat(node.at("/spec/taints").findValuesAsText("key"))
                    .doesNotContainAnyElementsOf(
                            Set.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready"));
        });
    }

    private String clusterScript(String verb, String... arguments) {
        assumeTrue(
                List.of("kind", "namespaces").contains(System.getenv().getOrDefault("FAIRLEAD_CLUSTER", "")),
                "this needs a cluster that ./dev started");
        var words = Stream.of(Checkout.file("e2e/cluster/cluster.sh").toString(), verb, name);
        return Command.run(Stream.concat(words, Stream.of(arguments)).toList(), "")
                .orFail();
    }
}
