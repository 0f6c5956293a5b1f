package dev.fairlead.plugin.usage;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Answers at {@link NodeUsage#PATH}, for the jobs whose uids the caller knows. It lists none, since any pod may ask and
 * only those who may read a job can learn its uid.
 */
public record UsageHandler(PodMeters meters) implements HttpHandler {
    private static final Pattern ATTEMPT = Pattern.compile(NodeUsage.JOB_PARAMETER + "=([\\w-]{1,64})\\.(\\d{1,9})");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String query = exchange.getRequestURI().getQuery();
            Set<AttemptKey> attempts = new HashSet<>();
            for (String parameter : Objects.requireNonNullElse(query, "").split("&", -1)) {
                Matcher attempt = ATTEMPT.matcher(parameter);
                if (!attempt.matches()) {
                    refuse(exchange);
                    return;
                }
                attempts.add(new AttemptKey(attempt.group(1), Integer.parseInt(attempt.group(2))));
            }
            NodeUsage usage = meters.of(attempts);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(HTTP_OK, 0);
            usage.writeTo(exchange.getResponseBody());
        }
    }

    private static void refuse(HttpExchange exchange) throws IOException {
        byte[] text = "name each job as job=UID.ATTEMPT, with a BatchJob's uid and the number of its attempt\n"
                .getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(HTTP_BAD_REQUEST, text.length);
        exchange.getResponseBody().write(text);
    }
}
