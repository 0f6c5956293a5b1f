package dev.fairlead.e2e.bench;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** Measures how many short jobs complete in a second, and what each costs. */
final class CompletionRates {
    private final Load load;
    private final Figures figures;
    private int rounds;

    CompletionRates(Load load, Figures figures) {
        this.load = load;
        this.figures = figures;
    }

    /** Of batch/v1 Jobs that go to the default scheduler. */
    double ofJobController(String round, int jobs) {
        return measure(
                "job_controller", load.plainJobs, jobs, jobs, number -> Load.plainJob(round + "-plain-" + number, ""));
    }

    /**
     * From the first creation until the last object says that it is complete. Requests and CPU time are counted until the
     * writes cease, so that work which is put off is not left out.
     */
    double measure(String name, String collection, int objects, int jobs, IntFunction<JsonNode> manifest) {
        String label = "round" + ++rounds;
        Set<String> complete = ConcurrentHashMap.newKeySet();
        Thread watch = Api.watch(collection + "?labelSelector=" + label, (_, job) -> {
            if (job.at("/status/conditions").findValuesAsText("type").contains("Complete")) {
                complete.add(job.at("/metadata/name").asText());
            }
        });
        RequestCounts before = RequestCounts.now();
        CpuTimes cpu = new CpuTimes();
        double idleBefore = CpuTimes.idleSeconds();
        double seconds = Figures.seconds(() -> {
            Load.inParallel(0, objects, number -> {
                JsonNode object = manifest.apply(number);
                object.withObject("/metadata/labels").put(label, "");
                Api.create(collection, object);
            });
            within(Duration.ofMinutes(10), () -> assertThat(complete.size()).isEqualTo(objects));
        });
        // If cores are idle, something waits its turn, and cheaper requests will not help.
        figures.put(name + "_idle_cores", (CpuTimes.idleSeconds() - idleBefore) / seconds);
        watch.interrupt();
        RequestCounts requests = RequestCounts.settled().since(before);
        figures.put(name + "_cpu_s_per_job", perJob(cpu.used(), jobs));
        figures.put(name + "_requests_per_job", perJob(requests.byName(), jobs));
        figures.put(name + "_writes_per_job", requests.writes().total() / jobs);
        return figures.put(name + "_jobs_per_s", jobs / seconds);
    }

    private static Map<String, Double> perJob(Map<String, Double> totals, int jobs) {
        Map<String, Double> each = new LinkedHashMap<>(totals);
        each.replaceAll((_, total) -> total / jobs);
        return each;
    }
}
