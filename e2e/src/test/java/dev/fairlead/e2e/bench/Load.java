package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.SimulatedNodes;
import dev.fairlead.e2e.harness.Yaml;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Simulated nodes of 8 GPUs, on which pods run for a moment unless their name says that they stay. */
final class Load {
    /** Longer than the second for which the Job controller gathers changes, so that it sees pods run too. */
    static final Duration RUN_TIME = Duration.ofSeconds(2);

    static final int GPUS_PER_NODE = 8;

    final Cluster cluster = new Cluster().open("");
    final String jobs = Api.FAIRLEAD + "/namespaces/" + cluster.namespace() + "/batchjobs";
    final String plainJobs = "/apis/batch/v1/namespaces/" + cluster.namespace() + "/jobs";
    final String pods = "/api/v1/namespaces/" + cluster.namespace() + "/pods";
    final SimulatedNodes simulated;
    private final int nodes;

    Load(int nodes) {
        this.nodes = nodes;
        // The tests' own values tune the JVMs for a quick start. These are the ones that users get.
        JsonNode chart = Yaml.mapping(Release.defaults());
        cluster.upgrade(
                "devicePlugin: {tolerations: []}, operator: {javaOptions: %s}, scheduler: {extender: {javaOptions: %s}}"
                        .formatted(chart.at("/operator/javaOptions"), chart.at("/scheduler/extender/javaOptions")));
        cluster.apply(
                "Partition",
                "simulated",
                "nodeSelector: {simulated: 'true'}, image: any, template: {spec: {%s}}"
                        .formatted(SimulatedNodes.TOLERATIONS));
        simulated = new SimulatedNodes(
                cluster, RUN_TIME, pod -> pod.name().startsWith("stays") ? OptionalInt.empty() : OptionalInt.of(0));
        List<String> cards = Collections.nCopies(GPUS_PER_NODE, "h100");
        inParallel(0, nodes, number -> simulated.add(node(number), 64, 524_288, cards, 81_920, 8));
    }

    static String node(int number) {
        return "sim%04d".formatted(number);
    }

    static void inParallel(int from, int to, IntConsumer work) {
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            IntStream.range(from, to)
                    .mapToObj(number -> CompletableFuture.runAsync(() -> work.accept(number), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    JsonNode job(String name, String spec) {
        return Job.manifest(name, "partition: simulated, command: ['true'], " + spec);
    }

    /** A batch/v1 Job for the default scheduler. */
    static ObjectNode plainJob(String name, String more) {
        return Yaml.mapping("metadata: {name: %s}, spec: {%s template: {spec: %s}}"
                .formatted(name, more, podSpec("default-scheduler", "example.com/gpu: 1")));
    }

    static String podSpec(String scheduler, String gpus) {
        return ("{schedulerName: %s, restartPolicy: Never, nodeSelector: {simulated: 'true'}, %s,"
                        + " containers: [{name: job, image: any, resources: {limits: {cpu: 1, memory: 1Gi, %s}}}]}")
                .formatted(scheduler, SimulatedNodes.TOLERATIONS, gpus);
    }

    /**
     * Takes so many GPUs of every node for a day, which must be more than half of them. There is one array for each ten
     * nodes, and each is of another user.
     */
    void fill(int gpusPerNode) {
        String spec = "gres: [gpu:%d], timeLimit: 24h, array: 1-10, user: ".formatted(gpusPerNode);
        inParallel(0, nodes / 10, part -> Api.create(jobs, job("stays-" + part, spec + SiteUsers.user(3 * part))));
        within(Duration.ofMinutes(5), () -> {
            Thread.sleep(2000);
            assertTaken(gpusPerNode);
            assertThat(Api.list("/api/v1/pods?fieldSelector=status.phase=Pending&limit=1"))
                    .isEmpty();
        });
    }

    void assertTaken(int gpusPerNode) {
        assertThat(sum(Component.OPERATOR.fetch(8080, "/q/metrics"), "fairlead_gpus\\{.*mode=\"gpu\".*"))
                .as("GPUs in use")
                .isEqualTo((double) gpusPerNode * nodes);
    }

    /** What the waiting job of this number asks for. */
    static String request(int number) {
        return "gres: [gpu:%d], timeLimit: %dh".formatted(1 << (number % 4), 1 + number % 12);
    }

    /** Adds jobs of so many users, which have a command and no script. */
    void queue(int from, int to, int users) {
        queue(
                jobs,
                from,
                to,
                number -> job("waits-" + number, request(number) + ", user: " + SiteUsers.user(number % users)));
    }

    /** Adds jobs or pods, and waits until the last one's job has been told why it waits. */
    void queue(String collection, int from, int to, IntFunction<JsonNode> manifest) {
        inParallel(from, to, number -> Api.create(collection, manifest.apply(number)));
        within(Duration.ofMinutes(20), () -> {
            Thread.sleep(1000);
            assertThat(jobsWaitingForRoom()).isGreaterThanOrEqualTo(to);
        });
    }

    static double jobsWaitingForRoom() {
        return sum(
                Component.OPERATOR.fetch(8080, "/q/metrics"),
                "fairlead_jobs_waiting\\{.*reason=\"(Priority|Resources)\".*");
    }

    /** The count of writes, once they have all but ceased. */
    static double settledWrites() {
        return RequestCounts.settled().writes().total();
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    static double sum(String metrics, String series) {
        return metrics.lines()
                .filter(Pattern.compile(series).asMatchPredicate())
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
