package dev.fairlead.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuInventoryStatus.Plugin;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvidiaNameTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    /** The numbers are the capacity of fairlead.dev/gpu, and the capacity and the allocatable of nvidia.com/gpu. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            never asked for        | false | false | 1 0 0 |                       | FAIRLEAD | false | false
            just turned on         | true  | false | 1 0 0 |                       | FAIRLEAD | true  | false
            the inventory lags     | true  | true  | 1 1 1 |                       | FAIRLEAD | true  | false
            the Node lags          | true  | true  | 1 0 0 | nvidiaName: offered   | FAIRLEAD | true  | false
            offered                | true  | true  | 1 1 1 | nvidiaName: offered   | FAIRLEAD | true  | true
            the taint was removed  | true  | false | 1 1 1 | nvidiaName: offered   | FAIRLEAD | true  | false
            just turned off        | false | true  | 1 1 1 | nvidiaName: offered   | FAIRLEAD | true  | false
            stale capacity         | false | true  | 1 1 0 | nvidiaName: withdrawn | FAIRLEAD | true  | false
            let go                 | false | true  | 1 0 0 |                       | FAIRLEAD | false | false
            off, and no plugin     | false | true  | 0 0 0 | nvidiaName: offered   | FAIRLEAD | false | false
            NVIDIA's came first    | true  | false | 1 1 1 |                       | NVIDIA   | false | false
            NVIDIA's replaced ours | true  | true  | 0 1 1 | nvidiaName: offered   | NVIDIA   | false | false
            handed over            | true  | true  | 0 1 1 | servedBy: nvidia      | NVIDIA   | false | false
            handing over | true | true | 1 1 1 | servedBy: nvidia, problem: {reason: HandingOver} | NVIDIA | true | false
            """)
    void whoseTheNameIs(
            String story,
            boolean wanted,
            boolean tainted,
            String amounts,
            String status,
            Plugin servedBy,
            boolean needsTaint,
            boolean served) {
        Node node = node(tainted, amounts);
        GpuInventory inventory = inventory(status == null ? "" : status);
        NodeSupply supply = NodeSupply.of(node, profiles(wanted), inventory);

        assertThat(supply.servedBy()).as(story).isEqualTo(servedBy);
        assertThat(QueueTaint.isNeeded(node, profiles(wanted), inventory)).isEqualTo(needsTaint);
        assertThat(NvidiaName.isServed(node, supply, inventory)).isEqualTo(served);
    }

    @Test
    void whatFairleadsPluginHasWithdrawnIsNotHandedOutByCount() {
        GpuInventory inventory = inventory("servedBy: nvidia, nvidiaName: withdrawn");

        assertThat(NodeSupply.of(node(true, "1 1 1"), profiles(true), inventory).cards())
                .extracting(card -> card.problem().reason())
                .containsExactly("HandingOver");
    }

    @Test
    void aNodeWithoutCardsOrThatHasOptedOutGetsNoTaint() {
        Node node = node(false, "0 0 0");
        GpuInventory inventory = inventory("");
        assertThat(QueueTaint.isNeeded(node, profiles(true), null)).isFalse();

        node.getMetadata().getLabels().clear();
        assertThat(QueueTaint.isNeeded(node, profiles(true), inventory)).isFalse();

        inventory.getStatus().cards = List.of();
        assertThat(QueueTaint.isNeeded(node(false, "0 0 0"), profiles(true), inventory))
                .isFalse();
    }

    private static Node node(boolean tainted, String amounts) {
        String[] amount = amounts.split(" ", -1);
        String taint = tainted ? "{key: fairlead.dev/queue-only, effect: NoSchedule}" : "";
        return YAML.unmarshal("""
                metadata: {name: n1, labels: {fairlead.dev/managed: "true"}}
                spec: {taints: [%s]}
                status: {capacity: {fairlead.dev/gpu: %s, nvidia.com/gpu: %s}, allocatable: {nvidia.com/gpu: %s}}
                """.formatted(taint, amount[0], amount[1], amount[2]), Node.class);
    }

    private static List<NodeProfile> profiles(boolean wanted) {
        return List.of(
                YAML.unmarshal("metadata: {name: a}\nspec: {advertiseNvidiaGpu: " + wanted + "}", NodeProfile.class));
    }

    private static GpuInventory inventory(String status) {
        var inventory = YAML.unmarshal("metadata: {name: n1}\nstatus: {" + status + "}", GpuInventory.class);
        inventory.getStatus().cards = List.of(GpuCard.of(0, "GPU-0", List.of("a100"), 40960));
        return inventory;
    }
}
