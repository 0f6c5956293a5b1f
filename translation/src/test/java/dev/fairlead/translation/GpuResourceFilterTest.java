package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuResourceFilterTest {
    private static final Node PLAIN = Node.named("plain").build();
    private static final Node NVIDIAS =
            Node.named("nvidias").cardDelivery(new CardDelivery.ByCount()).build();

    @ParameterizedTest
    @CsvSource({
        "cpu, true, plain both nvidias",
        "fairlead.dev/shard, true, plain both",
        "nvidia.com/gpu, true, both nvidias",
        "nvidia.com/gpu, false, nvidias"
    })
    void aPodGoesWhereItsResourceNameIsServed(String resource, boolean oneContainer, String nodes) {
        var filter = GpuResourceFilter.of(List.of("memory", resource), oneContainer);

        assertThat(Stream.of(PLAIN, withBothNames(), NVIDIAS)
                        .filter(node -> filter.objectionTo(node).isEmpty())
                        .map(Node::name))
                .containsExactly(nodes.split(" ", -1));
    }

    @Test
    void theQueuesTaintKeepsNoJobAwayAndTheCardsStayFairleads() {
        Node node = withBothNames();

        assertThat(node.taints()).isEmpty();
        assertThat(node.cardDelivery()).isEqualTo(new CardDelivery.ByUuid());
        assertThat(node.sameApartFromLoad(node.toBuilder().nvidiaName(false).build()))
                .as("cached answers outlive the field")
                .isFalse();
    }

    @Test
    void aNodeThatLacksNvidiasNameSaysHowToOfferIt() {
        assertThat(GpuResourceFilter.NVIDIA.objectionTo(PLAIN))
                .hasValueSatisfying(words -> assertThat(words).contains("advertiseNvidiaGpu"));
    }

    private static Node withBothNames() {
        var node = Yaml.read(io.fabric8.kubernetes.api.model.Node.class, """
                metadata: {name: both}
                spec: {taints: [{key: fairlead.dev/queue-only, effect: NoSchedule}]}
                status: {capacity: {fairlead.dev/gpu: 4, nvidia.com/gpu: 4}, allocatable: {nvidia.com/gpu: 4}}""");
        return NodeReader.read(
                node,
                List.of(Yaml.object(NodeProfile.class, "all", "advertiseNvidiaGpu: true")),
                Yaml.read(GpuInventory.class, "status: {nvidiaName: offered}"),
                Resources.NONE);
    }
}
