package dev.fairlead.extender;

import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One request of kube-scheduler on its way to the API server, and the answer on its way back. One thread runs it. */
final class ProxyExchange {
    private static final Logger LOG = Logger.getLogger(ProxyExchange.class);
    private static final Pattern PODS = Pattern.compile("/api/v1/(namespaces/[^/]+/)?pods");
    private static final List<String> REQUEST_HEADERS =
            List.of("Accept", "Accept-Encoding", "Content-Type", "User-Agent");
    private static final List<String> RESPONSE_HEADERS =
            List.of("Content-Encoding", "Content-Type", "Retry-After", "Warning");

    private final Vertx vertx;
    private final HttpServerRequest request;
    private final HttpServerResponse response;
    private final boolean readsPods;
    private @Nullable HttpClientRequest forwarded;
    private long timer;
    private long heard = System.nanoTime();
    private boolean over;

    ProxyExchange(Vertx vertx, HttpServerRequest request) {
        this.vertx = vertx;
        this.request = request;
        this.response = request.response();
        this.readsPods = request.method().equals(HttpMethod.GET)
                && PODS.matcher(request.path()).matches();
    }

    /** @param longestSilence for how long the answer may stall before it is broken off */
    void start(Upstream upstream, Duration longestSilence) {
        timer = vertx.setPeriodic(longestSilence.toMillis() / 4, _ -> {
            if (System.nanoTime() - heard > longestSilence.toNanos()) {
                fail(new TimeoutException("the answer has stalled"));
            }
        });
        response.closeHandler(_ -> abandon());
        MultiMap headers = copy(REQUEST_HEADERS, request.headers(), MultiMap.caseInsensitiveMultiMap());
        if (readsPods) {
            // kube-scheduler prefers protobuf, but reads whatever it is sent.
            headers.set("Accept", "application/json").remove("Accept-Encoding");
        }
        request.body()
                .compose(body -> upstream.request(request.method(), request.uri(), headers)
                        .onSuccess(opened -> send(opened, body)))
                .onFailure(this::fail);
    }

    private void send(HttpClientRequest opened, Buffer body) {
        forwarded = opened;
        opened.exceptionHandler(this::fail);
        if (over) {
            opened.reset();
        } else {
            (body.length() == 0 ? opened.send() : opened.send(body)).onComplete(this::relay, this::fail);
        }
    }

    private void relay(HttpClientResponse answer) {
        answer.exceptionHandler(this::fail);
        if (over) {
            return;
        }
        try {
            BodyFilter filter = filterFor(answer);
            answer.handler(chunk -> relay(answer, filter, chunk));
        } catch (IOException failure) {
            fail(failure);
            return;
        }
        answer.endHandler(_ -> {
            if (finish()) {
                response.end();
            }
        });
        copy(RESPONSE_HEADERS, answer.headers(), response.headers());
        // This sends the headers, which a watch waits for.
        response.setStatusCode(answer.statusCode()).setChunked(true).write(Buffer.buffer());
    }

    private BodyFilter filterFor(HttpClientResponse answer) throws IOException {
        if (!readsPods || answer.statusCode() != 200) {
            return BodyFilter.NONE;
        }
        return Boolean.parseBoolean(request.getParam("watch")) ? new PodWatchFilter() : new PodListFilter();
    }

    private void relay(HttpClientResponse answer, BodyFilter filter, Buffer chunk) {
        if (over) {
            return;
        }
        heard = System.nanoTime();
        try {
            response.write(filter.next(chunk));
        } catch (IOException unreadable) {
            fail(unreadable);
            return;
        }
        if (response.writeQueueFull()) {
            answer.pause();
            response.drainHandler(_ -> answer.resume());
        }
    }

    private void fail(Throwable failure) {
        if (!abandon()) {
            return;
        }
        LOG.infof("kube-scheduler's %s %s is broken off: %s", request.method(), request.path(), failure);
        if (response.headWritten()) {
            // A proper end would pass half an answer off as whole.
            request.connection().close();
        } else {
            response.setStatusCode(503).putHeader("Retry-After", "1").end("the API server is out of reach: " + failure);
        }
    }

    private boolean abandon() {
        boolean first = finish();
        if (first && forwarded != null) {
            forwarded.reset();
        }
        return first;
    }

    /** Returns whether the exchange was still going on. */
    private boolean finish() {
        boolean first = !over;
        over = true;
        vertx.cancelTimer(timer);
        return first;
    }

    private static MultiMap copy(List<String> names, MultiMap from, MultiMap to) {
        names.forEach(name -> from.getAll(name).forEach(value -> to.add(name, value)));
        return to;
    }
}
