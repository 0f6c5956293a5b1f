package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Fields are named after those of slurm.conf. Partitions may share nodes.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "!(has(self.defaultMemoryPerCpu) && has(self.defaultMemoryPerNode))",
        message = "set only one of defaultMemoryPerCpu and defaultMemoryPerNode, such as defaultMemoryPerCpu: 4Gi",
        fieldPath = ".defaultMemoryPerNode")
@ValidationRule(
        value = "!(has(self.maxMemoryPerCpu) && has(self.maxMemoryPerNode))",
        message = "set only one of maxMemoryPerCpu and maxMemoryPerNode, such as maxMemoryPerCpu: 8Gi",
        fieldPath = ".maxMemoryPerNode")
@ValidationRule(
        value = "!(has(self.allowAccounts) && has(self.denyAccounts))",
        message = "set only one of allowAccounts and denyAccounts, such as allowAccounts: [vision]",
        fieldPath = ".denyAccounts")
@ValidationRule(
        value = "!(has(self.allowQos) && has(self.denyQos))",
        message = "set only one of allowQos and denyQos, such as allowQos: [normal]",
        fieldPath = ".denyQos")
public final class PartitionSpec {
    public enum State {
        @JsonProperty("Up")
        UP,
        @JsonProperty("Down")
        DOWN,
        @JsonProperty("Drain")
        DRAIN,
        @JsonProperty("Inactive")
        INACTIVE
    }

    public enum Placement {
        @JsonProperty("Pack")
        PACK,
        @JsonProperty("Spread")
        SPREAD
    }

    @JsonPropertyDescription(
            "The name by which jobs and other objects refer to this partition, if Kubernetes does not allow it as"
                    + " metadata.name.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String slurmName;

    @JsonPropertyDescription("Makes this the partition of jobs that name none.")
    @JsonProperty("default")
    public @Nullable Boolean isDefault;

    @JsonPropertyDescription("Labels that its nodes have. Default: every managed node.")
    public Map<String, String> nodeSelector = Map.of();

    @JsonPropertyDescription("Its nodes by name, as a host list such as gpu[01-16]. They must match nodeSelector too.")
    @Size(max = 65536)
    public @Nullable String nodes;

    @JsonPropertyDescription("Up runs jobs. Down and Inactive start no job. Drain starts only the jobs that are already"
            + " queued. Running jobs continue in every state. Default: Up.")
    public @Nullable State state;

    @JsonPropertyDescription("The time limit of jobs that name none. Default: maxTime.")
    @ValidationRule(value = Syntax.TIME, message = Syntax.TIME_HINT)
    public @Nullable IntOrString defaultTime;

    @JsonPropertyDescription("The longest time limit. Default: UNLIMITED.")
    @ValidationRule(value = Syntax.TIME, message = Syntax.TIME_HINT)
    public @Nullable IntOrString maxTime;

    @JsonPropertyDescription("The fewest nodes that a job may have.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer minNodes;

    @JsonPropertyDescription("The most nodes that a job may have.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer maxNodes;

    @JsonPropertyDescription("Memory for each CPU of a job that asks for none. Default: 1Gi.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString defaultMemoryPerCpu;

    @JsonPropertyDescription("Memory on each node of a job that asks for none.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString defaultMemoryPerNode;

    @JsonPropertyDescription(
            "Memory for each whole GPU of a job that asks for none. It overrides defaultMemoryPerCpu and"
                    + " defaultMemoryPerNode.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString defaultMemoryPerGpu;

    @JsonPropertyDescription(
            "The most memory for each CPU. A job that asks for more is given more CPUs, and is charged for them.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString maxMemoryPerCpu;

    @JsonPropertyDescription("The most memory that a job may have on one node.")
    @ValidationRule(value = Syntax.MEMORY, message = Syntax.MEMORY_HINT)
    public @Nullable IntOrString maxMemoryPerNode;

    @JsonPropertyDescription("CPUs for each whole GPU of a job that sets neither cpusPerTask nor cpusPerGpu.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer defaultCpusPerGpu;

    @JsonPropertyDescription("The only accounts that may use it, with those below them.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> allowAccounts = List.of();

    @JsonPropertyDescription("Accounts that may not use it, with those below them.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> denyAccounts = List.of();

    @JsonPropertyDescription("The only QOS that may be used in it.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> allowQos = List.of();

    @JsonPropertyDescription("QOS that may not be used in it.")
    @Size(max = 1024)
    @ValidationRule(value = NodeSyntax.NAMES, message = NodeSyntax.NAMES_HINT)
    public List<@Size(max = 253) String> denyQos = List.of();

    @JsonPropertyDescription(
            "A Qos whose limits apply to every job in the partition. They override the same limits of the"
                    + " job's own QOS, unless that has the flag OverPartQOS.")
    @Size(max = 253)
    @ValidationRule(value = Syntax.NAME, message = Syntax.NAME_HINT)
    public @Nullable String qos;

    @JsonPropertyDescription(
            "Jobs in a partition of a higher tier are scheduled before all jobs of a lower tier. Default: 1.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priorityTier;

    @JsonPropertyDescription(
            "The partition factor in a job's priority (PriorityJobFactor). It is divided by the highest"
                    + " value of any Partition. Default: 1.")
    @ValidationRule(value = PolicySyntax.NUMBER, message = PolicySyntax.NUMBER_HINT)
    public @Nullable Integer priorityFactor;

    @JsonPropertyDescription(
            "What a second of each resource costs, such as cpu=1,mem=0.25G,gres/gpu=16. Default: cpu=1. A card"
                    + " that no weight covers costs as much as 10 CPUs.")
    @Size(max = 256)
    @ValidationRule(value = PolicySyntax.TRES, message = PolicySyntax.TRES_HINT)
    public @Nullable String billingWeights;

    @JsonPropertyDescription("How to choose among nodes of equal weight. Pack takes the node that leaves the least GPU"
            + " capacity unusable, and Spread takes the least loaded. Default: Pack.")
    public @Nullable Placement placement;

    @JsonPropertyDescription("Each of its jobs gets, and is billed for, whole nodes (OverSubscribe=EXCLUSIVE). The pods"
            + " of workloads still share them.")
    public @Nullable Boolean exclusive;

    @JsonPropertyDescription("Each of its jobs shares its nodes only with jobs of the same owner (ExclusiveUser).")
    public @Nullable Boolean exclusiveUser;

    @JsonPropertyDescription(
            "What happens to its jobs when they are preempted. With Never, they are not preempted. Default:"
                    + " the SchedulingPolicy's preemption.mode.")
    public @Nullable PreemptMode preemptMode;

    @JsonPropertyDescription("How long its jobs have to finish once they are preempted, such as 120s.")
    @Size(max = 32)
    @ValidationRule(value = PolicySyntax.SPAN, message = PolicySyntax.SPAN_HINT)
    public @Nullable String graceTime;

    @JsonPropertyDescription("What happens to a job whose cards all stay idle. Default: it is warned after 30m.")
    public @Nullable IdleGpus idleGpus;

    @JsonPropertyDescription("What happens to a job that uses more of a card's memory than its shards entitle it to."
            + " Default: it is warned.")
    public @Nullable ShardMemory shardMemory;

    @JsonPropertyDescription("The container image of jobs that name none.")
    @Size(max = 1024)
    public @Nullable String image;

    @JsonPropertyDescription("File systems that its jobs share with the machines where people run sbatch.")
    @Size(max = 16)
    public List<SharedVolume> sharedVolumes = List.of();

    @JsonPropertyDescription("A pod template for its jobs, such as for volumes and tolerations. A job's own template is"
            + " merged over it. Its first container runs the job.")
    @SchemaFrom(type = PodTemplateSpec.class)
    public @Nullable ObjectNode template;

    @JsonPropertyDescription(
            "A container that runs on each node of a job before the job, with the job's cards. It follows"
                    + " the NodeProfile's prolog. If it fails, the node is drained and the job is requeued.")
    public @Nullable NodeProgram prolog;

    @JsonPropertyDescription(
            "A container that runs on each node of a job after the job, with the job's cards. It precedes"
                    + " the NodeProfile's epilog. If it fails, the node is drained.")
    public @Nullable NodeProgram epilog;

    @JsonPropertyDescription(
            "A container that runs on each of its nodes at an interval. A node stays drained for as long as"
                    + " the check fails.")
    public @Nullable HealthCheck healthCheck;
}
