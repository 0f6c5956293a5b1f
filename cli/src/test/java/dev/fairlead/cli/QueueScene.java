package dev.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.Identity;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The cluster in which the commands of queue/commands.txt were recorded, behind a {@link LoopbackCluster}. */
final class QueueScene {
    static final Path FILES = Path.of("src/test/resources/queue");

    private static final String PROXY = LiveApi.proxyPath("fairlead", "");
    private static final Pattern WORD = Pattern.compile("(?:[^ ']|'[^']*')+");
    private static final List<HasMetadata> OBJECTS = objects();
    private static final Moment MOMENT = moment();

    private final LoopbackCluster cluster;
    private final Path kubeconfig;

    QueueScene(LoopbackCluster cluster, Path folder) throws IOException {
        this.cluster = cluster;
        kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
            current-context: lab
            contexts: [{name: lab, context: {cluster: lab, namespace: lab}}]
            clusters: [{name: lab, cluster: {server: 'http://127.0.0.1:%d', insecure-skip-tls-verify: true}}]
            """.formatted(cluster.port()));
        cluster.on(PROXY, QueueScene::asOperator);
        cluster.on("GET /apis/fairlead.dev/\\w+/\\w+$", QueueScene::list);
        Map<String, String> requests = new HashMap<>();
        cluster.on("/batchjobs/", request -> {
            if (request.method().equals("PATCH")) {
                requests.put(request.name(), LoopbackCluster.requestIn(request));
            }
            Map<String, Object> receipt = Map.of("value", requests.get(request.name()), "accepted", true);
            return Answer.of(Map.of("status", Map.of("request", receipt)));
        });
    }

    /** Runs a command as alice. It may begin with variables, and have words in single quotes. */
    Run run(String command, String input) {
        List<String> words = new ArrayList<>(WORD.matcher(command)
                .results()
                .map(word -> word.group().replace("'", ""))
                .toList());
        Map<String, String> variables =
                new HashMap<>(Map.of("KUBECONFIG", kubeconfig.toString(), "FAIRLEAD_LIVE_TIMEOUT", "600"));
        while (words.getFirst().contains("=")) {
            String[] parts = words.removeFirst().split("=", 2);
            variables.put(parts[0], parts[1]);
        }
        return Run.of(variables, input, Clock.fixed(Scene.NOW, ZoneOffset.UTC), words.toArray(String[]::new));
    }

    Run run(String command) {
        return run(command, "");
    }

    /** What the commands have asked of jobs, such as {@code sweep cancel 0}. */
    List<String> requests() {
        return cluster.requests("PATCH").stream()
                .map(patch ->
                        patch.name() + " " + LoopbackCluster.requestIn(patch).replaceFirst(" #.*", ""))
                .toList();
    }

    private static Answer list(Request request) {
        return Answer.of(Map.of(
                "items",
                OBJECTS.stream()
                        .filter(object -> object.getPlural().equals(request.name()))
                        .toList()));
    }

    private static Answer asOperator(Request request) {
        String route = request.path().substring(PROXY.length());
        if (!route.equals(LiveApi.HISTORY)) {
            return Answer.of(new LiveView().answer(route, request.query(), MOMENT));
        }
        JobQuery query = JobQuery.parse(request.query()).with(JobQuery.Flag.DETAIL);
        JobList list =
                (JobList) new LiveView().answer(LiveApi.JOBS, query.on("").substring(1), MOMENT);
        return Answer.of(new JobList(
                list.now(), list.jobs().stream().map(QueueScene::withSteps).toList(), List.of()));
    }

    /** Job 4 has a step that runs, and one that has failed. No node has told of the other jobs. */
    private static JobRow withSteps(JobRow row) {
        if (row.id() != 4) {
            return row;
        }
        long start = row.start();
        Measurements none = Measurements.NONE;
        List<StepRow> steps = List.of(
                new StepRow("batch", "batch", SlurmState.RUNNING, start, null, null, null, 1, 16, 4, 1, "gpu01", none),
                new StepRow("0", "sleep", SlurmState.RUNNING, start, null, null, null, 2, 32, 8, 2, "gpu[01-02]", none),
                new StepRow("1", "false", SlurmState.FAILED, start, start, 1, null, 1, 1, 0, 1, "gpu01", none));
        return row.withMeasured(new MeasuredUsage(false, none, List.of(), 1, steps));
    }

    private static List<HasMetadata> objects() {
        List<HasMetadata> objects = Scene.site(FILES.resolve("site"));
        JsonNode file = Serialization.unmarshal(TextFile.read(FILES.resolve("jobs.yaml")), JsonNode.class);
        for (var kind : List.of(Identity.class, Node.class, GpuInventory.class, BatchJob.class)) {
            file.path(kind.getSimpleName())
                    .forEach(json -> objects.add(Json.mapper().convertValue(json, kind)));
        }
        return objects;
    }

    private static Moment moment() {
        Moment plain = Scene.moment(OBJECTS);
        Instant before = Scene.NOW.minusSeconds(63);
        List<Reservation> reservations = List.of(
                reservation("course", before, Duration.ofDays(3), "cpu04", false),
                reservation("repair-of-rack", before, Duration.ofMinutes(90), "cpu06", true),
                reservation("upgrade", before.plus(Duration.ofDays(9)), Duration.ofMinutes(10), "gpu04", false));
        return new Moment(
                plain.rules(), plain.snapshot().with(reservations), plain.plan(), plain.jobs(), plain.reader());
    }

    private static Reservation reservation(String name, Instant start, Duration span, String node, boolean repair) {
        return new Reservation(name, start, start.plus(span), Set.of(node), Set.of("carol"), Set.of(), repair);
    }
}
