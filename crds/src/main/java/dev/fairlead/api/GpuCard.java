package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One card, or one MIG slice, of a node. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record GpuCard(
        @JsonPropertyDescription("Its index on the node, from 0.") @Min(0) @Max(1023)
        int index,

        @JsonPropertyDescription("Its UUID, which is what identifies it.")
        String uuid,

        @JsonPropertyDescription("Its Slurm type, such as nvidia_a100-sxm4-80gb or 1g.10gb.")
        String type,

        @JsonPropertyDescription("Other type names by which jobs can ask for it, such as a100.")
        List<String> aliases,

        @JsonPropertyDescription("Its memory; 0 if unknown.")
        long memoryMiB,

        @JsonPropertyDescription("The N of /dev/nvidiaN; for a MIG slice, that of its card.") @Min(0) @Max(1023)
        int minor,

        @JsonPropertyDescription("For a MIG slice, the UUID of its card.") @Nullable
        String parent,

        @JsonPropertyDescription("The NUMA node that it is attached to, if known.") @Min(0) @Max(65535) @Nullable
        Integer numaNode,

        @JsonPropertyDescription("The indexes of the cards that it reaches by NVLink, directly or through a switch.")
        List<Long> nvlinkPeers,

        @JsonPropertyDescription("The shards that it has now.") @Min(0) @Max(NodeSyntax.MOST_PER_CARD)
        int shards,

        @JsonPropertyDescription("The MPS shares that it has now.") @Min(0) @Max(NodeSyntax.MOST_PER_CARD)
        int mps,

        @JsonPropertyDescription("Why it is out of service; absent while it is healthy.") @Nullable
        Problem problem) {

    public GpuCard {
        aliases = aliases == null ? List.of() : List.copyOf(aliases);
        nvlinkPeers = nvlinkPeers == null ? List.of() : List.copyOf(nvlinkPeers);
    }

    /** A card of which only the type is known. */
    public static GpuCard of(int index, String uuid, List<String> types, long memoryMiB) {
        List<String> aliases = types.subList(1, types.size());
        return new GpuCard(index, uuid, types.getFirst(), aliases, memoryMiB, index, null, null, List.of(), 0, 0, null);
    }

    /** The device plugin's made-up cards say so in their UUIDs. */
    public static boolean isSimulated(String uuid) {
        return uuid.startsWith("GPU-simulated-");
    }

    public boolean healthy() {
        return problem == null;
    }

    /** How many units it has when it serves in this mode. */
    public int capacity(GpuMode mode) {
        return switch (mode) {
            case WHOLE -> 1;
            case SHARD -> shards;
            case MPS -> mps;
        };
    }

    public GpuCard withTypes(String type, List<String> aliases) {
        return new GpuCard(
                index, uuid, type, aliases, memoryMiB, minor, parent, numaNode, nvlinkPeers, shards, mps, problem);
    }

    public GpuCard withShares(int shards, int mps) {
        return new GpuCard(
                index, uuid, type, aliases, memoryMiB, minor, parent, numaNode, nvlinkPeers, shards, mps, problem);
    }

    public GpuCard withProblem(@Nullable Problem problem) {
        return new GpuCard(
                index, uuid, type, aliases, memoryMiB, minor, parent, numaNode, nvlinkPeers, shards, mps, problem);
    }
}
