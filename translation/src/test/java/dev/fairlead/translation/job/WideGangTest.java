package dev.fairlead.translation.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.step.GzippedText;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names are as long as GKE makes them, and names and UUIDs are random, so that they compress as little as real ones. */
class WideGangTest {
    private static final int MOST_OBJECT_BYTES = 1536 << 10;

    private final Random random = new Random(20);

    @Test
    void twoAttemptsOnTwoThousandNodesOfEightCardsFitInOneObjectAndAreReadBack() {
        Attempt attempt = AttemptCodec.read(plain(2000, 8));
        JobAttempt stored = AttemptCodec.write(attempt);
        BatchJobStatus status = new BatchJobStatus();
        status.attempts = List.of(stored, stored);
        status.nodeList = attempt.nodeList();
        String json = Serialization.asJson(status);

        assertThat(json.length()).isLessThan(MOST_OBJECT_BYTES - (200 << 10));
        assertThat(AttemptCodec.read(Serialization.unmarshal(json, BatchJobStatus.class)
                        .attempts
                        .getLast()))
                .isEqualTo(attempt);
    }

    @Test
    void aNarrowerGangStaysReadable() {
        JobAttempt stored = AttemptCodec.write(AttemptCodec.read(plain(400, 8)));

        assertThat(stored.nodes).hasSize(400);
        assertThat(stored.gzippedNodes).isNull();
    }

    @Test
    void grantsThatUnzipWithoutBoundAreRefused() {
        JobAttempt stored = plain(0, 0);
        stored.gzippedNodes = GzippedText.encode("[" + " ".repeat(16 << 20) + "]");

        assertThatThrownBy(() -> AttemptCodec.read(stored))
                .hasMessage("the gzippedNodes of attempt 1 cannot be read: it unzips to more than 16 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"AAAA", "H4sI!"})
    void damagedGrantsAreRefused(String damaged) {
        JobAttempt stored = plain(0, 0);
        stored.gzippedNodes = damaged;

        assertThatThrownBy(() -> AttemptCodec.read(stored))
                .hasMessageStartingWith("the gzippedNodes of attempt 1 cannot be read");
    }

    /** As earlier releases stored any attempt. */
    private JobAttempt plain(int nodes, int cards) {
        JobAttempt attempt = new JobAttempt();
        attempt.number = 1;
        attempt.scheduledTime = "2030-01-01T00:00:00Z";
        attempt.nodes = Stream.generate(() -> grant(cards)).limit(nodes).toList();
        return attempt;
    }

    private NodeGrant grant(int cards) {
        NodeGrant grant = new NodeGrant();
        grant.name = "gke-training-a3-megagpu-pool-" + uuid().substring(0, 13);
        grant.tasks = cards;
        grant.cpus = 192;
        grant.memoryMiB = 1_800_000;
        grant.aliases = Map.of("h100", List.of("nvidia_h100_80gb_hbm3"));
        grant.cards = IntStream.range(0, cards)
                .mapToObj(index -> new CardGrant(index, "GPU-" + uuid(), "h100", GpuMode.WHOLE, 1, 1))
                .toList();
        return grant;
    }

    private String uuid() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }
}
