package dev.fairlead.plugin.usage;

import static dev.fairlead.plugin.usage.FakeNode.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.measured.CardUsage;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.plugin.Pods;
import dev.fairlead.plugin.driver.Driver;
import dev.fairlead.plugin.driver.SimulatedDriver;
import dev.fairlead.plugin.usage.FakeNode.Layout;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the operator gets from a node with simulated cards. */
class UsageHandlerTest {
    private FakeNode node;
    private HttpServer server;

    @BeforeEach
    void serve(@TempDir Path root) throws IOException {
        node = new FakeNode(root, Layout.USUAL);
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext(NodeUsage.PATH, new UsageHandler(node.meters));
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void onlyThePodsOfTheJobsThatAreNamedAreShown() throws IOException {
        Pod running = node.run(Pods.pending("running", GpuMode.WHOLE, 1, 0));
        node.cgroup(running, "", 700, 0, 0);
        node.cgroup(running, "j0b", 700, 10, 0);
        node.end(node.run(Pods.pending("ended", GpuMode.WHOLE, 1)));
        node.pass(1);

        assertThat(get("/usage?job=running.1"))
                .isEqualTo(new NodeUsage("n1", node.millis(), List.of(node.usage(running))));
        assertThatIOException().isThrownBy(() -> get(NodeUsage.PATH)).withMessageContaining("400");
        assertThat(get(NodeUsage.pathFor(List.of(new AttemptKey("running", 1), new AttemptKey("ended", 1))))
                        .pods())
                .extracting(PodUsage::uid)
                .containsExactly("uid-running", "uid-ended");
        assertThatIOException().isThrownBy(() -> get("/usage?job=ended")).withMessageContaining("400");
    }

    @Test
    void aSimulatedCardDoesWhatThePodsAnnotationSays() throws IOException {
        Driver driver = SimulatedDriver.forNode("n1", "[{\"gpus\": 1, \"type\": \"h100\", \"memory\": \"80Gi\"}]")
                .orElseThrow();
        String uuid = driver.scan(1).cards().getFirst().uuid();
        Sampler sampler = Sampler.ofSimulatedCards(node.meters, driver, node);
        Pod pod = Pods.pending("train", GpuMode.SHARD, 1, 0);
        pod.getMetadata()
                .getAnnotations()
                .compute(PodAllocation.ANNOTATION, (_, text) -> text.replace("GPU-fake-0", uuid));

        for (String said : List.of("", "busy", "utilization=80,memory=10Gi", " utilization = 0% ")) {
            pod.getMetadata().getAnnotations().put(NodeUsage.SIMULATED_ANNOTATION, said);
            node.run(pod);
            node.pass(1);
            sampler.sampleCards();
        }

        long now = node.millis();
        assertThat(get("/usage?job=train.1").pods().getFirst().cards())
                .containsExactly(new CardUsage(
                        0, uuid, now, now - 1000, now - 1000, 0, 40.0, 2000, null, 10240 * MIB, 81920 * MIB));
    }

    @ParameterizedTest
    @ValueSource(strings = {"utilization=101", "utilization=-1", "memory=10", "memory=1e99Gi", "utilisation=5", "80"})
    void aWrongAnnotationIsNamed(String item) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SimulatedCards.parse("memory=1Gi," + item))
                .withMessageStartingWith("item 2 is neither");
    }

    private NodeUsage get(String path) throws IOException {
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
        try (InputStream answer = address.toURL().openStream()) {
            return NodeUsage.parse(answer.readAllBytes());
        }
    }
}
