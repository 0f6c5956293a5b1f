package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Yaml;
import dev.fairlead.e2e.soak.Timeline.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Submits a soak's jobs and makes requests of them, through any fault, and follows them with one watch. */
final class Jobs {
    static final Duration TIMEOUT = Duration.ofMinutes(5);

    /** In seconds, and long enough for the operator to be replaced in between. */
    private static final double LONGEST_WITHOUT_REASON = 60;

    final List<Work> submitted = new CopyOnWriteArrayList<>();
    final Set<String> silent = ConcurrentHashMap.newKeySet();
    final Map<String, Double> promised = new ConcurrentHashMap<>();

    private final String path;
    private final Timeline timeline;
    private final Map<String, JsonNode> statuses = new ConcurrentHashMap<>();
    private final Set<String> ended = ConcurrentHashMap.newKeySet();
    private final Map<String, Double> withoutReason = new ConcurrentHashMap<>();

    Jobs(String namespace, Timeline timeline) {
        this.path = Api.FAIRLEAD + "/namespaces/" + namespace + "/batchjobs";
        this.timeline = timeline;
    }

    Thread watch() {
        return Api.watch(path, (_, job) -> see(job));
    }

    List<JsonNode> list() {
        return Api.list(path);
    }

    /** Of each job that the soak has not deleted. A stand-in expires, and is known by what it said last. */
    Map<String, JsonNode> lastStatuses() {
        Map<String, JsonNode> last = new HashMap<>();
        submitted.stream()
                .filter(work -> work.isWorkload() && ended.contains(work.name()) && !timeline.wasDeleted(work.name()))
                .forEach(work -> last.put(work.name(), status(work.name())));
        list().forEach(job -> last.put(job.at("/metadata/name").asText(), job.path("status")));
        return last;
    }

    /** Returns its name. */
    String submit(Work work) {
        timeline.submitted().put(work.name(), Uptime.now());
        create(path, work.manifest());
        submitted.add(work);
        return work.name();
    }

    /** Sends the request, and waits for its receipt. A job may be sent each verb once. */
    void request(String job, String verb) {
        double sent = Uptime.now();
        int attempts = status(job).path("lastAttempt").asInt();
        retried(() -> {
            if (!timeline.wasDeleted(job)) {
                Api.patch(
                        path + "/" + job,
                        Yaml.mapping("metadata: {annotations: {fairlead.dev/request: %s}}".formatted(verb)));
            }
        });
        Predicate<JsonNode> answers =
                status -> status.at("/request/value").asText().equals(verb);
        await(job + " answers " + verb, () -> answers.test(status(job)) || timeline.wasDeleted(job));
        JsonNode status = status(job);
        timeline.requests()
                .add(new Timeline.Request(
                        job,
                        verb,
                        sent,
                        attempts,
                        Uptime.now(),
                        answers.test(status) ? status.at("/request/message").asText() : "",
                        status.path("lastAttempt").asInt()));
    }

    /** As last seen. */
    JsonNode status(String job) {
        return statuses.getOrDefault(job, MissingNode.getInstance());
    }

    boolean says(String job, String field, String value) {
        return status(job).path(field).asText().equals(value);
    }

    boolean hasEnded(String job) {
        return ended.contains(job) || timeline.wasDeleted(job);
    }

    int endedSoFar() {
        return ended.size();
    }

    /** Waits until the job is in this state, or has ended. */
    void awaitState(String job, String state) {
        await(job + " is " + state, () -> says(job, "state", state) || hasEnded(job));
    }

    void awaitEnd(String... jobs) {
        for (String job : jobs) {
            await(job + " ends", () -> hasEnded(job));
        }
    }

    static void await(String what, BooleanSupplier condition) {
        within(TIMEOUT, () -> assertThat(condition.getAsBoolean()).as(what).isTrue());
    }

    /** For what is likely but not promised. */
    static void awaitAtMost(double seconds, BooleanSupplier condition) {
        double end = Uptime.now() + seconds;
        while (!condition.getAsBoolean() && Uptime.now() < end) {
            Uptime.pause(0.2);
        }
    }

    /** An earlier try may have taken effect without an answer. */
    static void create(String collection, JsonNode manifest) {
        retried(() -> {
            if (Api.get(collection + "/" + manifest.at("/metadata/name").asText())
                    .isMissingNode()) {
                Api.create(collection, manifest);
            }
        });
    }

    static void retried(Runnable step) {
        within(TIMEOUT, () -> assertThatCode(step::run).doesNotThrowAnyException());
    }

    private void see(JsonNode job) {
        String name = job.at("/metadata/name").asText();
        JsonNode status = job.path("status");
        timeline.workloadOf(job.at("/spec/workload/name").asText()).ifPresent(work -> noteStandIn(name, work));
        if (!status.has("state")) {
            return;
        }
        noteChange(name, status);
        noteSilence(name, status);
        if (status.has("plannedStartTime")) {
            promised.putIfAbsent(name, timeOf(status.path("plannedStartTime")));
        }
        for (JsonNode attempt : status.path("attempts")) {
            if (attempt.has("endBy")) {
                timeline.addSlot(
                        name,
                        attempt.path("number").asInt(),
                        new Timeline.Slot(
                                timeOf(attempt.path("endBy")),
                                attempt.path("minTimeSeconds").asDouble()));
            }
        }
        statuses.put(name, status);
        if (status.has("endTime")) {
            ended.add(name);
        }
    }

    private void noteStandIn(String job, Work workload) {
        if (timeline.submitted().putIfAbsent(job, timeline.submissionOf(workload.name())) == null) {
            submitted.add(workload.standIn(job));
        }
    }

    private void noteChange(String job, JsonNode status) {
        JsonNode before = status(job);
        if (List.of("state", "reason", "message", "lastAttempt").stream()
                .anyMatch(field -> !status.path(field).equals(before.path(field)))) {
            timeline.changes()
                    .computeIfAbsent(job, _ -> new CopyOnWriteArrayList<>())
                    .add(new Change(
                            Uptime.now(),
                            status.path("state").asText(),
                            status.path("reason").asText(),
                            status.path("message").asText(),
                            status.path("lastAttempt").asInt()));
        }
    }

    /** As in Slurm, the reason is None for the moment between one wait and the next. */
    private void noteSilence(String job, JsonNode status) {
        boolean waits = status.path("state").asText().equals("Pending");
        boolean wordless = waits && status.path("reason").asText("None").equals("None");
        Double since = wordless ? withoutReason.putIfAbsent(job, Uptime.now()) : withoutReason.remove(job);
        if ((waits && status.path("message").asText().isEmpty())
                || (since != null && Uptime.now() - since > LONGEST_WITHOUT_REASON)) {
            silent.add(job);
        }
    }

    private double timeOf(JsonNode text) {
        return Instant.parse(text.asText()).getEpochSecond() - timeline.epoch();
    }
}
