package dev.fairlead.request;

import static dev.fairlead.request.RecordedSite.NODES;
import static dev.fairlead.request.RecordedSite.NOW;
import static dev.fairlead.request.RecordedSite.POLICY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.array.JobArray;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.dependency.Readiness;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Recordings;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Submission;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.usage.Usage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every recorded sbatch goes through the grammar, admission and the scheduler. Acceptance, reason, partition, time and
 * amounts must be Slurm's; nodes are compared by their weights, which is all that forces them.
 */
class RecordedOptionsTest {
    /** What Slurm refuses at the door, Fairlead keeps waiting with one of these, for nodes or policy may yet come. */
    private static final Set<String> NEVER_AS_THINGS_STAND =
            Set.of("BadConstraints", "PartitionConfig", "InvalidAccount", "InvalidQOS");

    /** Options that are no part of a request for nodes, and that admission reads or that change no allocation. */
    private static final Set<String> BESIDE_THE_POINT = Set.of(
            "account",
            "partition",
            "qos",
            "nice",
            "job-name",
            "array",
            "dependency",
            "comment",
            "output",
            "error",
            "no-requeue",
            "export",
            "exclusive",
            "prefer",
            "oversubscribe");

    /** By case: Fairlead's outcome, or the part of it that differs, and why. */
    private static final Map<String, List<String>> DIFFERENCES = Recordings.rows("options-differences.txt").stream()
            .collect(Collectors.toMap(
                    row -> row.get(0).strip(),
                    row -> List.of(row.get(1).strip(), row.get(2).strip())));

    static Stream<Named<JsonNode>> cases() throws IOException {
        return new ObjectMapper()
                .readTree(Recordings.FOLDER.resolve("options.json").toFile())
                .valueStream()
                .map(each -> Named.of(each.get("id").asText() + " " + each.get("args"), each));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void sbatchComesToWhatItDidOnSlurm(JsonNode recorded) {
        Map<String, String> slurm = slurms(recorded);
        Map<String, String> ours = ours(recorded);

        String differing = !ours.get("outcome").equals(slurm.get("outcome"))
                ? ours.get("outcome")
                : ours.entrySet().stream()
                        .filter(entry -> !entry.getValue().equals(slurm.get(entry.getKey())))
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .collect(Collectors.joining("; "));
        List<String> known = DIFFERENCES.getOrDefault(recorded.get("id").asText(), List.of("", "none"));
        assertThat(differing)
                .as("%s: Slurm gave %s; known difference: %s", recorded.get("id"), slurm, known.get(1))
                .isEqualTo(known.get(0));
    }

    private static Map<String, String> slurms(JsonNode recorded) {
        Map<String, String> facts = new TreeMap<>(Map.of(
                "account",
                "physics",
                "qos",
                "normal",
                "nice",
                "0",
                "name",
                "job.sh",
                "unheeded",
                "[]",
                "running",
                "[0]"));
        recorded.forEachEntry((key, value) ->
                facts.put(key, value.isArray() ? value.toString().replace(",", ", ") : value.asText()));
        if (recorded.has("tres")) {
            facts.put("tres", tracked(TresText.amounts(recorded.get("tres").asText())));
            facts.put("weights", weights(HostList.expand(recorded.get("nodes").asText())));
        }
        return facts;
    }

    private static Map<String, String> ours(JsonNode recorded) {
        try {
            Map<String, String> environment = new TreeMap<>();
            recorded.path("environment").forEachEntry((name, value) -> environment.put(name, value.asText()));
            return submit(BatchScript.options(recorded.path("script").asText("#!/bin/bash"))
                    .overriddenBy(SbatchOptions.ofEnvironment(environment))
                    .overriddenBy(SbatchOptions.parse(recorded.get("args")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList())));
        } catch (IllegalArgumentException unreadable) {
            return outcome("refused");
        }
    }

    private static Map<String, String> submit(SbatchOptions options) {
        JobArray array = JobArray.parse(options.get("array").orElse("0"));
        Readiness readiness = Readiness.of(
                Dependency.parse(options.get("dependency").orElse("")), array.tasks(), new RecordedSite(), NOW);
        if (readiness.ready().isEmpty()) {
            return outcome(readiness.never().isEmpty() ? "Dependency" : "DependencyNeverSatisfied");
        }
        return switch (POLICY.admit(Submission.of("alice", "default", options))) {
            case Refusal refusal -> outcome(refusal.reason());
            case Admitted job ->
                schedule(
                        options,
                        job,
                        array.tasks().stream()
                                .limit(array.throttle().orElse(8))
                                .mapToObj(task -> WaitingJob.of(JobId.of(9, task), job.payer(), job.routes(), NOW))
                                .toList());
        };
    }

    private static Map<String, String> schedule(SbatchOptions options, Admitted job, List<WaitingJob> tasks) {
        var snapshot = new Snapshot(
                NOW,
                POLICY,
                Usage.NONE,
                FairTree.rank(POLICY.accounts(), Usage.NONE),
                NODES,
                List.of(),
                List.of(),
                tasks);
        List<Decision> decisions = new Scheduler().decide(snapshot, Plan.NONE);
        if (decisions.getFirst() instanceof Decision.Wait wait) {
            return outcome(wait.reason().word());
        }
        // Slurm's record of an array is that of its last task.
        List<Decision.Start> starts = decisions.stream()
                .filter(Decision.Start.class::isInstance)
                .map(Decision.Start.class::cast)
                .toList();
        Decision.Start start = starts.getLast();
        Map<String, String> facts = outcome("runs");
        facts.put("partition", start.partition());
        facts.put("time", start.timeLimit().toString());
        facts.put(
                "tasks",
                ""
                        + start.allocation().nodes().stream()
                                .mapToInt(NodeShare::tasks)
                                .sum());
        facts.put("tres", tracked(start.allocation().footprint().total()));
        facts.put("weights", weights(start.allocation().nodeNames()));
        facts.put("account", job.payer().account());
        facts.put("qos", job.payer().qos());
        facts.put("nice", "" + options.nice());
        facts.put("name", options.get("job-name").orElse("job.sh"));
        facts.put(
                "running",
                starts.stream()
                        .map(each -> each.job().task().orElseThrow())
                        .toList()
                        .toString());
        facts.put(
                "unheeded",
                options.others().keySet().stream()
                        .filter(name -> !BESIDE_THE_POINT.contains(name))
                        .toList()
                        .toString());
        return facts;
    }

    private static Map<String, String> outcome(String word) {
        return new TreeMap<>(Map.of("outcome", NEVER_AS_THINGS_STAND.contains(word) ? "refused" : word));
    }

    /** What the recorded Slurm tracked, but billing, for it has no weights, and the fractions of cards that it ignores. */
    private static String tracked(Tres tres) {
        Map<String, Double> amounts = new TreeMap<>(tres.asMap());
        amounts.keySet().retainAll(Set.of("cpu", "mem", "node", "gres/gpu", "gres/gpu:a100", "gres/shard", "gres/mps"));
        if (tres.has("gres/shard") || tres.has("gres/mps")) {
            amounts.remove("gres/gpu");
        }
        return Tres.of(amounts).toString();
    }

    private static String weights(List<String> names) {
        return NODES.stream()
                .filter(node -> names.contains(node.name()))
                .map(Node::weight)
                .toList()
                .toString();
    }
}
