package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.SimulatedNodes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Short jobs on simulated nodes beside the Job controller's, and then what a long queue costs. */
public final class Throughput {
    /** So many waiting jobs are one user's, and the rest are spread over 200 users. */
    private static final int OF_ONE_USER = 5000;

    private static final String OTHERS_CPU_JOB = "user: other, timeLimit: 1m";

    private final Figures figures = new Figures();
    private final List<String> parts;
    private final Load load;
    private final CompletionRates rates;
    private final BindTimes binds;

    private Throughput(List<String> parts, int nodes) {
        this.parts = parts;
        load = new Load(nodes);
        rates = new CompletionRates(load, figures);
        binds = new BindTimes(load);
        SiteUsers.createAccounts();
        figures.put("nodes", nodes);
    }

    /** Takes the parts, the lengths of queue, the nodes, the jobs and the jobs to warm up with, as throughput.sh does. */
    public static void main(String[] arguments) {
        Throughput bench = new Throughput(List.of(arguments[0].split(" ", -1)), Integer.parseInt(arguments[2]));
        int jobs = Integer.parseInt(arguments[3]);
        if (bench.runs("jobs", "array")) {
            bench.compare(Integer.parseInt(arguments[4]), jobs);
        }
        if (bench.runs("bind")) {
            bench.figures.put("bind_median_ms", bench.binds.medianMillisOfGpuJobs(""));
        }
        if (bench.runs("gang")) {
            bench.measureGang(Integer.parseInt(arguments[2]));
        }
        if (bench.runs("queue", "idle", "taint", "restart")) {
            bench.load.fill(Load.GPUS_PER_NODE);
            int queued = 0;
            for (String length : arguments[1].split(" ", -1)) {
                bench.measureQueue(queued, Integer.parseInt(length));
                queued = Integer.parseInt(length);
            }
        }
        bench.figures.finish();
    }

    private boolean runs(String... anyOf) {
        return !Collections.disjoint(parts, List.of(anyOf));
    }

    /** The first round is not counted: it lets the JVMs compile. */
    private void compare(int warmUp, int jobs) {
        figures.put("warm_up_jobs", warmUp);
        figures.put("jobs", jobs);
        RequestCounts.settled();
        figures.put("ratio_when_cold", ratio("warm", warmUp));
        if (runs("jobs")) {
            figures.put("ratio_to_job_controller", ratio("counted", jobs));
        }
        if (runs("array")) {
            String completions = "completionMode: Indexed, completions: %d, parallelism: %d,".formatted(jobs, jobs);
            double indexed =
                    rates.measure("indexed_job", load.plainJobs, 1, jobs, _ -> Load.plainJob("indexed", completions));
            double array = rates.measure("array", load.jobs, 1, jobs, _ -> shortJob("array", 0, ", array: 1-" + jobs));
            figures.put("array_ratio", array / indexed);
        }
    }

    private double ratio(String round, int jobs) {
        double plain = rates.ofJobController(round, jobs);
        return rates.measure("fairlead", load.jobs, jobs, jobs, number -> shortJob(round + "-" + number, number, ""))
                / plain;
    }

    private JsonNode shortJob(String name, int user, String more) {
        return load.job(name, "gres: [gpu:1], user: " + SiteUsers.user(user) + more);
    }

    /** One script on every card of every node, from its creation until it runs. */
    private void measureGang(int nodes) {
        String spec = "partition: simulated, script: '#!/bin/sh', nodes: %d, gres: [gpu:%d], timeLimit: 1h, user: %s"
                .formatted(nodes, Load.GPUS_PER_NODE, SiteUsers.user(0));
        String path = load.jobs + "/stays-wide";
        figures.put("gang_start_s", Figures.seconds(() -> {
            Api.create(load.jobs, Job.manifest("stays-wide", spec));
            within(Duration.ofMinutes(10), () -> {
                Thread.sleep(2000);
                assertThat(Api.get(path).at("/status/state").asText()).isEqualTo("Running");
            });
        }));
        figures.put("gang_heap_mib", liveHeapMiB());

        Api.delete(path);
        within(Duration.ofMinutes(10), () -> {
            Thread.sleep(2000);
            assertThat(Api.list(load.jobs + "?fieldSelector=metadata.name=stays-wide"))
                    .isEmpty();
        });
    }

    private static JsonNode waitingJob(int number) {
        ObjectNode job = Job.manifest(
                "waits-" + number,
                "partition: simulated, script: '', user: %s, %s"
                        .formatted(SiteUsers.user(number < OF_ONE_USER ? 0 : number % 200), Load.request(number)));
        job.withObject("/spec").put("script", SiteUsers.script(number));
        return job;
    }

    private void measureQueue(int from, int to) {
        String size = to / 1000 + "k";
        flood(from, to, size);
        RequestCounts.settled();
        if (runs("idle")) {
            countIdleWrites(size);
        }
        figures.put("bind_behind_" + size + "_ms", 1000 * Figures.median(11, () -> binds.ofNewJob(OTHERS_CPU_JOB)));
        figures.put("heap_" + size + "_jobs_mib", liveHeapMiB());
        if (runs("taint")) {
            countTaintWrites(size);
        }
        if (runs("restart")) {
            restart(size);
        }
    }

    private void flood(int from, int to, String size) {
        CompletableFuture<Double> flood = CompletableFuture.supplyAsync(
                () -> Figures.seconds(() -> load.queue(load.jobs, from, to, Throughput::waitingJob)));
        List<Double> waits = new ArrayList<>();
        do {
            waits.add(binds.ofNewJob(OTHERS_CPU_JOB));
            Load.pause(Duration.ofSeconds(3));
        } while (!flood.isDone());
        figures.put("submitted_per_s_up_to_" + size, (to - from) / flood.join());
        figures.put(
                "bind_in_flood_" + size + "_median_s",
                waits.stream().sorted().toList().get(waits.size() / 2));
        figures.put("bind_in_flood_" + size + "_max_s", Collections.max(waits));
    }

    private void countIdleWrites(String size) {
        RequestCounts writes = RequestCounts.writesInOneMinute();
        load.assertTaken(Load.GPUS_PER_NODE);
        figures.put("idle_writes_by_kind_" + size, writes.byName());
        figures.put("idle_writes_per_minute_" + size, writes.total());
    }

    private static double liveHeapMiB() {
        String histogram =
                Component.OPERATOR.pod().exec("jcmd", "1", "GC.class_histogram").orFail();
        histogram.lines().limit(25).forEach(System.err::println);
        return Double.parseDouble(histogram.replaceFirst("(?s).*\\s", "")) / (1 << 20);
    }

    /** Accounts are left out: they are written as usage changes, with or without a taint. */
    private void countTaintWrites(String size) {
        RequestCounts before = RequestCounts.settled();
        SimulatedNodes.setTaints(Load.node(0), "node.kubernetes.io/disk-pressure");
        awaitReaction();
        SimulatedNodes.setTaints(Load.node(0));
        RequestCounts writes = awaitReaction()
                .since(before)
                .writes()
                .only(kind -> kind.group().equals("fairlead.dev")
                        && kind.subresource().equals("status")
                        && !kind.resource().equals("accounts"));
        figures.put("taint_writes_by_kind_" + size, writes.byName());
        figures.put("taint_status_writes_" + size, writes.total());
    }

    /** The operator may plan the queue anew before its first write, so a moment's quiet proves nothing. */
    private static RequestCounts awaitReaction() {
        Load.pause(Duration.ofSeconds(15));
        return RequestCounts.settled();
    }

    private void restart(String size) {
        RequestCounts before = RequestCounts.settled();
        figures.put("restart_" + size + "_s", Figures.seconds(() -> {
            Component.OPERATOR.kill();
            binds.ofNewJob(OTHERS_CPU_JOB);
        }));
        figures.put(
                "writes_after_restart_" + size,
                awaitReaction().since(before).writes().total());
    }
}
