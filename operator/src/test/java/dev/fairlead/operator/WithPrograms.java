package dev.fairlead.operator;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.operator.MemoryPrograms.Run;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A cluster in which the profile "programs" gives every node a prolog and an epilog, with a timeout of 20 s. */
abstract class WithPrograms {
    static final String PROGRAM = "{container: {image: tools}, timeout: 20s}";

    final TestCluster cluster = new TestCluster();
    final MemoryPrograms programs = cluster.nodes.programs;

    @BeforeEach
    void giveEveryNodeAPrologAndAnEpilog() {
        cluster.create(NodeProfile.class, "programs", "spec: {prolog: %s, epilog: %1$s}".formatted(PROGRAM));
    }

    void setReady(String name, boolean ready) {
        cluster.change(Node.class, name, node -> {
            var condition = node.getStatus().getConditions().getFirst();
            condition.setStatus(ready ? "True" : "Unknown");
            condition.setMessage("so says the node controller");
            condition.setLastTransitionTime(cluster.objects.instant().toString());
        });
        boolean _ = ready ? cluster.nodes.cutOff.remove(name) : cluster.nodes.cutOff.add(name);
    }

    List<String> drains(String name) {
        return cluster.objects.all(Node.class).stream()
                .filter(node -> node.getMetadata().getName().equals(name))
                .flatMap(node -> AutoDrain.of(node).stream())
                .map(AutoDrain::reason)
                .toList();
    }

    List<Pod> programPods() {
        return cluster.objects.all(Pod.class).stream()
                .filter(MemoryPrograms::runs)
                .toList();
    }

    static Container container(Run run) {
        return run.pod.getSpec().getContainers().getFirst();
    }
}
