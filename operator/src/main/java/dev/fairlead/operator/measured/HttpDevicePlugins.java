package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.operator.cache.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Asks each device plugin at the address of its pod. */
public final class HttpDevicePlugins implements DevicePlugins {
    private static final String DAEMON_SET = "fairlead-device-plugin";
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final int LARGEST_ANSWER = 16 << 20;

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Function<String, Optional<String>> addresses;
    private final int port;
    private final Duration timeout;

    /** The namespace is the operator's own. */
    public HttpDevicePlugins(Pods pods, String namespace) {
        this(node -> address(pods, namespace, node), NodeUsage.PORT, TIMEOUT);
    }

    HttpDevicePlugins(Function<String, Optional<String>> addresses, int port, Duration timeout) {
        this.addresses = addresses;
        this.port = port;
        this.timeout = timeout;
    }

    @Override
    public CompletableFuture<NodeUsage> usage(String node, List<NodeUsage.AttemptKey> attempts) {
        String address = addresses.apply(node).orElse(null);
        if (address == null) {
            return CompletableFuture.failedFuture(new IOException("no device plugin runs there"));
        }
        String host = address.contains(":") ? "[" + address + "]" : address;
        var exchange = client.sendAsync(
                HttpRequest.newBuilder(URI.create("http://" + host + ":" + port + NodeUsage.pathFor(attempts)))
                        .build(),
                HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofByteArray(), LARGEST_ANSWER));
        // A request's own timeout ends with the headers, and would wait for ever for a body that stalls.
        return exchange.thenApply(response -> read(node, response))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((_, _) -> exchange.cancel(true));
    }

    private static NodeUsage read(String node, HttpResponse<byte[]> response) {
        try {
            if (response.statusCode() != 200) {
                throw new IOException("it answered with the status " + response.statusCode());
            }
            NodeUsage usage = NodeUsage.parse(response.body());
            if (!node.equals(usage.node())) {
                throw new IOException("the answer is that of another node");
            }
            return usage;
        } catch (IOException unreadable) {
            throw new CompletionException(unreadable);
        }
    }

    static Optional<String> address(Pods pods, String namespace, String node) {
        return pods.foreignOn(node).stream()
                .filter(pod -> namespace.equals(pod.getMetadata().getNamespace()) && isRunningPlugin(pod))
                .flatMap(pod -> Optional.ofNullable(pod.getStatus().getPodIP()).stream())
                .findFirst();
    }

    private static boolean isRunningPlugin(Pod pod) {
        return pod.getStatus() != null
                && "Running".equals(pod.getStatus().getPhase())
                && pod.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> DAEMON_SET.equals(owner.getName()));
    }
}
