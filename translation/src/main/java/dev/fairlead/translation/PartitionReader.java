package dev.fairlead.translation;

import dev.fairlead.api.PartitionSpec;
import dev.fairlead.policy.Access;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.policy.Partition;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.TresText;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Partition's spec as the scheduler's partition. */
final class PartitionReader {
    private PartitionReader() {}

    static Partition read(String name, PartitionSpec spec) {
        TimeLimit maxTime = Fields.limit("maxTime", spec.maxTime).orElse(TimeLimit.UNLIMITED);
        TimeLimit defaultTime = Fields.limit("defaultTime", spec.defaultTime).orElse(null);
        if (defaultTime != null && defaultTime.exceeds(maxTime)) {
            throw new InvalidRequestException(defaultTime + " is above maxTime, " + maxTime).at("spec.defaultTime");
        }
        return Partition.named(name)
                .nodes(nodes(spec))
                .state(spec.state == null ? Partition.State.UP : Partition.State.valueOf(spec.state.name()))
                .isDefault(Boolean.TRUE.equals(spec.isDefault))
                .defaultTime(defaultTime)
                .maxTime(maxTime)
                .nodeBounds(bounds(spec))
                .resources(resources(spec))
                .accounts(new Access(spec.allowAccounts, spec.denyAccounts))
                .allowedQos(new Access(spec.allowQos, spec.denyQos))
                .qos(spec.qos)
                .exclusiveUser(Boolean.TRUE.equals(spec.exclusiveUser))
                .priorityTier(Fields.integer("priorityTier", spec.priorityTier).orElse(1))
                .priorityFactor(
                        Fields.integer("priorityFactor", spec.priorityFactor).orElse(1))
                .billing(Fields.read("billingWeights", spec.billingWeights, TresText::prices)
                        .map(Billing::new)
                        .orElse(Billing.DEFAULT))
                .placement(
                        spec.placement == PartitionSpec.Placement.SPREAD
                                ? Partition.Placement.SPREAD
                                : Partition.Placement.PACK)
                .preemptMode(Fields.preemptMode(spec.preemptMode).orElse(null))
                .graceTime(Fields.span("graceTime", spec.graceTime).orElse(Duration.ZERO))
                .build();
    }

    private static NodeSet nodes(PartitionSpec spec) {
        return new NodeSet(
                Set.copyOf(Fields.read("nodes", spec.nodes, HostList::expand).orElse(List.of())), spec.nodeSelector);
    }

    private static NodeRange bounds(PartitionSpec spec) {
        int min = Math.max(1, Fields.integer("minNodes", spec.minNodes).orElse(1));
        int max = Fields.integer("maxNodes", spec.maxNodes).orElse(Integer.MAX_VALUE);
        if (min > max) {
            throw new InvalidRequestException(min + " is above maxNodes, " + max).at("spec.minNodes");
        }
        return new NodeRange(min, max);
    }

    private static ResourceRules resources(PartitionSpec spec) {
        Memory ceiling =
                memory("maxMemory", spec.maxMemoryPerCpu, spec.maxMemoryPerNode).orElse(null);
        // The built-in default gives way to a lower ceiling, so that it never costs a job CPUs that it did not ask for.
        Memory builtIn = ceiling != null
                        && ceiling.mib() < ResourceRules.DEFAULT.defaultMemory().mib()
                ? ceiling
                : ResourceRules.DEFAULT.defaultMemory();
        return new ResourceRules(
                memory("defaultMemory", spec.defaultMemoryPerCpu, spec.defaultMemoryPerNode)
                        .orElse(builtIn),
                Fields.mib("defaultMemoryPerGpu", spec.defaultMemoryPerGpu).orElse(0L),
                ceiling,
                Fields.integer("defaultCpusPerGpu", spec.defaultCpusPerGpu).orElse(0),
                Boolean.TRUE.equals(spec.exclusive));
    }

    private static Optional<Memory> memory(String field, @Nullable IntOrString perCpu, @Nullable IntOrString perNode) {
        return Fields.mib(field + "PerCpu", perCpu)
                .map(mib -> Memory.of(Memory.Per.CPU, mib))
                .or(() -> Fields.mib(field + "PerNode", perNode).map(mib -> Memory.of(Memory.Per.NODE, mib)));
    }
}
