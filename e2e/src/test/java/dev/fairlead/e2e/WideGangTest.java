package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The cluster has no 2,000 nodes, so a job that has ended is given the status of one that ran on so many. */
class WideGangTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Random random = new Random(20);

    @Test
    void twoAttemptsOnTwoThousandNodesOfEightCardsAreStoredAndRead() throws IOException {
        Job job = cluster.submit("wide", "command: ['true']").awaitState("Completed");
        ObjectNode attempt = (ObjectNode) job.status().at("/attempts/0");
        attempt.remove("nodes");
        attempt.put("gzippedNodes", gzipped(grants()));
        // In no time and long ago, so that no account is charged and no node is asked what they used.
        Instant yesterday =
                Instant.parse(attempt.path("scheduledTime").asText()).minus(Duration.ofDays(1));
        for (String time : List.of("scheduledTime", "startTime", "stopTime", "endTime")) {
            attempt.put(time, yesterday.toString());
        }
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        ArrayNode attempts = patch.putObject("status").putArray("attempts");
        attempts.add(attempt).add(attempt.deepCopy().put("number", 2));

        JsonNode stored = Api.patch(job.path() + "/status", patch);

        assertThat(stored.toString().length()).isGreaterThan(1_000_000);
        // Only the operator writes this field, from the nodes of the last attempt.
        eventually(() ->
                assertThat(job.status("nodeList").split("gke-", -1).length).isEqualTo(2001));
    }

    /** Names are as long as GKE makes them. They and the UUIDs are random, and compress as little as real ones. */
    private JsonNode grants() {
        ArrayNode grants = JsonNodeFactory.instance.arrayNode();
        for (int rank = 0; rank < 2000; rank++) {
            ArrayNode cards = grants.addObject()
                    .put("name", "gke-training-a3-megagpu-pool-" + uuid().substring(0, 13))
                    .put("tasks", 8)
                    .put("cpus", 192)
                    .put("memoryMiB", 1_800_000)
                    .putArray("cards");
            for (int index = 0; index < 8; index++) {
                cards.addObject()
                        .put("index", index)
                        .put("uuid", "GPU-" + uuid())
                        .put("type", "h100")
                        .put("mode", "gpu")
                        .put("count", 1)
                        .put("of", 1);
            }
        }
        return grants;
    }

    private String uuid() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private static String gzipped(JsonNode json) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(json.toString().getBytes(UTF_8));
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
