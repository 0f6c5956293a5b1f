package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NvidiaName;
import dev.fairlead.api.QueueTaint;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueTaintsTest {
    private final MemoryCluster cluster = new MemoryCluster();
    private MemoryOperator operator;
    private NodeProfile profile;

    @BeforeEach
    void start() {
        cluster.addTwoNodes();
        profile = cluster.create(NodeProfile.class, "both", "spec: {nodeNames: [n1], advertiseNvidiaGpu: true}");
        cluster.update(node("n1"), next -> next.getStatus().getCapacity().put("fairlead.dev/gpu", new Quantity("2")));
        setTaints();
        var random = new Random(1);
        operator = new MemoryOperator(cluster, new TroubledServer(cluster, null, random), random);
    }

    @Test
    void theTaintCostsOneWriteAndReturnsWhenSomeoneRemovesIt() {
        int before = cluster.changes.size();
        reconcile();
        reconcile();

        assertThat(cluster.changes).hasSize(before + 1);
        assertThat(taints()).containsExactly(QueueTaint.KEY);
        assertThat(QueueTaint.isOn(node("n2"))).isFalse();

        setTaints();
        reconcile();
        assertThat(taints()).containsExactly(QueueTaint.KEY);
    }

    @Test
    void itGoesOnlyOnceThePluginHasLetGoOfTheName() {
        reconcile();
        report(NvidiaName.OFFERED);

        cluster.delete(profile, null);
        reconcile();
        assertThat(taints()).containsExactly(QueueTaint.KEY);

        report(null);
        reconcile();
        assertThat(taints()).isEmpty();
    }

    @Test
    void aWriteFromAStaleCacheUndoesNoOtherTaint() {
        setTaints("repair");

        operator.wiring.taints.reconcile();
        assertThat(taints()).containsExactly("repair");

        reconcile();
        assertThat(taints()).containsExactly("repair", QueueTaint.KEY);
    }

    private void reconcile() {
        operator.watch(HasMetadata.class, cluster.instant());
        operator.wiring.taints.reconcile();
    }

    private void report(NvidiaName state) {
        cluster.update(named(GpuInventory.class, "n1"), next -> next.getStatus().nvidiaName = state);
    }

    private void setTaints(String... keys) {
        List<Taint> taints = Stream.of(keys)
                .map(key -> new Taint("NoSchedule", key, null, null))
                .toList();
        cluster.update(
                node("n1"),
                next -> next.setSpec(new NodeSpecBuilder().withTaints(taints).build()));
    }

    private List<String> taints() {
        return node("n1").getSpec().getTaints().stream().map(Taint::getKey).toList();
    }

    private Node node(String name) {
        return named(Node.class, name);
    }

    private <T extends HasMetadata> T named(Class<T> kind, String name) {
        return cluster.all(kind).stream()
                .filter(object -> object.getMetadata().getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
