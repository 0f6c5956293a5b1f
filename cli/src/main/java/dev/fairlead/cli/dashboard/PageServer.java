package dev.fairlead.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the page on loopback, under a path that neither another user of the machine nor another site can guess. */
final class PageServer implements AutoCloseable {
    private static final String ONLY_ITSELF =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");
    private static final Pattern FILE = Pattern.compile("[a-z]+\\.(html|css|js)");
    private static final String JOB = "jobs/";

    private final String root = "/" + UUID.randomUUID() + "/";
    private final ClusterReader reader;
    private final HttpServer server;

    PageServer(int port, ClusterReader reader) throws IOException {
        this.reader = reader;
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), 0);
        server.createContext(root, this::answer);
        // A request to a cluster that has gone silent must hold up no other.
        server.setExecutor(task -> Thread.ofPlatform().daemon().start(task));
        server.start();
    }

    URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + root);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String name =
                exchange.getRequestURI().getPath().substring(root.length()).replaceFirst("^$", "index.html");
        Matcher file = FILE.matcher(name);
        URL resource = file.matches() ? PageServer.class.getResource(name) : null;
        if (!exchange.getRequestMethod().equals("GET")) {
            sendText(exchange, 405, "The dashboard is read-only.");
        } else if (resource != null) {
            try (InputStream bytes = resource.openStream()) {
                send(exchange, 200, requireNonNull(TYPES.get(file.group(1))), bytes.readAllBytes());
            }
        } else if (name.equals("contents")) {
            sendJson(exchange, reader::contents);
        } else if (name.startsWith(JOB)) {
            sendJson(exchange, () -> reader.job(name.substring(JOB.length())));
        } else {
            sendText(exchange, 404, "There is no such page.");
        }
    }

    private static void sendJson(HttpExchange exchange, Supplier<Object> answer) throws IOException {
        try {
            send(exchange, 200, "application/json", Json.mapper().writeValueAsBytes(answer.get()));
        } catch (RuntimeException failure) {
            // The JDK's server would only hang up, and the page could not say why.
            sendText(exchange, 502, String.valueOf(failure.getMessage()));
        }
    }

    private static void sendText(HttpExchange exchange, int status, String text) throws IOException {
        send(exchange, status, "text/plain", text.getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        try (exchange) {
            Map.of(
                            "Content-Type",
                            type + "; charset=utf-8",
                            "Content-Security-Policy",
                            ONLY_ITSELF,
                            "X-Content-Type-Options",
                            "nosniff",
                            "Cache-Control",
                            "no-store",
                            "Referrer-Policy",
                            "no-referrer")
                    .forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
