package dev.fairlead.extender;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The proxy's connection to the API server, as the pod's service account. Like kube-scheduler's own client it speaks
 * HTTP/2 and sends pings, so that a connection that has died silently is closed, and its watches with it.
 */
final class Upstream {
    private static final int SILENT_PINGS = 3;

    /** What one response may have in the heap while kube-scheduler is not reading it. */
    private static final int STREAM_WINDOW = 1 << 20;

    /** More than all the watches can fill, so that one that is not read holds up no other. */
    private static final int CONNECTION_WINDOW = 64 * STREAM_WINDOW;

    private static final PoolOptions POOL = new PoolOptions().setHttp2MaxSize(2).setHttp1MaxSize(100);

    private final HttpClient client;
    private final String server;
    private final Path token;

    /** @param options say whom to trust */
    Upstream(Vertx vertx, HttpClientOptions options, String server, Path token, Duration pingPeriod) {
        this.server = server.endsWith("/") ? server : server + "/";
        this.token = token;
        int silence = (int) pingPeriod.toMillis() * SILENT_PINGS;
        options.setProtocolVersion(HttpVersion.HTTP_2)
                .setUseAlpn(true)
                .setInitialSettings(new Http2Settings().setInitialWindowSize(STREAM_WINDOW))
                .setHttp2ConnectionWindowSize(CONNECTION_WINDOW)
                .setConnectTimeout(silence)
                .setReadIdleTimeout(silence)
                .setIdleTimeoutUnit(TimeUnit.MILLISECONDS);
        client = vertx.httpClientBuilder()
                .with(options)
                .with(POOL)
                .withConnectHandler(connection -> keepPinging(vertx, connection, pingPeriod))
                .build();
    }

    private static void keepPinging(Vertx vertx, HttpConnection connection, Duration period) {
        long timer = vertx.setPeriodic(period.toMillis(), id -> {
            try {
                connection.ping(Buffer.buffer(new byte[Long.BYTES]));
            } catch (UnsupportedOperationException http1) {
                // Then a quiet watch is taken for a dead one, and kube-scheduler resumes it.
                vertx.cancelTimer(id);
            }
        });
        connection.closeHandler(_ -> vertx.cancelTimer(timer));
    }

    /** @param uri a path, with its leading slash, and a query */
    Future<HttpClientRequest> request(HttpMethod method, String uri, MultiMap headers) {
        try {
            // The kubelet replaces the token, which is in memory and so quick to read.
            headers.set("Authorization", "Bearer " + Files.readString(token).strip());
        } catch (IOException unreadable) {
            return Future.failedFuture(unreadable);
        }
        return client.request(new RequestOptions()
                .setMethod(method)
                .setAbsoluteURI(server + uri.substring(1))
                .setHeaders(headers));
    }
}
