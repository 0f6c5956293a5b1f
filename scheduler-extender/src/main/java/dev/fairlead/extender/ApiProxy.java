package dev.fairlead.extender;

import io.fabric8.kubernetes.client.Config;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.net.PemTrustOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Duration;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * The API server as kube-scheduler sees it: without the pods that wait in Fairlead's queue. kube-scheduler would try
 * each of those again at every event in the cluster, and mark it Unschedulable, for which an autoscaler buys nodes.
 */
@Singleton
final class ApiProxy {
    private static final Duration PING_PERIOD = Duration.ofSeconds(10);

    /** The API server sends a watch a bookmark each minute, and watching anew is cheap. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    void start(
            @Observes StartupEvent startup,
            Vertx vertx,
            Config config,
            @ConfigProperty(name = "quarkus.http.host") String host,
            @ConfigProperty(name = "fairlead.api-proxy.port") int port) {
        var options = new HttpClientOptions()
                .setTrustOptions(new PemTrustOptions().addCertPath(Config.KUBERNETES_SERVICE_ACCOUNT_CA_CRT_PATH));
        Path token = Path.of(Config.KUBERNETES_SERVICE_ACCOUNT_TOKEN_PATH);
        var upstream = new Upstream(vertx, options, config.getMasterUrl(), token, PING_PERIOD);
        listen(vertx, upstream, host, port, LONGEST_SILENCE);
    }

    static HttpServer listen(Vertx vertx, Upstream upstream, String host, int port, Duration longestSilence) {
        return vertx.createHttpServer()
                .requestHandler(request -> new ProxyExchange(vertx, request).start(upstream, longestSilence))
                .listen(port, host)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }
}
