package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Cancels jobs that sleep for a second, each at a random moment between just before its end and just after. */
final class CancelRace {
    static final JsonNode CANCEL =
            Api.parse("{\"metadata\": {\"annotations\": {\"fairlead.dev/request\": \"cancel\"}}}");

    private static final int AT_ONCE = 20;

    /** A job has four Events, and the operator drops those beyond five a second. */
    private static final Duration BETWEEN_BATCHES = Duration.ofSeconds(AT_ONCE * 4 / 5);

    private static final Set<String> UNFINISHED = Set.of("", "Pending", "Running", "Completing");
    private static final Set<String> ENDINGS = Set.of("Completed", "Cancelled", "Failed", "Requeued");

    record Result(Map<String, Integer> outcomes, List<String> faults) {}

    private final Cluster cluster;
    private final Random random = new Random(1);
    private final Map<String, String> finalStates = new HashMap<>();
    private final List<String> faults = new ArrayList<>();

    CancelRace(Cluster cluster) {
        this.cluster = cluster;
    }

    Result run(int races) {
        int logged = Component.OPERATOR.log().length();
        Instant next = Instant.now();
        for (int done = 0; done < races; done += AT_ONCE) {
            LockSupport.parkUntil(next.toEpochMilli());
            next = Instant.now().plus(BETWEEN_BATCHES);
            race(cluster.submit(Math.min(AT_ONCE, races - done), "race" + done, "command: [sleep, '1']"));
        }
        Map<String, Integer> outcomes = new TreeMap<>();
        finalStates.forEach((name, state) -> {
            outcomes.merge(state, 1, Integer::sum);
            Job job = cluster.job(name);
            eventually(() -> assertThat(job.events()).contains("Request", state));
            List<String> endings =
                    job.events().stream().filter(ENDINGS::contains).toList();
            if (state.equals("Failed")
                    || !endings.equals(List.of(state))
                    || !job.status("state").equals(state)) {
                faults.add(name + " ended as " + state + ", with the events " + endings);
            }
        });
        Component.OPERATOR
                .log()
                .substring(logged)
                .lines()
                .filter(line -> line.matches("\\S+ (WARN|ERROR) .*"))
                .forEach(faults::add);
        return new Result(outcomes, faults);
    }

    private void race(List<Job> jobs) {
        Map<Job, Instant> cancelAt = new HashMap<>();
        List<Job> uncancelled = new ArrayList<>(jobs);
        Instant deadline = Instant.now().plusSeconds(120);
        while (!uncancelled.isEmpty() || !jobs.stream().allMatch(job -> finalStates.containsKey(job.name()))) {
            assertThat(Instant.now()).as("the end of %s", jobs).isBefore(deadline);
            for (Job job : jobs) {
                JsonNode status = job.status();
                note(job, status.path("state").asText());
                if (status.has("startTime")) {
                    cancelAt.computeIfAbsent(
                            job,
                            _ -> Instant.parse(status.path("startTime").asText())
                                    .plusMillis(500 + random.nextInt(3000)));
                }
                if (cancelAt.containsKey(job) && Instant.now().isAfter(cancelAt.get(job)) && uncancelled.remove(job)) {
                    Api.patch(job.path(), CANCEL);
                }
            }
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        }
    }

    private void note(Job job, String state) {
        String settled =
                UNFINISHED.contains(state) ? finalStates.get(job.name()) : finalStates.putIfAbsent(job.name(), state);
        if (settled != null && !settled.equals(state)) {
            faults.add(job.name() + " went from " + settled + " to " + state);
        }
    }
}
