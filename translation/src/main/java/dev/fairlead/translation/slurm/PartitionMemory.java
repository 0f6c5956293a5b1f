package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNull;

import dev.fairlead.api.NodeProfileSpec;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.request.Memory;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition's default and maximum memory, from its own line or else from slurm.conf's cluster-wide settings. */
final class PartitionMemory {
    private static final long USUAL_MIB_PER_CPU = 1024;

    private final Line settings;
    private final Omissions omissions;

    PartitionMemory(Line settings, Omissions omissions) {
        this.settings = settings;
        this.omissions = omissions;
    }

    void addTo(PartitionSpec spec, Line line, List<NodeProfileSpec> members) {
        spec.defaultMemoryPerGpu = memory(line, "DefMemPerGPU");
        for (Line source : List.of(settings, line)) {
            IntOrString perCpu = memory(source, "DefMemPerCPU");
            IntOrString perNode = memory(source, "DefMemPerNode");
            if (perCpu != null || perNode != null) {
                spec.defaultMemoryPerCpu = perCpu;
                spec.defaultMemoryPerNode = perCpu == null ? perNode : null;
            }
            perCpu = memory(source, "MaxMemPerCPU");
            perNode = memory(source, "MaxMemPerNode");
            if (perCpu != null || perNode != null) {
                spec.maxMemoryPerCpu = perCpu;
                spec.maxMemoryPerNode = perCpu == null ? perNode : null;
            }
        }
        if (spec.defaultMemoryPerCpu == null && spec.defaultMemoryPerNode == null) {
            defaultToEvenShare(spec, members, line.place());
        }
    }

    /**
     * Every job has a memory limit here. An even share lets one that names none still have all of a node's CPUs, and
     * neither raises its CPUs nor gets it refused under the partition's maximum.
     */
    private void defaultToEvenShare(PartitionSpec spec, List<NodeProfileSpec> members, String place) {
        long perNode = mib(spec.maxMemoryPerNode);
        long even = members.stream()
                .filter(node -> node.memory != null)
                .mapToLong(node -> mib(node.memory) / requireNonNull(node.cpus))
                .min()
                .orElse(USUAL_MIB_PER_CPU);
        int mostCpus = members.stream()
                .mapToInt(node -> requireNonNull(node.cpus))
                .max()
                .orElse(1);
        long perCpu = Math.min(even, Math.min(mib(spec.maxMemoryPerCpu), perNode / mostCpus));
        spec.defaultMemoryPerCpu = new IntOrString(Quantities.ofMiB(Math.max(1, perCpu)));
        omissions.note(
                place,
                "there is no DefMemPerCPU, so in Slurm a job that names no memory asks for all of a node's, which a"
                        + " maximum may refuse; here it gets, and is billed for, defaultMemoryPerCpu, an even share"
                        + " within the maximum");
    }

    /** Reads back a quantity that this import has written. Null means no bound. */
    private static long mib(@Nullable IntOrString quantity) {
        return quantity == null
                ? Long.MAX_VALUE
                : Memory.parseMiB(quantity.getStrVal().replace("i", ""));
    }

    private static @Nullable IntOrString memory(Line line, String key) {
        return line.take(text -> text.matches("(?i)unlimited|infinite") ? 0L : Memory.parseMiB(text), key)
                .filter(mib -> mib > 0)
                .map(Quantities::ofMiB)
                .map(IntOrString::new)
                .orElse(null);
    }
}
