package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.Json;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** An API server on loopback that holds the {@link Scene}, and behind which the live API's own engine answers. */
final class LoopbackCluster implements BeforeEachCallback, AfterEachCallback {
    private static final List<HasMetadata> OBJECTS = Scene.objects();
    private static final Moment MOMENT = Scene.moment(OBJECTS);
    private static final String PROXY = LiveApi.proxyPath("fairlead", "");
    private static final String TOKEN = "token";

    record Request(String method, String path, String query, JsonNode body) {
        /** Of the object or the collection. */
        String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /** A body that is a string is sent as it is, and any other as JSON. */
    record Answer(int status, Object body) {
        static Answer of(Object body) {
            return new Answer(200, body);
        }

        static Answer refusal(int status, String message) {
            return new Answer(status, Map.of("message", message));
        }
    }

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Map<String, Function<Request, Answer>> overrides = new ConcurrentHashMap<>();
    private final Map<String, String> annotations = new ConcurrentHashMap<>();
    private final LiveView view = new LiveView();
    private HttpServer server;
    private Path kubeconfig;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {

        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", this::serve);
        // An answer that is held back, such as a log, must hold up no other.
        server.setExecutor(task -> Thread.ofVirtual().start(task));
        server.start();
        kubeconfig = Files.writeString(Files.createTempFile("kubeconfig", null), """
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, namespace: lab}}]
                clusters: [{name: lab, cluster: {server: 'http://127.0.0.1:%d', insecure-skip-tls-verify: true}}]
                """.formatted(
                        server.getAddress().getPort()));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        server.stop(0);
        Files.delete(kubeconfig);
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** Runs a command as alice. Its words are split at spaces. */
    Run run(String command) {
        return Run.of(
                Map.of("KUBECONFIG", kubeconfig.toString(), "FAIRLEAD_LIVE_TIMEOUT", "600"),
                "",
                Clock.fixed(Scene.NOW, ZoneOffset.UTC),
                command.split(" ", -1));
    }

    Run runWith(Map<String, String> variables, List<String> words) {
        Map<String, String> all = new HashMap<>(variables);
        all.putAll(Map.of("KUBECONFIG", kubeconfig.toString(), "FAIRLEAD_LIVE_TIMEOUT", "600"));
        return Run.of(all, "", Clock.fixed(Scene.NOW, ZoneOffset.UTC), words.toArray(String[]::new));
    }

    /** What a command prints, which must succeed without a warning, less the spaces at the ends of lines. */
    String output(String command) {
        Run run = run(command);
        assertThat(run.err()).isEmpty();
        assertThat(run.code()).isZero();
        return run.out().replaceAll("(?m) +$", "");
    }

    /** The JSON that a command prints. */
    JsonNode json(String command) throws IOException {
        return Json.mapper().readTree(output(command));
    }

    /** Asserts what the command's JSON has, whatever other keys stand beside those. */
    void assertJsonHas(String command, JsonNode expected) throws IOException {
        JsonNode printed = json(command);
        keepKeysOf(expected, printed);
        assertThat(printed).isEqualTo(expected);
    }

    private static void keepKeysOf(JsonNode expected, JsonNode printed) {
        if (printed instanceof ObjectNode object) {
            object.retain(expected.propertyStream().map(Map.Entry::getKey).toList());
            object.forEachEntry((key, value) -> keepKeysOf(expected.path(key), value));
        } else {
            IntStream.range(0, printed.size()).forEach(at -> keepKeysOf(expected.path(at), printed.get(at)));
        }
    }

    /** Expected JSON, written as YAML to spare the quotes. */
    static JsonNode tree(String yaml) throws IOException {
        return new YAMLMapper().readTree(yaml);
    }

    /** Answers in another way wherever the pattern is found in a request's method and path. */
    void on(String pattern, Function<Request, Answer> answer) {
        overrides.put(pattern, answer);
    }

    void stopOperator() {
        on(PROXY, _ -> Answer.refusal(503, "no endpoints available"));
    }

    List<Request> requests(String method) {
        return requests.stream()
                .filter(request -> request.method.equals(method))
                .toList();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Request request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getPath(),
                    requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
                    Json.mapper().readTree(exchange.getRequestBody()));
            requests.add(request);
            boolean hasToken = TOKEN.equals(exchange.getRequestHeaders().getFirst(LiveApi.TOKEN_HEADER));
            Answer answer =
                    request.path.startsWith(PROXY) && !hasToken ? Answer.refusal(403, "no token") : answer(request);
            // On a connection that is kept, Nagle's algorithm would hold each body back for 40 ms.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.status, 0);
            exchange.getResponseBody()
                    .write(
                            answer.body instanceof String text
                                    ? text.getBytes(UTF_8)
                                    : Json.mapper().writeValueAsBytes(answer.body));
        }
    }

    private Answer answer(Request request) {
        Function<Request, Answer> handler = overrides.entrySet().stream()
                .filter(override -> Pattern.compile(override.getKey())
                        .matcher(request.method + " " + request.path)
                        .find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(request.path.startsWith(PROXY) ? this::asOperator : this::asApiServer);
        try {
            return handler.apply(request);
        } catch (IllegalArgumentException bad) {
            return Answer.refusal(400, bad.getMessage());
        } catch (NoSuchElementException absent) {
            return Answer.refusal(404, absent.getMessage());
        } catch (RuntimeException fault) {
            // The JDK's server would only hang up, and the test's failure would not say why.
            return Answer.refusal(500, fault + " at " + List.of(fault.getStackTrace()));
        }
    }

    private Answer asOperator(Request request) {
        String route = request.path.substring(PROXY.length());
        if (!route.equals(LiveApi.HISTORY)) {
            return Answer.of(view.answer(route, request.query, MOMENT));
        }
        // The cluster still holds every job, so history has nothing to add. The operator's HistoryTest has the rest.
        JobQuery query = JobQuery.parse(request.query).with(JobQuery.Flag.DETAIL);
        query = query.values(JobQuery.Filter.STATE).isEmpty() ? query.inAnyState() : query;
        return Answer.of(view.answer(LiveApi.JOBS, query.on("").substring(1), MOMENT));
    }

    private Answer asApiServer(Request request) {
        String name = request.name();
        if (request.path.equals(LiveApi.LOCATOR_PATH)) {
            return Answer.of(
                    Map.of("metadata", Map.of("annotations", Map.of(LiveApi.NAMESPACE_ANNOTATION, "fairlead"))));
        } else if (request.path.equals(LiveApi.secretPath("fairlead"))) {
            return Answer.of(Map.of("data", Map.of(LiveApi.SECRET_KEY, TOKEN.getBytes(UTF_8))));
        } else if (name.equals("selfsubjectreviews")) {
            return Answer.of(Map.of("status", Map.of("userInfo", Map.of("username", "alice"))));
        } else if (request.path.contains("/batchjobs/")) {
            return asJob(request, name);
        }
        return Answer.of(
                request.method.equals("GET")
                        ? Map.of(
                                "items",
                                OBJECTS.stream()
                                        .filter(object -> object.getPlural().equals(name))
                                        .toList())
                        : request.body);
    }

    /** Only a job's owner may change it, and the operator accepts every request at once. */
    private Answer asJob(Request request, String name) {
        BatchJob job = MOMENT.jobs().stream()
                .filter(each -> each.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
        if (request.method.equals("PATCH")) {
            if (!job.getStatus().user.equals("alice")) {
                return Answer.refusal(403, "it is another's");
            }
            annotations.put(name, requestIn(request));
        }
        return Answer.of(Map.of("status", Map.of("request", Map.of("value", annotations.get(name), "accepted", true))));
    }

    static String requestIn(Request patch) {
        return patch.body
                .at("/metadata/annotations")
                .path(Fairlead.REQUEST_ANNOTATION)
                .asText();
    }
}
