package dev.fairlead.extender;

import static dev.fairlead.extender.PodFiltersTest.ADOPTED;
import static dev.fairlead.extender.PodFiltersTest.BOUND;
import static dev.fairlead.extender.PodFiltersTest.WAITING;
import static dev.fairlead.extender.PodFiltersTest.event;
import static dev.fairlead.extender.PodFiltersTest.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PfxOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A stand-in for the API server speaks HTTP/2 over TLS, behind a relay that can stop without a word. */
@Timeout(60)
class ApiProxyTest {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String WATCH = "/api/v1/pods?watch=true";
    private static final Duration NEVER = Duration.ofMinutes(10);

    private static PfxOptions certificate;

    private final Vertx vertx = Vertx.vertx();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<NetSocket> relayed = new CopyOnWriteArrayList<>();
    private String proxy;

    @TempDir
    Path secrets;

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        String store = folder.resolve("store.p12").toString();
        var keytool = new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool", "-keystore", store);
        keytool.command().addAll(List.of("-genkeypair -keyalg EC -dname CN=localhost -storepass secret".split(" ")));
        assertThat(keytool.start().waitFor()).isZero();
        certificate = new PfxOptions().setPath(store).setPassword("secret");
    }

    @AfterEach
    void close() {
        http.shutdownNow();
        await(vertx.close());
    }

    @Test
    void aRequestGoesOnWithTheCurrentTokenAndNoOtherIdentity() throws Exception {
        serve(
                NEVER,
                NEVER,
                request -> request.body()
                        .onSuccess(body -> request.response()
                                .setStatusCode(201)
                                .putHeader("Content-Type", request.getHeader("Accept"))
                                .end("%s %s %s %s %s"
                                        .formatted(
                                                request.method(),
                                                request.uri(),
                                                request.getHeader("Authorization"),
                                                request.getHeader("Impersonate-User"),
                                                body))));
        HttpRequest post = request("/api/v1/namespaces/a/events?x=a%3Db")
                .headers("Accept", "application/vnd.kubernetes.protobuf", "Impersonate-User", "admin")
                .POST(HttpRequest.BodyPublishers.ofString("body"))
                .build();

        var answer = http.send(post, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).isEqualTo(201);
        assertThat(answer.headers().firstValue("Content-Type")).hasValue("application/vnd.kubernetes.protobuf");
        assertThat(answer.body()).isEqualTo("POST /api/v1/namespaces/a/events?x=a%3Db Bearer first null body");

        Files.writeString(secrets.resolve("token"), "second");
        assertThat(http.send(post, HttpResponse.BodyHandlers.ofString()).body()).contains("Bearer second");
    }

    @Test
    void onlyListsOfPodsAreFiltered() throws Exception {
        serve(NEVER, NEVER, request -> request.response().end(list(WAITING, BOUND)));

        assertThat(get("/api/v1/pods?limit=500").readLine()).isEqualTo(list(BOUND));
        assertThat(get("/api/v1/nodes").readLine()).isEqualTo(list(WAITING, BOUND));
    }

    @Test
    void aWatchIsPassedOnAsItComesAndEndsWithItsClient() throws Exception {
        var opened = new CompletableFuture<HttpServerResponse>();
        var closed = new CompletableFuture<String>();
        serve(NEVER, NEVER, request -> {
            request.response().closeHandler(_ -> closed.complete(request.getHeader("Accept")));
            opened.complete(begin(request));
        });

        try (BufferedReader watch = get(WATCH)) {
            opened.get().write(event("ADDED", WAITING) + event("MODIFIED", ADOPTED));
            assertThat(watch.readLine() + "\n").isEqualTo(event("MODIFIED", ADOPTED));
        }
        assertThat(closed.get()).isEqualTo("application/json");
    }

    @Test
    void aWatchThatStallsIsBrokenOff() throws Exception {
        serve(NEVER, Duration.ofSeconds(4), ApiProxyTest::begin);

        assertThatIOException().isThrownBy(get(WATCH)::readLine);
    }

    @Test
    void aQuietWatchLastsUntilItsConnectionDiesWithoutAWord() throws Exception {
        serve(Duration.ofSeconds(1), NEVER, request -> {
            HttpServerResponse response = begin(request);
            vertx.setTimer(4000, _ -> response.write(event("ADDED", BOUND)));
        });
        BufferedReader watch = get(WATCH);
        assertThat(watch.readLine()).contains(BOUND);

        relayed.forEach(NetSocket::pause);

        assertThatIOException().isThrownBy(watch::readLine);
        get(WATCH).close();
    }

    @Test
    void anAnswerThatIsNotReadIsNotPiledUp() throws Exception {
        String part = "x".repeat(1 << 16);
        long size = 1024L * part.length();
        var sent = new AtomicLong();
        serve(NEVER, NEVER, request -> {
            HttpServerResponse response = begin(request);
            Handler<Void> fill = _ -> {
                while (!response.ended() && !response.writeQueueFull()) {
                    var _ = sent.addAndGet(part.length()) < size ? response.write(part) : response.end(part);
                }
            };
            response.drainHandler(fill);
            fill.handle(null);
        });

        BufferedReader answer = get("/api/v1/nodes");
        long before;
        do {
            before = sent.get();
            Thread.sleep(1000);
        } while (sent.get() > before);

        assertThat(sent).hasValueLessThan(size / 2);
        assertThat(answer.skip(Long.MAX_VALUE)).isEqualTo(size);
    }

    @Test
    void aRequestThatGetsNoAnswerIsToBeTriedAgain() throws Exception {
        serve(NEVER, NEVER, request -> request.connection().close());

        var answer = http.send(request(WATCH).build(), HttpResponse.BodyHandlers.ofString());

        assertThat(answer.statusCode()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
    }

    private void serve(Duration pingPeriod, Duration longestSilence, Handler<HttpServerRequest> api)
            throws IOException {
        var tls = new HttpServerOptions().setSsl(true).setUseAlpn(true).setKeyCertOptions(certificate);
        int server = await(vertx.createHttpServer(tls).requestHandler(api).listen(0, LOOPBACK))
                .actualPort();
        var client = vertx.createNetClient();
        var relay = vertx.createNetServer().connectHandler(near -> {
            near.pause();
            client.connect(server, LOOPBACK).onSuccess(far -> {
                relayed.addAll(List.of(near, far));
                near.pipeTo(far);
                far.pipeTo(near);
            });
        });
        var upstream = new Upstream(
                vertx,
                new HttpClientOptions().setTrustOptions(certificate),
                "https://localhost:" + await(relay.listen(0, LOOPBACK)).actualPort() + "/",
                Files.writeString(secrets.resolve("token"), "first\n"),
                pingPeriod);
        int port = ApiProxy.listen(vertx, upstream, LOOPBACK, 0, longestSilence).actualPort();
        proxy = "http://" + LOOPBACK + ":" + port;
    }

    private static HttpServerResponse begin(HttpServerRequest request) {
        request.response().setChunked(true).write("");
        return request.response();
    }

    private BufferedReader get(String path) throws IOException, InterruptedException {
        HttpResponse<InputStream> answer = http.send(request(path).build(), HttpResponse.BodyHandlers.ofInputStream());
        assertThat(answer.statusCode()).isEqualTo(200);
        return new BufferedReader(new InputStreamReader(answer.body(), StandardCharsets.UTF_8));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(proxy + path));
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
