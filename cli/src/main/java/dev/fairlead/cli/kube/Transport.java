package dev.fairlead.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.Printable;
import dev.fairlead.cli.shell.Shell;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends requests as the user, from any thread: renews credentials, waits when told to, and words the refusals. */
final class Transport {
    static final Duration READ_TIMEOUT = Duration.ofSeconds(65);
    private static final int MOST_RETRIES = 10;

    private final Kubeconfig config;
    private final Shell shell;
    private final ServerAddress address;
    private @Nullable Login login;

    /** A certificate belongs to a client's connections, so new credentials bring new clients. */
    private record Login(Credentials credentials, HttpClient client, HttpClientFactory withoutTimeout) {}

    Transport(Kubeconfig config, Shell shell) {
        this.config = config;
        this.shell = shell;
        this.address = ServerAddress.to(config.cluster(), shell);
    }

    /** This and the next two return the body of a successful answer, which the caller closes. */
    InputStream get(ApiPath path, Map<String, String> headers) {
        return send(path, false, request -> headers.forEach(request::header));
    }

    /** The server may be silent for as long as it likes, and must not hold anything back to compress it. */
    InputStream follow(ApiPath path, Map<String, String> headers) {
        return send(path, true, request -> headers.forEach(request::header));
    }

    InputStream write(String method, ApiPath path, String type, String body) {
        return send(path, false, request -> request.method(method, type, body).header("Accept", "application/json"));
    }

    WebSocket webSocket(ApiPath path, String protocol, WebSocket.Listener listener) {
        try {
            // A job that is slow to read its input holds the sending up for as long as it likes.
            return login(null)
                    .withoutTimeout()
                    .configured()
                    .build()
                    .newWebSocketBuilder()
                    .uri(URI.create(address.server().toString() + path))
                    .subprotocol(protocol)
                    .buildAsync(listener)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof WebSocketHandshakeException refused
                    ? refusal(refused.getResponse().code(), "")
                    : unreachable(failure);
        }
    }

    KubeException unreachable(Exception failure) {
        return address.unreachable("the cluster", failure);
    }

    private InputStream send(ApiPath path, boolean endless, Consumer<HttpRequest.Builder> details) {
        Login refused = null;
        try {
            for (int retries = 0; ; retries++) {
                Login current = login(refused);
                HttpClient client =
                        endless ? current.withoutTimeout().configured().build() : current.client();
                HttpRequest.Builder builder =
                        client.newHttpRequestBuilder().uri(address.server().toString() + path);
                details.accept(builder);
                if (endless || Boolean.TRUE.equals(config.cluster().fields().getDisableCompression())) {
                    builder.header("Accept-Encoding", "identity");
                }
                HttpRequest request = builder.build();
                HttpResponse<InputStream> response =
                        client.sendAsync(request, InputStream.class).join();
                response.headers("Warning").forEach(this::warn);
                if (response.isSuccessful()) {
                    return response.body();
                }
                KubeException refusal = refusal(response.code(), message(response.body()));
                if (response.code() == 401
                        && refused == null
                        && current.credentials().renewable()) {
                    refused = current;
                } else {
                    Optional<Duration> pause =
                            retries < MOST_RETRIES ? retryAfter(request, response) : Optional.empty();
                    LockSupport.parkNanos(pause.orElseThrow(() -> refusal).toNanos());
                }
            }
        } catch (IOException | CompletionException failure) {
            throw unreachable(failure);
        }
    }

    /** A 429 was not acted on. After a server's error a write may have been, so unlike kubectl this repeats only reads. */
    private static Optional<Duration> retryAfter(HttpRequest request, HttpResponse<?> response) {
        Optional<Duration> asked = response.headers("Retry-After").stream()
                .filter(seconds -> seconds.matches("\\d{1,6}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .findFirst();
        if (response.code() == 429) {
            return asked.or(() -> Optional.of(Duration.ofSeconds(1)));
        }
        return asked.filter(_ -> response.code() >= 500 && request.method().equals("GET"));
    }

    private synchronized Login login(@Nullable Login refused) {
        boolean wasRefused = refused != null && refused.equals(login);
        if (login == null
                || wasRefused
                || shell.clock().instant().isAfter(login.credentials().expiry())) {
            Credentials credentials =
                    Credentials.of(config, shell, refused != null && wasRefused ? refused.credentials() : null);
            boolean insecure = Boolean.TRUE.equals(config.cluster().fields().getInsecureSkipTlsVerify());
            Tls tls = Tls.of(
                    config.cluster().file(),
                    insecure ? Optional.empty() : config.certificateAuthority(),
                    insecure,
                    credentials.certificate(),
                    shell);
            var headers = credentials.headers(config.user());
            login = new Login(
                    credentials,
                    new HttpClientFactory(address, tls, headers, READ_TIMEOUT)
                            .configured()
                            .build(),
                    new HttpClientFactory(address, tls, headers, Duration.ZERO));
        }
        return login;
    }

    private void warn(String header) {
        if (header.matches("299 - \".*\"")) {
            String text = header.substring(7, header.length() - 1);
            shell.err().println("Warning: " + Printable.of(text.replace("\\\"", "\"")));
        }
    }

    private static String message(InputStream answer) throws IOException {
        String text;
        try (answer) {
            text = new String(answer.readNBytes(1 << 20), UTF_8).strip();
        }
        return text.startsWith("{")
                ? Json.mapper().readTree(text).path("message").asText(text)
                : text;
    }

    private static KubeException refusal(int status, String message) {
        if (status == 401) {
            return new KubeException(status, "the cluster does not accept your credentials; they may have expired");
        }
        return new KubeException(status, message.isEmpty() ? "the cluster answered " + status : message);
    }
}
