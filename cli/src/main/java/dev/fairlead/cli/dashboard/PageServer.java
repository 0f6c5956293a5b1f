package dev.fairlead.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Serves the page on loopback, under a path that neither another user of the machine nor another site can guess. */
final class PageServer implements AutoCloseable {
    private static final String ONLY_ITSELF =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");
    private static final Pattern FILE = Pattern.compile("[a-z]+\\.(html|css|js)");
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", ONLY_ITSELF,
            "X-Content-Type-Options", "nosniff",
            "Cache-Control", "no-store",
            "Referrer-Policy", "no-referrer");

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

    /** Redirects to the page once. It is for a browser's command line, which every user of the machine can read. */
    URI singleUseAddress() {
        String path = "/" + UUID.randomUUID();
        AtomicBoolean used = new AtomicBoolean();
        server.createContext(path, exchange -> {
            if (used.getAndSet(true)) {
                sendText(exchange, 410, "This address has been used. Open the one that fairlead dashboard printed.");
            } else {
                exchange.getResponseHeaders().set("Location", root);
                sendText(exchange, 303, root);
            }
        });
        return address().resolve(path);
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
        } else if (name.equals("job")) {
            sendJson(exchange, () -> reader.job(parameter(exchange, "id"), zoneOf(parameter(exchange, "zone"))));
        } else {
            sendText(exchange, 404, "There is no such page.");
        }
    }

    /** Empty if the query lacks it. */
    private static String parameter(HttpExchange exchange, String name) {
        String query = requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        return Stream.of(query.split("&", -1))
                .filter(pair -> pair.startsWith(name + "="))
                .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                .findFirst()
                .orElse("");
    }

    /** The browser's, which through ssh may differ from this machine's. */
    private static ZoneId zoneOf(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException _) {
            return ZoneId.systemDefault();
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
            HEADERS.forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
