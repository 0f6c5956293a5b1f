package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.TestAbortedException;

/**
 * A test's view of the cluster: Fairlead installed and idle, and a namespace of its own. What the test makes or changes
 * through this class is undone when it ends. A failure first leaves logs and objects in e2e/target/failures.
 *
 * <p>node1 has 8 h100 cards of 80Gi and node2 has 4 a100 cards of 40Gi. Each reports 64 CPUs and 256Gi.
 */
public final class Cluster implements BeforeEachCallback, AfterEachCallback {
    private final Deque<Runnable> undo = new ConcurrentLinkedDeque<>();
    private String namespace = "default";

    @Override
    public void beforeEach(ExtensionContext test) {
        open(findAnnotation(test.getTestMethod(), Values.class)
                .or(() -> findAnnotation(test.getTestClass(), Values.class))
                .map(Values::value)
                .orElse(""));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        if (test.getExecutionException()
                .filter(e -> !(e instanceof TestAbortedException))
                .isPresent()) {
            FailureLogs.save(
                    test.getRequiredTestClass().getSimpleName() + "."
                            + test.getRequiredTestMethod().getName(),
                    namespace);
        }
        Assertions.assertAll(this::close, this::resumeWronglyDrainedNodes);
    }

    /** A test whose jobs get a sound node drained must fail, and not the tests after it. */
    private void resumeWronglyDrainedNodes() {
        List<String> drains = new ArrayList<>();
        for (String name : List.of("node1", "node2")) {
            String drain = node(name)
                    .json()
                    .at("/metadata/annotations/fairlead.dev~1auto-drain")
                    .asText();
            if (drain.contains("\"JobFailures\"")) {
                drains.add(name + ": " + drain);
                Kubectl.ADMINISTRATOR.run("annotate", "node", name, "fairlead.dev/auto-drain-");
            }
        }
        assertThat(drains).as("nodes drained for failing jobs").isEmpty();
    }

    /** Leaves logs and objects as a failed test does, and returns their folder. */
    public Path saveEvidence(String name) {
        return FailureLogs.save(name, namespace);
    }

    /** For benchmarks, which JUnit does not run. */
    public Cluster open(String values) {
        Release.ensure(values);
        if (values.isEmpty()) {
            awaitUsualCards("node1", 8);
            awaitUsualCards("node2", 4);
        }
        JsonNode made = Api.create("/api/v1/namespaces", Yaml.mapping("metadata: {generateName: test-}"));
        namespace = made.at("/metadata/name").asText();
        eventually(() -> assertThat(Api.get(core("serviceaccounts/default")).isMissingNode())
                .isFalse());
        return this;
    }

    /** An earlier test's NodeProfile or values take a moment to wear off. */
    private void awaitUsualCards(String name, int cards) {
        Node node = node(name);
        eventually(() -> {
            assertThat(node.allocatable("fairlead.dev/gpu")).isEqualTo(cards);
            assertThat(node.allocatable("fairlead.dev/shard")).isEqualTo(cards * 8L);
        });
    }

    public void close() {
        if (namespace.equals("default")) {
            return;
        }
        List<Executable> steps = new ArrayList<>();
        steps.add(() -> Api.delete(jobs()));
        undo.forEach(step -> steps.add(step::run));
        steps.add(this::emptyNamespace);
        undo.clear();
        Assertions.assertAll("cleaning up", steps);
    }

    private void emptyNamespace() {
        Api.delete(core("pods"));
        eventually(() -> assertThat(pods())
                .as("pods left")
                .allMatch(pod -> pod.hasEnded() || pod.node().isEmpty()));
        Api.delete("/api/v1/namespaces/" + namespace);
    }

    public String namespace() {
        return namespace;
    }

    /** As the administrator, in the test's namespace. */
    public Kubectl kubectl() {
        return Kubectl.ADMINISTRATOR.in(namespace);
    }

    /** kubectl as a user who has these ClusterRoles, such as fairlead-user or edit, in the test's namespace. */
    public Kubectl user(String name, String... roles) {
        for (String role : roles) {
            kubectl().run("create", "rolebinding", name + "-" + role, "--clusterrole=" + role, "--user=" + name);
        }
        return kubectl().as(name);
    }

    /** Gives the service account of the namespace's jobs the role fairlead-user. */
    public void letJobsSubmit() {
        String account = "--serviceaccount=" + namespace() + ":default";
        kubectl().run("create", "rolebinding", "jobs", "--clusterrole=fairlead-user", account);
    }

    /** Applies a BatchJob with kubectl. Without a command or script it runs {@link Job#HOLD}. */
    public Job submit(String name, String spec) {
        kubectl().given(Job.manifest(name, spec).toString()).run("apply", "-f", "-");
        return job(name);
    }

    /** Creates the jobs name-1 to name-count in one burst. */
    public List<Job> submit(int count, String name, String spec) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> Api.create(jobs(), Job.manifest(name + "-" + number, spec)))
                .map(created -> job(created.at("/metadata/name").asText()))
                .toList();
    }

    public Job job(String name) {
        return new Job(namespace, name);
    }

    public List<Pod> pods() {
        return Pod.list(namespace, "");
    }

    public Node node(String name) {
        return new Node(name, this::afterwards);
    }

    /** Applies one of Fairlead's objects: {@code apply("Account", "vision", "shares: 2")}. */
    public void apply(String kind, String name, String spec) {
        ObjectNode manifest = Yaml.mapping("apiVersion: fairlead.dev/v1alpha1").put("kind", kind);
        manifest.putObject("metadata").put("name", name);
        apply(manifest.set("spec", Yaml.mapping(spec)).toString());
    }

    /** Applies manifests, and later deletes what that created. To change what was there before, use {@link #patch}. */
    public void apply(String manifests) {
        Command applied = kubectl().given(manifests).attempt("apply", "-f", "-");
        List<String> created = applied.output()
                .lines()
                .filter(line -> line.endsWith(" created") && !line.startsWith("batchjob."))
                .map(line -> line.replace(" created", ""))
                .toList();
        if (!created.isEmpty()) {
            var delete = Stream.concat(Stream.of("delete", "--ignore-not-found", "--wait=false"), created.stream());
            afterwards(() -> kubectl().run(delete.toArray(String[]::new)));
        }
        applied.orFail();
    }

    /** A merge patch that is undone later: {@code patch("nodeprofile/default", "spec: {shardsPerGpu: 20}")}. */
    public void patch(String object, String change) {
        ObjectNode patch = Yaml.mapping(change);
        ObjectNode back = Yaml.undoing(patch, get(object));
        kubectl().run("patch", object, "--type=merge", "--patch=" + patch);
        afterwards(() -> kubectl().run("patch", object, "--type=merge", "--patch=" + back));
    }

    /** Any one object, through kubectl: {@code get("account/vision")}. To poll, prefer the {@link Api}. */
    public JsonNode get(String object) {
        return Api.parse(kubectl().run("get", object, "--output=json"));
    }

    /** {@code helm upgrade} with these values over e2e/values.yaml. Waits until every component is ready. */
    public void upgrade(String values) {
        Release.ensure(values);
    }

    /** Runs this when the test has ended and its jobs are deleted; the last given runs first. */
    public void afterwards(Runnable step) {
        undo.push(step);
    }

    private String jobs() {
        return Api.FAIRLEAD + "/namespaces/" + namespace + "/batchjobs";
    }

    private String core(String path) {
        return "/api/v1/namespaces/" + namespace + "/" + path;
    }
}
