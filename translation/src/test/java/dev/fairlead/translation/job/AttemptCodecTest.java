package dev.fairlead.translation.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.JobAttempt;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.translation.Grants;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AttemptCodecTest {
    private static final String SCHEDULED = """
            number: 3
            partition: main
            account: lab
            qos: normal
            priority: 1200
            graceSeconds: 30
            scheduledTime: '2030-01-01T00:00:00Z'
            nodes:
            - {name: n2, tasks: 2, cpus: 4, memoryMiB: 1024, exclusive: true, gres: ['bandwidth:lustre:2'],
               aliases: {h100: [hopper]}, cards: [{index: 1, uuid: GPU-1, type: h100, mode: shard, count: 2, of: 8}]}
            - {name: n1, tasks: 1, cpus: 1, memoryMiB: 1}
            """;
    private static final String STARTED = "startTime: '2030-01-01T00:00:05Z'\n";
    private static final String STOPPED =
            "outcome: Timeout\nreason: TimeLimit\nmessage: Too long.\nstopTime: '2030-01-01T01:00:05Z'\n";
    private static final String ENDED = "endTime: '2030-01-01T01:00:09Z'\nexitCode: 143\ncancelled: true\n";

    static Stream<Arguments> states() {
        return Stream.of(
                Arguments.of("", Attempt.Starting.class),
                Arguments.of("""
                        task: 0
                        chargedUser: alice
                        backfilled: true
                        timeLimitSeconds: 60
                        price: {billing: 12.5, usageFactor: 0, qos: [house, normal]}
                        overhead: {cpuMillis: 100, example.com/nic: 1}
                        """, Attempt.Starting.class),
                Arguments.of(STARTED + "signals: [4 USR1 batch]", Attempt.Running.class),
                Arguments.of(
                        "expectedStartTime: '2030-01-01T00:00:05Z'\nendBy: '2030-01-01T01:00:00Z'\nminTimeSeconds: 60",
                        Attempt.Starting.class),
                Arguments.of(STOPPED, Attempt.Stopping.class),
                Arguments.of(STARTED + STOPPED, Attempt.Stopping.class),
                Arguments.of(STOPPED + ENDED, Attempt.Ended.class),
                Arguments.of(STARTED + STOPPED + ENDED, Attempt.Ended.class));
    }

    @ParameterizedTest
    @MethodSource("states")
    void aStoredAttemptIsWrittenBackAsItWas(String fields, Class<?> state) {
        JobAttempt stored = stored(fields);

        Attempt attempt = AttemptCodec.read(stored);

        assertThat(attempt.state()).isInstanceOf(state);
        assertThat(Serialization.asJson(AttemptCodec.write(attempt))).isEqualTo(Serialization.asJson(stored));
    }

    @Test
    void thePodsOfPodSetsKeepTheirOwnAmountsAndAreShownByNode() {
        String card = "cards: [{index: 1, uuid: GPU-1, type: h100, mode: shard, count: 2, of: 8}]";
        JobAttempt stored = Serialization.unmarshal(
                SCHEDULED.substring(0, SCHEDULED.indexOf("- {")) + """
                - {name: n2, tasks: 1, cpus: 1, cpuMillis: 100, memoryMiB: 0, podSet: head}
                - {name: n1, tasks: 1, cpus: 2, memoryMiB: 5, podSet: workers, overhead: {rdma: 1}, CARD}
                - {name: n1, tasks: 1, cpus: 2, memoryMiB: 5, podSet: workers, overhead: {rdma: 1}, CARD}
                """.replace("CARD", card), JobAttempt.class);

        Attempt attempt = AttemptCodec.read(stored);

        Allocation allocation = attempt.assignment().allocation();
        assertThat(allocation.footprint().total().get("cpu")).isEqualTo(4.1);
        assertThat(allocation.nodes())
                .extracting(share -> share.overheadOr(Resources.NONE).extended())
                .containsExactly(Map.of(), Map.of("rdma", 1L), Map.of("rdma", 1L));
        assertThat(Grants.describe(stored.nodes)).isEqualTo("n[2,1] with shard:h100:4(IDX:1)");
        assertThat(Serialization.asJson(AttemptCodec.write(attempt))).isEqualTo(Serialization.asJson(stored));
    }

    @Test
    void anAttemptThatTheOperatorCannotHaveWrittenIsRefused() {
        assertThatThrownBy(() -> AttemptCodec.read(stored(ENDED)))
                .hasMessage("attempt 3 has an endTime but no outcome");
        assertThatThrownBy(() -> AttemptCodec.read(stored("outcome: Failed\nreason: Gremlins")))
                .hasMessageContaining("Gremlins");
    }

    private static JobAttempt stored(String fields) {
        return Serialization.unmarshal(SCHEDULED + fields, JobAttempt.class);
    }
}
