package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A BatchJob. Every question reads the cluster afresh. */
public record Job(String namespace, String name) {
    /** Shell that reports its {@link ContainerView} and then runs until {@link #finish} or a TERM. */
    public static final String HOLD = "trap 'exit 143' TERM; mkfifo /tmp/exit; exec 3<>/tmp/exit; "
            + ContainerView.REPORT + "; read code <&3; exit $code";

    private static final Set<String> UNFINISHED = Set.of("", "Pending", "Running", "Completing");

    /** The manifest for this spec. Without a command or script, the job runs {@link #HOLD}. */
    public static ObjectNode manifest(String name, String spec) {
        ObjectNode fields = Yaml.mapping(spec);
        if (!fields.has("command") && !fields.has("script")) {
            fields.putArray("command").add("sh").add("-c").add(HOLD);
        }
        ObjectNode manifest = Yaml.mapping("apiVersion: fairlead.dev/v1alpha1, kind: BatchJob");
        manifest.putObject("metadata").put("name", name);
        return manifest.set("spec", fields);
    }

    public JsonNode status() {
        return Api.get(path()).path("status");
    }

    /** A field of its status as text; empty if it is unset. */
    public String status(String field) {
        return status().path(field).asText();
    }

    /** Waits for this state, and fails at once if the job ends in another. */
    public Job awaitState(String state) {
        return await("be " + state, status -> status.path("state").asText().equals(state));
    }

    public Job awaitReason(String reason) {
        return await(
                "have the reason " + reason,
                status -> status.path("reason").asText().equals(reason));
    }

    /** Waits until its status passes the test, and fails at once if the job ends without that. */
    public Job await(String what, Predicate<JsonNode> test) {
        eventually(() -> {
            JsonNode status = status();
            if (!test.test(status)) {
                String complaint =
                        "job %s should %s, but has the status %s and the pods %s".formatted(name, what, status, pods());
                if (UNFINISHED.contains(status.path("state").asText())) {
                    throw new AssertionError(complaint);
                }
                throw new IllegalStateException(complaint);
            }
        });
        return this;
    }

    /** The pods of all its attempts, by attempt and rank. */
    public List<Pod> pods() {
        return Pod.list(namespace, "fairlead.dev/job=" + name).stream()
                .sorted(Comparator.comparingInt(
                                (Pod pod) -> pod.allocation().path("attempt").asInt())
                        .thenComparingInt(pod -> pod.allocation().path("rank").asInt()))
                .toList();
    }

    /** Waits until all the pods of its latest attempt have started, and returns them by rank. */
    public List<Pod> startedPods() {
        await("have started its pods", _ -> {
            List<Pod> pods = latestPods();
            return !pods.isEmpty()
                    && pods.size() == pods.getFirst().allocation().path("pods").asInt()
                    && pods.stream().noneMatch(pod -> pod.phase().equals("Pending"));
        });
        return latestPods();
    }

    private List<Pod> latestPods() {
        List<Pod> pods = pods();
        return pods.stream()
                .filter(pod -> pod.allocation()
                        .path("attempt")
                        .equals(pods.getLast().allocation().path("attempt")))
                .toList();
    }

    /** What the first pod of its latest attempt has printed. */
    public String log() {
        return startedPods().getFirst().log();
    }

    /** Waits for it to start, and returns what its first container sees. */
    public ContainerView view() {
        return ContainerView.of(startedPods().getFirst());
    }

    /** The UUIDs of the cards that its status names. */
    public List<String> allocatedUuids() {
        return status().path("attempts").findValuesAsText("uuid");
    }

    /** Lets a job that runs {@link #HOLD} succeed, and waits until it has. */
    public Job finish() {
        return exit(0).awaitState("Completed");
    }

    /** Makes the containers of a job that runs {@link #HOLD} exit with this code. */
    public Job exit(int code) {
        for (Pod pod : startedPods()) {
            ContainerView.of(pod);
            // Its own exit code says nothing, since the container may end first and take it along.
            pod.exec("sh", "-c", "echo " + code + " >/tmp/exit");
        }
        return this;
    }

    /** Sets the annotation fairlead.dev/request, such as {@code cancel}. */
    public Job request(String request) {
        Kubectl.ADMINISTRATOR
                .in(namespace)
                .run("annotate", "--overwrite", "batchjob", name, "fairlead.dev/request=" + request);
        return this;
    }

    public void delete() {
        Api.delete(path());
    }

    public void awaitGone() {
        eventually(
                () -> assertThat(Api.get(path()).toString()).as("job %s", name).isEmpty());
    }

    /** The reasons of its Events. */
    public List<String> events() {
        return Api.list("/api/v1/namespaces/" + namespace
                        + "/events?fieldSelector=involvedObject.kind=BatchJob,involvedObject.name=" + name)
                .stream()
                .map(event -> event.path("reason").asText())
                .toList();
    }

    /** Its path in the {@link Api}. */
    public String path() {
        return Api.FAIRLEAD + "/namespaces/" + namespace + "/batchjobs/" + name;
    }
}
