package dev.fairlead.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Headless Chromium, through its DevTools protocol. All tests share one, which ends with their JVM. */
final class Browser implements WebSocket.Listener {
    private static Browser shared;

    private final BlockingQueue<JsonNode> answers = new LinkedBlockingQueue<>();
    private final StringBuilder message = new StringBuilder();
    private final Process process;
    private final WebSocket socket;
    private int requests;

    static synchronized Browser shared() {
        try {
            if (shared == null) {
                Path target = Files.createDirectories(Path.of("target").toAbsolutePath());
                shared = new Browser(Files.createTempDirectory(target, "chromium"));
            }
            return shared;
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException("Chromium did not start", failure);
        }
    }

    private Browser(Path profile) throws IOException, InterruptedException {
        process = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--remote-debugging-port=0",
                        "--user-data-dir=" + profile,
                        "about:blank")
                .redirectErrorStream(true)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        String greeting = process.inputReader()
                .lines()
                .filter(line -> line.startsWith("DevTools listening"))
                .findFirst()
                .orElseThrow();
        // Or its log would fill the pipe, and it would stand still.
        Thread.ofPlatform().daemon().start(() -> process.inputReader().lines().forEach(_ -> {}));
        HttpClient http = HttpClient.newHttpClient();
        URI open = URI.create(
                "http://" + URI.create(greeting.replaceFirst(".* ", "")).getAuthority() + "/json/new");
        String tab = http.send(
                        HttpRequest.newBuilder(open)
                                .PUT(HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .body();
        socket = http.newWebSocketBuilder()
                .buildAsync(
                        URI.create(Json.mapper()
                                .readTree(tab)
                                .path("webSocketDebuggerUrl")
                                .asText()),
                        this)
                .join();
        call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
        call("Emulation.setTimezoneOverride", Map.of("timezoneId", "UTC"));
        call("Emulation.setLocaleOverride", Map.of("locale", "en-US"));
        call("Page.enable", Map.of());
        call("Page.addScriptToEvaluateOnNewDocument", Map.of("source", resource("harness.js")));
    }

    static String resource(String name) {
        try (InputStream script = Browser.class.getResourceAsStream(name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The result of a method of the protocol, which must not fail. */
    JsonNode call(String method, Map<String, ?> parameters) {
        JsonNode answer = send(method, parameters);
        assertThat(answer.has("result"))
                .as("%s: %s", method, answer.path("error"))
                .isTrue();
        return answer.path("result");
    }

    /** The whole answer, with its result or its error. */
    JsonNode send(String method, Map<String, ?> parameters) {
        post(method, parameters);
        return nextAnswer(method);
    }

    /** Sends all before it waits for any. */
    void callTogether(String method, List<Map<String, ?>> each) {
        each.forEach(parameters -> post(method, parameters));
        each.forEach(_ -> assertThat(nextAnswer(method).get("error")).isNull());
    }

    private void post(String method, Map<String, ?> parameters) {
        Map<String, ?> request = Map.of("id", ++requests, "method", method, "params", parameters);
        socket.sendText(Json.mapper().valueToTree(request).toString(), true).join();
    }

    private JsonNode nextAnswer(String method) {
        try {
            return requireNonNull(answers.poll(5, TimeUnit.MINUTES), () -> "Chromium did not answer " + method);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        message.append(part);
        if (last && message.indexOf("{\"id\"") == 0) {
            try {
                answers.add(Json.mapper().readTree(message.toString()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        message.setLength(last ? 0 : message.length());
        from.request(1);
        return null;
    }

    private void stop() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
