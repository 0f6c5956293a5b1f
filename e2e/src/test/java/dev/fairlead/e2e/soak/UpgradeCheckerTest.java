package dev.fairlead.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Yaml;
import dev.fairlead.e2e.soak.UpgradeFindings.Kind;
import dev.fairlead.e2e.soak.UpgradeFindings.Observation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants one violation of each kind in the findings of a faultless upgrade. */
class UpgradeCheckerTest {
    private final Map<String, Work> submitted = new HashMap<>();
    private final List<ContainerRecord> containers = new ArrayList<>();
    private final Map<String, JsonNode> statuses = new HashMap<>();
    private final List<JsonNode> history = new ArrayList<>();
    private final Map<Kind, Observation> observations = new EnumMap<>(Kind.class);
    private double charged;
    private double began = 200;
    private double ended = 250;

    @BeforeEach
    void oneJobEndsBeforeItOneRunsThroughItAndOneWaits() {
        ran("finished", 1, 1, 100, 110);
        ran("running", 2, 1, 150, 300);
        ran("waiting", 3, 1, 310, 320);
        saw(Kind.ANSWER, List.of("2 RUNNING"), List.of("2 RUNNING"));
        saw(Kind.IMAGE, List.of("new"), List.of("new"));
        saw(Kind.STEPS, List.of("node1"), List.of("node1"));
        saw(Kind.METRICS, List.of("jobs", "gpus"), List.of("jobs", "gpus"));
        assertThat(violations()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lost: waiting is gone",
                "started twice or stopped",
                "interrupted: 0 containers of running",
                "interrupted",
                "started early",
                "mischarged",
                "usage total",
                "number given twice: 1",
                "wrong answer: it lacks [2 RUNNING], and has [2 PENDING]",
                "wrong answer: it lacks [], and has []",
                "wrong image: it lacks [new], and has [old]",
                "wrong image: it lacks [], and has [old]",
                "wrong steps: it lacks [], and has [node1]",
                "wrong metrics: it lacks [gpus]",
                "not observed: image"
            })
    void itCatches(String violation) {
        switch (violation) {
            case "lost: waiting is gone" -> statuses.remove("waiting");
            case "started twice or stopped" -> ran("running", 2, 2, 305, 315);
            case "interrupted: 0 containers of running" -> ended = 305;
            case "interrupted" -> began = 140;
            case "started early" -> {
                containers.removeLast();
                history.removeLast();
                charged -= 10;
                ran("waiting", 3, 1, 220, 230);
            }
            // History from before the upgrade is gone, and its usage with it.
            case "mischarged" -> {
                history.removeFirst();
                charged -= 10;
            }
            case "usage total" -> charged -= 10;
            case "number given twice: 1" -> ((ObjectNode) history.getLast()).put("rawId", 1);
            case "wrong answer: it lacks [2 RUNNING], and has [2 PENDING]" ->
                saw(Kind.ANSWER, List.of("2 RUNNING"), List.of("2 PENDING"));
            case "wrong answer: it lacks [], and has []" -> saw(Kind.ANSWER, List.of(), List.of());
            case "wrong image: it lacks [new], and has [old]" -> saw(Kind.IMAGE, List.of("new"), List.of("old"));
            case "wrong image: it lacks [], and has [old]" -> saw(Kind.IMAGE, List.of("new"), List.of("new", "old"));
            case "wrong steps: it lacks [], and has [node1]" ->
                saw(Kind.STEPS, List.of("node1"), List.of("node1", "node1"));
            case "wrong metrics: it lacks [gpus]" -> saw(Kind.METRICS, List.of("jobs", "gpus"), List.of("jobs"));
            default -> observations.remove(Kind.IMAGE);
        }

        assertThat(violations()).singleElement().asString().startsWith(violation);
    }

    private void ran(String job, int number, int attempt, int start, int end) {
        submitted.put(job, new Work(job, "", 1, 1, ""));
        JsonNode allocation = Yaml.mapping("job: %s, attempt: %d, rank: 0, node: node1".formatted(job, attempt));
        containers.add(new ContainerRecord(allocation, "", Set.of(), start, end, 0, true));
        statuses.put(job, Yaml.mapping("state: Completed, lastAttempt: " + attempt));
        history.add(Yaml.mapping(
                "object: %s, rawId: %d, nodeList: node1, start: %d, end: %d, detail: {attempt: %d, allocated: {billing: 1}}"
                        .formatted(job, number, start, end, attempt)));
        charged += end - start;
    }

    private void saw(Kind kind, List<String> expected, List<String> seen) {
        observations.put(kind, new Observation(kind, "it", expected, seen));
    }

    private List<String> violations() {
        Findings run = Findings.undisturbed(List.copyOf(submitted.values()), containers, statuses, history, charged);
        return new UpgradeChecker(new UpgradeFindings(
                        run, began, ended, Map.of("running", 1), Set.of("waiting"), List.copyOf(observations.values())))
                .violations();
    }
}
