package dev.fairlead.plugin;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.measured.NodeUsage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Supplier;

/** The probes, the metrics and what jobs use. A faulty card or driver fails no probe, since no restart would help. */
final class StatusServer {
    private static final Duration STUCK = Duration.ofMinutes(3);

    private volatile long lastTurn = System.nanoTime();
    private volatile boolean ready;

    StatusServer(int port, Supplier<String> metrics, HttpHandler usage) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(port), 0);
        server.createContext("/readyz", exchange -> reply(exchange, ready, ""));
        server.createContext("/livez", exchange -> reply(exchange, System.nanoTime() - lastTurn < STUCK.toNanos(), ""));
        server.createContext("/metrics", exchange -> reply(exchange, true, metrics.get()));
        server.createContext(NodeUsage.PATH, usage);
        server.setExecutor(Thread::startVirtualThread);
        server.start();
    }

    void turned() {
        lastTurn = System.nanoTime();
        ready = true;
    }

    private static void reply(HttpExchange exchange, boolean well, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(well ? HTTP_OK : HTTP_UNAVAILABLE, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
