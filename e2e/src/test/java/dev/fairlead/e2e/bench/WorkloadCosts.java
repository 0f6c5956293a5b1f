package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** batch/v1 Jobs in the queue beside the same Jobs outside it, and then what many waiting pods cost. */
public final class WorkloadCosts {
    /** Each node keeps one card free. A new job can have it, and the waiting pods, which need two or more, cannot. */
    private static final int TAKEN_PER_NODE = Load.GPUS_PER_NODE - 1;

    private static final String WAITING_LABEL = "waiting";
    private static final int RELEASES = 11;

    private final Figures figures = new Figures();
    private final Load load;
    private final CompletionRates rates;
    private final BindTimes binds;

    private WorkloadCosts(int nodes) {
        load = new Load(nodes);
        rates = new CompletionRates(load, figures);
        binds = new BindTimes(load);
        SiteUsers.createAccounts();
        figures.put("nodes", nodes);
    }

    /** Takes the parts, the waiting pods, the nodes, the jobs and the jobs to warm up with, as workloads.sh does. */
    public static void main(String[] arguments) {
        List<String> parts = List.of(arguments[0].split(" ", -1));
        int pods = Integer.parseInt(arguments[1]);
        WorkloadCosts bench = new WorkloadCosts(Integer.parseInt(arguments[2]));
        if (parts.contains("jobs")) {
            bench.compare(Integer.parseInt(arguments[4]), Integer.parseInt(arguments[3]));
        }
        if (parts.stream().anyMatch(part -> !part.equals("jobs"))) {
            bench.flood(pods);
        }
        if (parts.contains("idle")) {
            bench.countIdleWrites(pods);
        }
        if (parts.contains("bind")) {
            bench.timeBinds(pods);
        }
        if (parts.contains("room")) {
            bench.timeReleases(pods);
        }
        bench.figures.finish();
    }

    /** The first round is not counted: it lets the JVMs compile. */
    private void compare(int warmUp, int jobs) {
        figures.put("warm_up_jobs", warmUp);
        figures.put("jobs", jobs);
        RequestCounts.settled();
        double coldPlain = rates.ofJobController("warm", warmUp);
        figures.put("ratio_when_cold", queuedRate("warm", warmUp) / coldPlain);
        double plain = rates.ofJobController("counted", jobs);
        double queued = queuedRate("counted", jobs);
        figures.put("ratio_to_job_controller", queued / plain);
        // The time for which the last pod runs is in both, and flatters a short round.
        long runTime = Load.RUN_TIME.toSeconds();
        figures.put("ratio_without_run_time", (jobs / plain - runTime) / (jobs / queued - runTime));
        deleteStandIns();
    }

    private double queuedRate(String round, int jobs) {
        return rates.measure("queued", load.plainJobs, jobs, jobs, number -> queuedJob(round + "-queued-" + number));
    }

    /** The operator would do it five minutes after each has ended, which may be in the minute that should be idle. */
    private void deleteStandIns() {
        List<JsonNode> standIns = Api.list(load.jobs);
        assertThat(standIns)
                .as("the states of the queued Jobs' stand-ins")
                .extracting(job -> job.at("/status/state").asText())
                .containsOnly("Completed");
        Load.inParallel(
                0,
                standIns.size(),
                number -> Api.delete(load.jobs + "/"
                        + standIns.get(number).at("/metadata/name").asText()));
        within(
                Duration.ofMinutes(2),
                () -> assertThat(Api.list(load.jobs + "?limit=1")).isEmpty());
    }

    private void flood(int pods) {
        figures.put("waiting_pods", pods);
        load.fill(TAKEN_PER_NODE);
        RequestCounts before = RequestCounts.now();
        double seconds = Figures.seconds(() -> load.queue(load.pods, 0, pods, WorkloadCosts::waitingPod));
        figures.put("pods_queued_per_s", pods / seconds);
        // A fixed time, since waiting for the writes to cease would pick a quiet minute.
        Load.pause(Duration.ofSeconds(10));
        figures.put(
                "writes_to_queue_a_pod",
                RequestCounts.now().since(before).writes().total() / pods);
    }

    private void countIdleWrites(int pods) {
        RequestCounts writes = RequestCounts.writesInOneMinute();
        assertAllWait(pods);
        figures.put("idle_writes_by_kind", writes.byName());
        figures.put("idle_writes_per_minute", writes.total());
    }

    /** With its short limit, a job fits before whatever is planned on its card. */
    private void timeBinds(int pods) {
        figures.put("bind_median_ms", binds.medianMillisOfGpuJobs(", user: other, timeLimit: 1m"));
        // Until the last of those jobs has ended.
        Load.pause(Load.RUN_TIME.multipliedBy(2));
        assertAllWait(pods);
    }

    private void timeReleases(int pods) {
        assertAllWait(pods);
        double[] seconds = IntStream.range(0, RELEASES)
                .mapToDouble(number -> secondsToRefill(Load.node(number)))
                .sorted()
                .toArray();
        figures.put("room_to_bind_median_ms", 1000 * seconds[RELEASES / 2]);
        figures.put("room_to_bind_max_ms", 1000 * seconds[RELEASES - 1]);
    }

    /** The clock starts before the write which says that the node's pod has ended. */
    private double secondsToRefill(String node) {
        String onNode = "fieldSelector=spec.nodeName=" + node;
        List<JsonNode> running = Api.list(load.pods + "?resourceVersion=0&" + onNode + ",status.phase=Running");
        assertThat(running).as("the pods that run on %s", node).hasSize(1);
        double seconds = binds.after(
                () -> load.simulated.succeed(new Pod(running.getFirst())), onNode + "&labelSelector=" + WAITING_LABEL);
        // Until the node's other new pods run.
        Load.pause(Duration.ofSeconds(1));
        return seconds;
    }

    private void assertAllWait(int pods) {
        assertThat(Load.jobsWaitingForRoom()).as("jobs that wait").isGreaterThanOrEqualTo(pods);
        assertThat(Api.list(
                        load.pods + "?resourceVersion=0&fieldSelector=spec.nodeName!=&labelSelector=" + WAITING_LABEL))
                .as("waiting pods that have been bound")
                .isEmpty();
    }

    /** It differs from a plain Job in its scheduler, its partition and the name of its GPU. */
    private static JsonNode queuedJob(String name) {
        return Yaml.mapping("""
            metadata: {name: %s}
            spec: {template: {metadata: {annotations: {fairlead.dev/partition: simulated}}, spec: %s}}
            """.formatted(name, Load.podSpec("fairlead", "fairlead.dev/gpu: 1")));
    }

    /** It has no gate and no owner, so it is a job of its own. Once it has started, it stays. */
    private static JsonNode waitingPod(int number) {
        String spec = Load.podSpec("fairlead", "fairlead.dev/gpu: " + (2 << (number % 3)));
        return Yaml.mapping("""
            metadata:
              name: stays-pod-%d
              labels: {%s: ''}
              annotations: {fairlead.dev/partition: simulated, fairlead.dev/time: %dh}
            spec: %s
            """.formatted(number, WAITING_LABEL, 1 + number % 12, spec));
    }
}
