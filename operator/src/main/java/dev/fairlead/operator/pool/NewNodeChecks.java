package dev.fairlead.operator.pool;

import dev.fairlead.api.Fairlead;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Resources;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds a new node against its pool's template. The answers are words that follow the node's name. */
record NewNodeChecks(Node template, Map<String, String> labels) {

    /** What keeps jobs off it and may pass, such as a startup taint or a device plugin that has not reported. */
    Optional<String> obstacle(@Nullable Node node) {
        if (node == null) {
            return Optional.of("lacks the label " + Fairlead.NODE_LABEL + "=true");
        }
        Outage outage = node.outage();
        if (outage != null) {
            return outage.kind() == Outage.Kind.DOWN ? Optional.of(outage.describe()) : Optional.empty();
        }
        if (!template.cards().isEmpty() && node.cards().stream().allMatch(card -> card.fault() != null)) {
            return Optional.of("has no card in service"
                    + (node.cards().isEmpty()
                            ? ""
                            : ": " + node.cards().getFirst().fault()));
        }
        return node.taints().stream()
                .filter(taint -> template.taints().stream()
                        .noneMatch(declared -> declared.key().equals(taint.key())))
                .findFirst()
                .map(taint -> "has the taint " + taint.key() + ", which pool.taints does not declare");
    }

    /** How it is less than was planned for. The job would not fit it, and would have one node bought after another. */
    Optional<String> shortfall(Node node) {
        Resources has = node.allocatable();
        Resources declared = template.allocatable();
        if (has.cpuMillis() < declared.cpuMillis() || has.memoryMiB() < declared.memoryMiB()) {
            return Optional.of("has less than pool.allocatable says: cpu " + has.cpuMillis() + "m, memory "
                    + has.memoryMiB() + "Mi");
        }
        long sound = node.cards().stream().filter(card -> card.fault() == null).count();
        if (sound < template.cards().size()) {
            return Optional.of("has " + sound + " of " + template.cards().size() + " cards in service");
        }
        if (!template.cards().isEmpty()
                && node.cards().getFirst().memoryMiB()
                        < template.cards().getFirst().memoryMiB()) {
            return Optional.of("has less than pool.gpuMemory says: "
                    + node.cards().getFirst().memoryMiB() + "Mi");
        }
        return new TreeMap<>(labels)
                .entrySet().stream()
                        .filter(label -> !label.getValue().equals(node.labels().get(label.getKey())))
                        .findFirst()
                        .map(label -> "lacks the label " + label + " of pool.labels");
    }
}
