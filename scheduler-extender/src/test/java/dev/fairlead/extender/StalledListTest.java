package dev.fairlead.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.PodWatch;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class StalledListTest {
    private static final byte[] LIST = """
            {"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "1"},
             "items": [{"metadata": {"namespace": "a", "name": "first", "uid": "1"}}]}""".getBytes(UTF_8);

    @Test
    void aListWhoseAnswerStopsHalfwayIsMadeAgain() throws IOException {
        var stalled = new AtomicBoolean();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, LIST.length);
            exchange.getResponseBody().write(LIST, 0, stalled.getAndSet(true) ? LIST.length : LIST.length / 2);
            exchange.getResponseBody().flush();
        });
        server.start();
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                .withRequestTimeout(500)
                .build();

        var seen = new CompletableFuture<String>();
        try (KubernetesClient client = new ClientProducer().client(config)) {
            var _ = PodWatch.start(
                    client.pods().inAnyNamespace(),
                    pod -> seen.complete(pod.getMetadata().getName()),
                    _ -> {});

            assertThat(seen).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("first");
        } finally {
            server.stop(0);
        }
    }
}
