package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.CardAction;
import dev.fairlead.api.Partition;
import dev.fairlead.translation.CardUsePolicy.Response;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CardUsePolicyTest {
    @Test
    void whatAPartitionLeavesOutHasItsDefault() {
        Partition partition =
                Yaml.object(Partition.class, "gpu", "idleGpus: {action: Cancel}, shardMemory: {grace: 0s}");

        assertThat(Rulebook.of(List.of(partition)).cardUse("gpu"))
                .isEqualTo(new CardUsePolicy(
                        Duration.ofMinutes(30),
                        new Response(CardAction.CANCEL, Duration.ofMinutes(15)),
                        new Response(CardAction.REPORT, Duration.ZERO)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        idleGpus: {action: Cancel, after: 0s}     | spec.idleGpus.after
        idleGpus: {action: Cancel, after: soon}   | spec.idleGpus.after
        idleGpus: {action: Cancel, grace: -5m}    | spec.idleGpus.grace
        shardMemory: {action: Cancel, grace: 1Gi} | spec.shardMemory.grace
        """)
    void aBadTimeIsNamedAndCancelsNoJob(String spec, String field) {
        Partition partition = Yaml.object(Partition.class, "gpu", spec);
        Rulebook rules = Rulebook.of(List.of(partition));

        assertThat(rules.problem(partition).orElseThrow()).contains(field);
        assertThat(rules.cardUse("gpu")).isEqualTo(CardUsePolicy.DEFAULT);
    }
}
