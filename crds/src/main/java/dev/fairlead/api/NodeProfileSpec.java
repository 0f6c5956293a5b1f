package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "Where several profiles select a node, each field comes from the most specific one that sets it: nodeNames"
                + " beats a nodeSelector, more labels beat fewer, and then the name that sorts last wins. Lists are"
                + " joined.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "!(has(self.shards) && has(self.shardsPerGpu))",
        message = "set only one of shards and shardsPerGpu, such as shardsPerGpu: 8",
        fieldPath = ".shards")
@ValidationRule(
        value = "!(has(self.mps) && has(self.mpsPerGpu))",
        message = "set only one of mps and mpsPerGpu, such as mpsPerGpu: 100",
        fieldPath = ".mps")
@ValidationRule(
        value = "!has(self.pool) || (has(self.nodeSelector) && size(self.nodeSelector) > 0 && !has(self.nodeNames))",
        message = "a pool needs a nodeSelector with its autoscaler's label, and no nodeNames",
        fieldPath = ".pool")
public final class NodeProfileSpec {
    @JsonPropertyDescription("Labels that a node must have. Default: every node.")
    public Map<String, String> nodeSelector = Map.of();

    @JsonPropertyDescription("The only nodes to select, by name. They must match nodeSelector too.")
    @Size(max = 20000)
    public List<String> nodeNames = List.of();

    @JsonPropertyDescription("Of the nodes that suit a job, those of lowest weight are used first. Default: 1.")
    @ValidationRule(value = "self >= 0 && self <= 4294967295", message = "must be from 0 to 4294967295, such as 10")
    public @Nullable Long weight;

    @JsonPropertyDescription("Names that a job's constraint can ask for.")
    @Size(max = 256)
    @ValidationRule(value = NodeSyntax.FEATURES, message = NodeSyntax.FEATURES_HINT)
    public List<@Size(max = 253) String> features = List.of();

    @JsonPropertyDescription(
            "The nodes' domain at each topology level that has no label in the SchedulingPolicy, such as"
                    + " {spine: s1, leaf: l4}. It overrides the nodes' own labels.")
    @Size(max = TopologySpec.MOST_LEVELS)
    public Map<String, String> topology = Map.of();

    @JsonPropertyDescription("The CPUs that each node should have. One with fewer takes no new job, and says why.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer cpus;

    @JsonPropertyDescription(
            "The memory that each node should have (RealMemory), such as 64000Mi. One with less takes no new job, and"
                    + " says why.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString memory;

    @JsonPropertyDescription("The GPUs that each node should have. A MIG slice counts as one. A node with fewer reports"
            + " that, and runs jobs on the cards that it has.")
    @ValidationRule(value = "self >= 0 && self <= 256", message = "must be a count from 0 to 256, such as 8")
    public @Nullable Integer gpus;

    @JsonPropertyDescription(
            "The type of the node's cards (Type= in gres.conf). Default: their model, which stays as an alias. MIG"
                    + " slices keep their own.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String gpuType;

    @JsonPropertyDescription("More types by which a job can ask for the node's cards, such as ampere.")
    @Size(max = 32)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> gpuAliases = List.of();

    @JsonPropertyDescription("Shards of each card. Default: none. A card in use keeps its count until it is idle.")
    @ValidationRule(value = NodeSyntax.PER_CARD, message = NodeSyntax.PER_CARD_HINT)
    public @Nullable Integer shardsPerGpu;

    @JsonPropertyDescription("Shards of the whole node, spread evenly over its cards, as in Gres=shard:64.")
    @ValidationRule(value = NodeSyntax.PER_NODE, message = NodeSyntax.PER_NODE_HINT)
    public @Nullable Integer shards;

    @JsonPropertyDescription("MPS shares of each card. Default: none. A card in use keeps its count until it is idle.")
    @ValidationRule(value = NodeSyntax.PER_CARD, message = NodeSyntax.PER_CARD_HINT)
    public @Nullable Integer mpsPerGpu;

    @JsonPropertyDescription("MPS shares of the whole node, spread evenly over its cards, as in Gres=mps:400.")
    @ValidationRule(value = NodeSyntax.PER_NODE, message = NodeSyntax.PER_NODE_HINT)
    public @Nullable Integer mps;

    @JsonPropertyDescription(
            "Offers the whole cards as nvidia.com/gpu too, to pods that go through the queue. The node gets the taint"
                    + " fairlead.dev/queue-only, which keeps other schedulers' pods away. Default: false.")
    public @Nullable Boolean advertiseNvidiaGpu;

    @JsonPropertyDescription("Settings of single cards, which override those of the node.")
    @Size(max = 256)
    public List<Card> cards = List.of();

    @JsonPropertyDescription(
            "Generic resources other than GPUs, as name[:type][:no_consume][:count], such as scratch:4 or"
                    + " VRAM:no_consume:48G. K, M, G and T are powers of 1024. A no_consume resource only selects"
                    + " nodes, and is never used up.")
    @Size(max = 64)
    @ValidationRule(value = NodeSyntax.GRES, message = NodeSyntax.GRES_HINT)
    @ValidationRule(value = NodeSyntax.VRAM, message = NodeSyntax.VRAM_HINT)
    public List<@Size(max = 253) String> gres = List.of();

    @JsonPropertyDescription(
            "A container that runs on the node before each job, with the job's cards. If it fails, the node"
                    + " is drained and the job is requeued.")
    public @Nullable NodeProgram prolog;

    @JsonPropertyDescription(
            "A container that runs on the node after each job, with the job's cards. If it fails, the node is drained.")
    public @Nullable NodeProgram epilog;

    @JsonPropertyDescription(
            "A container that runs on each node at an interval. A node stays drained for as long as the check fails.")
    public @Nullable HealthCheck healthCheck;

    @JsonPropertyDescription(
            "Declares that an autoscaler can add nodes of this profile. Fairlead then plans jobs on such"
                    + " nodes, and asks for them. The fields gpus and gpuType describe their cards.")
    public @Nullable NodePoolSpec pool;

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public static final class Card {
        @JsonPropertyDescription("Which card: the N of /dev/nvidiaN (File= in gres.conf).")
        @Required
        @ValidationRule(value = "self >= 0 && self <= 254", message = "must be from 0 to 254, such as 0")
        public int minor;

        @JsonPropertyDescription("Its type.")
        @Size(max = 253)
        @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
        public @Nullable String type;

        @JsonPropertyDescription("Its shards.")
        @ValidationRule(value = NodeSyntax.PER_CARD, message = NodeSyntax.PER_CARD_HINT)
        public @Nullable Integer shards;

        @JsonPropertyDescription("Its MPS shares.")
        @ValidationRule(value = NodeSyntax.PER_CARD, message = NodeSyntax.PER_CARD_HINT)
        public @Nullable Integer mps;
    }
}
