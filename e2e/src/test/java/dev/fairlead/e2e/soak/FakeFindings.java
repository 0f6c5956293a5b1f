package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Yaml;
import dev.fairlead.e2e.soak.Timeline.Change;
import dev.fairlead.e2e.soak.WorkloadLog.Adoption;
import dev.fairlead.e2e.soak.WorkloadLog.Binding;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Findings that no cluster made, for tests of the {@link Checker}. History and usage agree with the containers. */
final class FakeFindings {
    /** Not 0, so that a checker which mixes up the two clocks fails. */
    private static final long EPOCH = 1_700_000_000;

    final Map<String, Work> submitted = new LinkedHashMap<>();
    final List<ContainerRecord> containers = new ArrayList<>();
    final List<String> scripts = new ArrayList<>();
    final Map<String, JsonNode> statuses = new HashMap<>();
    final Set<String> silent = new HashSet<>();
    final Map<String, Double> promised = new HashMap<>();
    final List<JsonNode> history = new ArrayList<>();
    final Timeline timeline = Timeline.open(EPOCH);
    double overcharged;

    FakeFindings() {
        operatorWorksExcept(0, 0);
    }

    /** Some job starts or ends in every second but these. */
    void operatorWorksExcept(int from, int to) {
        timeline.changes()
                .put(
                        "others",
                        IntStream.range(0, 2000)
                                .filter(second -> second < from || to <= second)
                                .mapToObj(second ->
                                        new Change(second, second % 2 == 0 ? "Running" : "Completed", "", "", 1))
                                .toList());
    }

    /** The job is submitted at this time and ends in this state. It replaces one of its name, and what that had run. */
    Job job(String name, double at, String fields, String state) {
        int seconds = state.equals("Timeout") ? Work.ENDLESS : 10;
        submitted.put(name, Work.of(name, seconds, fields));
        timeline.submitted().put(name, at);
        statuses.put(name, Yaml.mapping("state: " + state));
        containers.removeIf(container -> container.job().equals(name));
        history.removeIf(row -> row.path("object").asText().equals(name));
        timeline.changes().put(name, new ArrayList<>());
        timeline.requests().removeIf(request -> request.job().equals(name));
        return new Job(name);
    }

    /** A workload that leaves nothing behind, and its first stand-in. It replaces one of its name. */
    Job workload(String name, WorkloadKind kind, double at, String fields, String state) {
        WorkloadLog log = timeline.workloads();
        log.submitted().put(name, Work.of(name, 10, fields).as(kind));
        log.remains().put(name, new Remains(List.of(), false, kind.isJob()));
        return standIn(name, 1, at, state);
    }

    /** It is named after the workload and this number. */
    Job standIn(String workload, int number, double at, String state) {
        String name = workload + "-" + number;
        Job job = job(name, at, "", state);
        submitted.put(name, timeline.workloadOf(workload).orElseThrow().standIn(name));
        timeline.workloads()
                .adoptions()
                .values()
                .removeIf(adoption -> adoption.job().equals(name));
        return job;
    }

    void fault(Faults.Kind kind, String target, double from, double to) {
        timeline.faults().add(new Timeline.Fault(kind, target, -1, from, to));
    }

    Findings findings() {
        double charged = history.stream()
                .mapToDouble(row ->
                        2 * (row.path("end").asDouble() - row.path("start").asDouble()))
                .sum();
        return new Findings(
                List.copyOf(submitted.values()),
                containers,
                scripts,
                statuses,
                silent,
                promised,
                history,
                charged + overcharged,
                timeline);
    }

    final class Job {
        private final String name;
        private String node = "node1";
        private String cards = "";
        private Set<Integer> devices = Set.of();
        private int attempt;
        private ObjectNode row;

        private Job(String name) {
            this.name = name;
        }

        Job on(String other) {
            node = other;
            return this;
        }

        /** It is given so many eighths of a card, and sees that or another. */
        Job with(String mode, int eighths, int card, int seen) {
            cards = "{index: %d, mode: %s, count: %d, of: 8}".formatted(card, mode, eighths);
            devices = Set.of(seen);
            return this;
        }

        /** Its next attempt runs to its end. */
        Job done(int start, int end) {
            return charged(start, end).recorded(start, end, true);
        }

        /** Its next attempt is stopped, for this reason. */
        Job stopped(int start, int end, String reason) {
            return charged(start, end).recorded(start, end, false).row("reason: " + reason);
        }

        Job timedOut(int start, int end, int limit) {
            return stopped(start, end, "TimeLimit").row("state: TIMEOUT, timeLimit: " + limit);
        }

        /** Its next attempt has a row, and so far no container. */
        Job charged(int start, int end) {
            row = Yaml.mapping(
                    "object: %s, nodeList: %s, start: %d, end: %d, detail: {attempt: %d, allocated: {billing: 2}}"
                            .formatted(name, node, EPOCH + start, EPOCH + end, ++attempt));
            history.add(row);
            return said(end, "None", "");
        }

        /** Its next attempt is a workload's: the pods are bound, and later their containers start. */
        Job bound(int bound, int start, int end, boolean done) {
            charged(bound, end);
            int pods = submitted.get(name).nodes();
            for (int rank = 0; rank < pods; rank++) {
                adopted(rank, pods, bound, new Binding(node, bound, bound, attempt))
                        .ran(rank, start, end, done);
            }
            return this;
        }

        /** A pod has this rank in its latest attempt, in place of any that had it. */
        Job adopted(int rank, int pods, double seen, @Nullable Binding binding) {
            String pod = name + "-" + attempt + "-" + rank;
            ObjectNode allocation = allocation(rank, node).put("pods", pods);
            timeline.workloads().adoptions().put(pod, new Adoption(pod, allocation, seen, binding));
            return this;
        }

        /** One more container of a workload's latest attempt. */
        Job ran(int rank, int start, int end, boolean done) {
            containers.add(
                    new ContainerRecord(allocation(rank, node), String.valueOf(rank), devices, start, end, 0, done));
            return this;
        }

        private ObjectNode allocation(int rank, String on) {
            return Yaml.mapping(
                    "job: %s, attempt: %d, rank: %d, node: %s, cards: [%s]".formatted(name, attempt, rank, on, cards));
        }

        /** The containers of its latest attempt. */
        Job recorded(int start, int end, boolean done) {
            for (int rank = 0; rank < submitted.get(name).nodes(); rank++) {
                JsonNode allocation = allocation(rank, rank == 0 ? node : "node2");
                containers.add(new ContainerRecord(allocation, "", devices, start, end, 0, done));
            }
            return this;
        }

        Job row(String fields) {
            row.setAll(Yaml.mapping(fields));
            return this;
        }

        Job gaveWay() {
            row.withObjectProperty("detail").put("message", "It gave way, since its pods were too slow");
            return row("reason: JobLaunchFailure");
        }

        Job withoutRow() {
            history.remove(row);
            return this;
        }

        Job said(double at, String reason, String message) {
            timeline.changesOf(name).add(new Change(at, "Pending", reason, message, attempt));
            return this;
        }

        /** It is answered a second later, and has had as many attempts as have been made up so far. */
        Job asked(double at, String verb, String answer) {
            timeline.requests().add(new Timeline.Request(name, verb, at, attempt, at + 1, answer, attempt));
            return this;
        }
    }
}
