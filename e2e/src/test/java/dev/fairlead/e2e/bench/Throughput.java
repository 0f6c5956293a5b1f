package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.SimulatedNodes;
import dev.fairlead.e2e.harness.Yaml;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Short jobs on 1,000 simulated nodes beside the Job controller's, and then what a long queue costs. */
public final class Throughput {
    private static final int JOBS = 1000;

    private final Figures figures = new Figures();
    private final Load load = new Load(1000);
    private final String plainJobs = "/apis/batch/v1/namespaces/" + load.cluster.namespace() + "/jobs";
    private final String pods = "/api/v1/namespaces/" + load.cluster.namespace() + "/pods";
    private int probes;

    private Throughput() {}

    /** Takes the lengths of queue to measure. */
    public static void main(String[] arguments) {
        Throughput bench = new Throughput();
        bench.compare();
        bench.figures.put("bind_median_ms", 1000 * Figures.median(41, () -> bench.secondsToBind("gres: [gpu:1]")));
        bench.load.fill();
        int queued = 0;
        for (String length : arguments) {
            bench.measureQueue(queued, Integer.parseInt(length));
            queued = Integer.parseInt(length);
        }
        bench.figures.finish();
    }

    /** The first round is not counted: it lets the JVMs compile. */
    private void compare() {
        for (String round : List.of("warm", "counted")) {
            double plain = rate("job_controller", plainJobs, JOBS, number -> plainJob(round + "-plain-" + number, ""));
            double own = rate("fairlead", load.jobs, JOBS, number -> load.job(round + "-" + number, "gres: [gpu:1]"));
            figures.put(round.equals("warm") ? "ratio_when_cold" : "ratio_to_job_controller", own / plain);
        }
        double indexed = rate(
                "indexed_job",
                plainJobs,
                1,
                _ -> plainJob(
                        "indexed", "completionMode: Indexed, completions: %d, parallelism: %d,".formatted(JOBS, JOBS)));
        figures.put(
                "array_ratio",
                rate("array", load.jobs, 1, _ -> load.job("array", "gres: [gpu:1], array: 1-" + JOBS)) / indexed);
    }

    /** From the first creation until the last object says that it is complete. Writes are counted until they cease. */
    private double rate(String name, String collection, int objects, IntFunction<JsonNode> manifest) {
        String label = "round" + ++probes;
        Set<String> complete = ConcurrentHashMap.newKeySet();
        Thread watch = Api.watch(collection + "?labelSelector=" + label, (_, job) -> {
            if (job.at("/status/conditions").findValuesAsText("type").contains("Complete")) {
                complete.add(job.at("/metadata/name").asText());
            }
        });
        double before = Load.settledWrites();
        double seconds = Figures.seconds(() -> {
            Load.inParallel(0, objects, number -> {
                JsonNode object = manifest.apply(number);
                object.withObject("/metadata/labels").put(label, "");
                Api.create(collection, object);
            });
            within(Duration.ofMinutes(10), () -> assertThat(complete.size()).isEqualTo(objects));
        });
        watch.interrupt();
        figures.put(name + "_writes_per_job", (Load.settledWrites() - before) / JOBS);
        return figures.put(name + "_jobs_per_s", JOBS / seconds);
    }

    private static JsonNode plainJob(String name, String more) {
        return Yaml.mapping("""
            metadata: {name: %s}
            spec: {%s template: {spec: {restartPolicy: Never, nodeSelector: {simulated: 'true'}, %s,
              containers: [{name: job, image: any, resources: {limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1}}}]}}}
            """.formatted(name, more, SimulatedNodes.TOLERATIONS));
    }

    private double secondsToBind(String spec) {
        // Last in a list of all jobs, which is the worst place to be in after a restart.
        String name = "zeta-" + ++probes;
        CompletableFuture<Void> bound = new CompletableFuture<>();
        Thread watch = Api.watch(
                pods + "?resourceVersion=0&fieldSelector=spec.nodeName!=&labelSelector=fairlead.dev/job=" + name,
                (_, _) -> bound.complete(null));
        LockSupport.parkNanos(Duration.ofMillis(400).toNanos());
        double seconds = Figures.seconds(() -> {
            Api.create(load.jobs, load.job(name, spec));
            bound.orTimeout(10, TimeUnit.MINUTES).join();
        });
        watch.interrupt();
        return seconds;
    }

    /** The first flood is one user's, and the later ones are of many. */
    private void measureQueue(int from, int to) {
        String size = to / 1000 + "k";
        String other = "user: other, timeLimit: 1m";
        CompletableFuture<Double> flood =
                CompletableFuture.supplyAsync(() -> Figures.seconds(() -> load.queue(from, to, from == 0 ? 1 : 200)));
        List<Double> waits = new ArrayList<>();
        while (!flood.isDone()) {
            waits.add(secondsToBind(other));
            LockSupport.parkNanos(Duration.ofSeconds(3).toNanos());
        }
        figures.put("submitted_per_s_up_to_" + size, (to - from) / flood.join());
        figures.put(
                "bind_in_flood_" + size + "_median_s",
                waits.stream().sorted().toList().get(waits.size() / 2));
        figures.put("bind_in_flood_" + size + "_max_s", Collections.max(waits));

        double writes = Load.settledWrites();
        LockSupport.parkNanos(Duration.ofSeconds(30).toNanos());
        figures.put("idle_writes_per_minute_" + size, 2 * (Load.writes() - writes));
        figures.put("bind_behind_" + size + "_ms", 1000 * Figures.median(5, () -> secondsToBind(other)));
        String histogram =
                Component.OPERATOR.pod().exec("jcmd", "1", "GC.class_histogram").orFail();
        histogram.lines().limit(25).forEach(System.err::println);
        figures.put(
                "heap_" + size + "_jobs_mib", Double.parseDouble(histogram.replaceFirst("(?s).*\\s", "")) / (1 << 20));
        writes = Load.settledWrites();
        figures.put("restart_" + size + "_s", Figures.seconds(() -> {
            Component.OPERATOR.kill();
            secondsToBind(other);
        }));
        LockSupport.parkNanos(Duration.ofSeconds(15).toNanos());
        figures.put("writes_after_restart_" + size, Load.settledWrites() - writes);
    }
}
