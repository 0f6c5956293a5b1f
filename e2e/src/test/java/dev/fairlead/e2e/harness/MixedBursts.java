package dev.fairlead.e2e.harness;

import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Bursts of short whole, shard and MPS jobs, with node1's plugin killed and node2's kubelet restarted along the way.
 *
 * @param refusedPods pods that a kubelet turned away during a restart, whose jobs were tried again
 * @param faults every broken promise
 */
public record MixedBursts(int jobs, long refusedPods, List<String> faults) {
    private static final List<String> REQUESTS = List.of(
            "gpu:1", "gpu:a100:2", "shard:2", "shard:a100:3", "shard:h100:5", "mps:25", "mps:a100:50", "mps:h100:40");

    /** A container's hold on a card, from and to a second in RFC 3339, which sorts as text. */
    private record Hold(String pod, JsonNode grant, String from, String to) {}

    public static MixedBursts run(Cluster cluster, int bursts, int size) {
        var random = new Random(1);
        List<Job> jobs = new ArrayList<>();
        for (int burst = 0; burst < bursts; burst++) {
            for (int i = 0; i < size; i++) {
                ObjectNode spec = Yaml.mapping("gres: [%s]".formatted(REQUESTS.get(random.nextInt(REQUESTS.size()))));
                spec.putArray("command")
                        .add("sh")
                        .add("-c")
                        .add(ContainerView.REPORT + "; sleep " + (2 + random.nextInt(3)));
                jobs.addAll(cluster.submit(1, "job-" + jobs.size(), spec.toString()));
            }
            if (burst == bursts / 3) {
                Component.devicePluginOn("node1").kill();
            }
            if (burst == 2 * bursts / 3) {
                cluster.node("node2").restartKubelet();
            }
            // The next burst arrives while most of this one runs.
            awaitEnded(cluster, jobs.size() - size + 1);
        }
        awaitEnded(cluster, jobs.size());

        List<String> faults = new ArrayList<>();
        List<Hold> holds = new ArrayList<>();
        jobs.forEach(job -> examine(job, faults, holds));
        holds.forEach(hold -> examine(hold, holds, faults));
        return new MixedBursts(
                jobs.size(),
                cluster.pods().stream()
                        .filter(pod -> pod.phase().equals("Failed"))
                        .count(),
                faults);
    }

    private static void awaitEnded(Cluster cluster, int count) {
        String jobs = Api.FAIRLEAD + "/namespaces/" + cluster.namespace() + "/batchjobs";
        within(Duration.ofMinutes(3), () -> {
            Thread.sleep(500);
            assertThat(Api.list(jobs).stream()
                            .filter(job -> job.path("status").has("endTime"))
                            .count())
                    .as("jobs ended")
                    .isGreaterThanOrEqualTo(count);
        });
    }

    private static void examine(Job job, List<String> faults, List<Hold> holds) {
        JsonNode status = job.status();
        List<Pod> ran = job.pods().stream()
                .filter(pod -> pod.phase().equals("Succeeded"))
                .toList();
        if (!status.path("state").asText().equals("Completed") || ran.size() != 1) {
            faults.add("%s ran %d times and has the status %s".formatted(job.name(), ran.size(), status));
            return;
        }
        Pod pod = ran.getFirst();
        ContainerView view = ContainerView.of(pod);
        List<JsonNode> grants = status.path("attempts").findParents("uuid");
        // A simulated card's minor number is its index.
        var named = grants.stream()
                .map(grant -> status.path("nodeList").asText() + ":/dev/nvidia" + grant.path("index"))
                .collect(Collectors.toSet());
        if (named.isEmpty()
                || !named.containsAll(view.cards())
                || !view.cards().containsAll(named)
                || !view.uuids().containsAll(job.allocatedUuids())) {
            faults.add(
                    "%s saw %s %s, but its status names %s".formatted(job.name(), view.cards(), view.uuids(), grants));
        }
        JsonNode run = pod.json().at("/status/containerStatuses/0/state/terminated");
        grants.forEach(grant -> holds.add(new Hold(
                pod.name(),
                grant,
                run.path("startedAt").asText(),
                run.path("finishedAt").asText())));
    }

    /** Looks at the card at the moment when this hold began. */
    private static void examine(Hold hold, List<Hold> holds, List<String> faults) {
        List<Hold> together = holds.stream()
                .filter(other -> other.grant.path("uuid").equals(hold.grant.path("uuid"))
                        && other.from.compareTo(hold.from) <= 0
                        && other.to.compareTo(hold.from) > 0)
                .toList();
        boolean mixed =
                together.stream().anyMatch(other -> !other.grant.path("mode").equals(hold.grant.path("mode")));
        if (mixed
                || together.stream()
                                .mapToInt(other -> other.grant.path("count").asInt())
                                .sum()
                        > hold.grant.path("of").asInt()) {
            faults.add("a card was mixed or overfilled: " + together);
        }
    }
}
