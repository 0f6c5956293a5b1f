package dev.fairlead.operator.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.operator.store.ConfigMapDocument;
import dev.fairlead.policy.Member;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StoredCheckpointTest {
    /** The file is the ConfigMap fairlead-usage in format 1. It is never written again. */
    private final ConfigMap stored = new KubernetesSerialization()
            .unmarshal(getClass().getResourceAsStream("/stored/usage-1.yaml"), ConfigMap.class);

    @Test
    void aCheckpointOfFormatOneOpensWhole() {
        Checkpoint checkpoint = ConfigMapDocument.read(stored, Checkpoint.class).orElseThrow();

        assertThat(checkpoint)
                .isEqualTo(new Checkpoint(
                        1_900_000_000,
                        Set.of("uid-1/2"),
                        Map.of("uid-2/1", 1_900_000_002L),
                        1_900_000_000_500L,
                        List.of(
                                new Checkpoint.Entry(
                                        "physics",
                                        Member.Kind.USER,
                                        "alice",
                                        Map.of("billing", 700.5, "gres/gpu", 60.0)),
                                new Checkpoint.Entry("ci", Member.Kind.NAMESPACE, "builds", Map.of("billing", 3.0))),
                        Map.of("normal", Map.of("billing", 703.5)),
                        Map.of("physics/alice", 700L)));
        assertThat(checkpoint.usage().byAssociation()).hasSize(2);
    }

    @Test
    void aLaterFormatIsRefusedByName() {
        stored.getData().put("format", "2");

        assertThatThrownBy(() -> ConfigMapDocument.read(stored, Checkpoint.class))
                .hasMessageContaining("ConfigMap fairlead/fairlead-usage has format 2");
    }
}
