package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A {@link LoopbackCluster} in which each job has a pod on gpu01 and one on gpu02. A new job gets the number 21 and runs
 * at once. Alice has no rights of her own to any pod.
 */
final class EnterableCluster implements BeforeEachCallback, AfterEachCallback {
    final LoopbackCluster api = new LoopbackCluster();

    /** What the jobs have been asked, less the sender. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    final CompletableFuture<String> access = new CompletableFuture<>();
    final CompletableFuture<String> cancel = new CompletableFuture<>();
    final Map<String, String> variables = new HashMap<>();
    LoopbackPods pods;

    /** Those of every job. */
    volatile String spec = "user: alice, script: x";

    volatile String status = "state: Running, reason: None, lastAttempt: 1, startTime: t";

    /** The operator's answer to every request, or empty if it carries them out. */
    volatile String refusal = "";

    volatile String phase = "Running";

    private volatile String lastRequest = "";
    private Path kubeconfig;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        api.beforeEach(context);
        pods = new LoopbackPods(api.port());
        pods.isAllowed = () -> refusal.isEmpty() && requests.stream().anyMatch(asked -> asked.startsWith("access "));
        kubeconfig = Files.write(Files.createTempFile("kubeconfig", null), """
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, namespace: lab}}]
                clusters: [{name: lab, cluster: {server: 'http://127.0.0.1:%d', insecure-skip-tls-verify: true}}]
                """.formatted(pods.port())
                .getBytes(UTF_8));
        variables.putAll(
                Map.of("KUBECONFIG", kubeconfig.toString(), "FAIRLEAD_LIVE_TIMEOUT", "600", "PATH", "/usr/bin:/bin"));
        api.on("/batchjobs/", this::asJob);
        api.on("GET .*/namespaces/[^/]+/batchjobs$", request -> list(request, List.of(job())));
        api.on("/pods/[^/]+$", request -> Answer.of(pod(request.name())));
        api.on("/log$", _ -> Answer.of(""));
        api.on("/pods$", request -> {
            String id = request.query().replaceFirst(".*job-id%3D(\\d+).*|.*", "$1");
            return list(request, List.of(pod("job-0" + id + "-1-0"), pod("job-0" + id + "-1-1")));
        });
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        pods.close();
        Files.delete(kubeconfig);
        api.afterEach(context);
    }

    Run run(String input, String... words) {
        return Run.of(variables, input, Clock.fixed(Scene.NOW, ZoneOffset.UTC), words);
    }

    /** With no input. Its words are split at spaces. */
    Run run(String command) {
        return run("", command.split(" ", -1));
    }

    JsonNode submittedSpec() {
        return api.requests("POST").stream()
                .filter(request -> request.name().equals("batchjobs"))
                .findFirst()
                .orElseThrow()
                .body()
                .path("spec");
    }

    /** A watch ends at once, after which the client lists again. */
    private static Answer list(Request request, List<JsonNode> items) {
        return Answer.of(request.query().contains("watch=true") ? "" : Map.of("items", items));
    }

    private Answer asJob(Request request) {
        if (request.method().equals("PATCH")) {
            lastRequest = LoopbackCluster.requestIn(request);
            requests.add(lastRequest.replaceFirst(" #.*", ""));
            (lastRequest.startsWith("cancel") ? cancel : access).complete(lastRequest);
        }
        return Answer.of(job());
    }

    private JsonNode job() {
        ObjectNode job =
                Serialization.unmarshal("spec: {" + spec + "}\nstatus: {id: 21, " + status + "}", ObjectNode.class);
        job.withObject("/status/request")
                .put("value", lastRequest)
                .put("accepted", refusal.isEmpty())
                .put("message", refusal);
        return job;
    }

    JsonNode pod(String name) {
        String[] parts = name.split("-", -1);
        int rank = Integer.parseInt(parts[3]);
        ObjectNode pod = Serialization.unmarshal("""
                metadata: {name: %s, namespace: lab, annotations: {fairlead.dev/container: job}}
                spec:
                  nodeName: gpu0%d
                  containers:
                    - name: sidecar
                    - name: job
                      env:
                        - {name: SLURM_JOB_ID, value: '21'}
                        - {name: SLURM_JOB_NAME, value: a$$b}
                        - {name: SLURM_JOB_NODELIST, value: 'gpu[01-02]'}
                        - {name: SLURM_PROCID, value: '0'}
                        - {name: HOME, value: /elsewhere}
                status: {phase: %s, containerStatuses: [{name: job, state: {running: {startedAt: t}}}]}
                """.formatted(name, rank + 1, phase), ObjectNode.class);
        JsonNode allocation = Json.object()
                .put("jobId", Long.parseLong(parts[1]))
                .put("rank", rank)
                .put("node", "gpu0" + (rank + 1));
        pod.withObject("/metadata/annotations").put("fairlead.dev/allocation", allocation.toString());
        return pod;
    }
}
