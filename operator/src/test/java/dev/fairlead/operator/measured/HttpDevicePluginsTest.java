package dev.fairlead.operator.measured;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpDevicePluginsTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    private HttpServer server;

    @AfterEach
    void stop() {
        Optional.ofNullable(server).ifPresent(running -> running.stop(0));
    }

    @Test
    void itNamesTheAttemptsAndSkipsWhatANewerPluginAdds() throws IOException {
        CompletableFuture<String> asked = new CompletableFuture<>();
        HttpHandler answer = answering(200, "{\"node\": \"n1\", \"time\": 5, \"pods\": [], \"newer\": 1}");

        NodeUsage usage = ask(PATIENT, exchange -> {
                    asked.complete(exchange.getRequestURI().toString());
                    answer.handle(exchange);
                })
                .join();

        assertThat(usage).isEqualTo(new NodeUsage("n1", 5, List.of()));
        assertThat(asked).isCompletedWithValue("/usage?job=a.2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        404 | not found                                 | the status 404
        200 | {"node": "n2", "time": 5, "pods": []}     | that of another node
        200 | {"node": "n1", "time": 5, "pods": [       | end-of-input
        200 | {"node": "n1", "time": 5}                 | NodeUsage
        """)
    void anAnswerThatIsNotTheNodesUsageFails(int status, String body, String complaint) throws IOException {
        assertThatThrownBy(ask(PATIENT, answering(status, body))::join).hasMessageContaining(complaint);
    }

    @Test
    void anAnswerThatStallsAfterItsHeadersIsGivenUp() throws IOException {
        assertThatThrownBy(ask(Duration.ofMillis(300), exchange -> exchange.sendResponseHeaders(200, 100))::join)
                .hasRootCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void onlyTheRunningPluginInTheOperatorsNamespaceIsAsked() {
        Pods pods = new ClusterCache(Duration.ofMinutes(2), () -> {}, (_, _) -> {}).pods();
        add(pods, "tenant", "fairlead-device-plugin", "Running", "127.0.0.2");
        add(pods, "fairlead", "fairlead-mps", "Running", "127.0.0.3");
        add(pods, "fairlead", "fairlead-device-plugin", "Failed", "127.0.0.4");
        assertThat(HttpDevicePlugins.address(pods, "fairlead", "n1")).isEmpty();

        add(pods, "fairlead", "fairlead-device-plugin", "Running", "127.0.0.5");

        assertThat(HttpDevicePlugins.address(pods, "fairlead", "n1")).contains("127.0.0.5");
        assertThat(HttpDevicePlugins.address(pods, "fairlead", "n2")).isEmpty();
    }

    private static void add(Pods pods, String namespace, String owner, String phase, String address) {
        Pod pod = Serialization.unmarshal("""
            metadata: {namespace: %s, name: p%4$s, uid: u%4$s, resourceVersion: '1', ownerReferences: [{name: %2$s}]}
            spec: {nodeName: n1}
            status: {phase: %3$s, podIP: %4$s}""".formatted(namespace, owner, phase, address), Pod.class);
        pods.put(pods.getKey(pod), pod);
    }

    private static HttpHandler answering(int status, String body) {
        return exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        };
    }

    private CompletableFuture<NodeUsage> ask(Duration timeout, HttpHandler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", handler);
        server.start();
        return new HttpDevicePlugins(
                        _ -> Optional.of("127.0.0.1"), server.getAddress().getPort(), timeout)
                .usage("n1", List.of(new NodeUsage.AttemptKey("a", 2)));
    }
}
