package dev.fairlead.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operator checks the syntax of the text fields. Within a list, the spec's own rules would cost too much CEL. */
@JsonClassDescription(
        "One component of a heterogeneous job. Each field has the same format as the job's field of that name.")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public final class JobComponent {
    /** The most that a job may have. */
    public static final int MOST = 16;

    @JsonPropertyDescription("How many nodes, or a range.")
    public @Nullable IntOrString nodes;

    @JsonPropertyDescription("How many tasks in all.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasks;

    @JsonPropertyDescription("Tasks on each node.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasksPerNode;

    @JsonPropertyDescription("Tasks for each GPU.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer tasksPerGpu;

    @JsonPropertyDescription("CPUs for each task.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer cpusPerTask;

    @JsonPropertyDescription("CPUs for each GPU.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer cpusPerGpu;

    @JsonPropertyDescription("The fewest CPUs on each node.")
    @ValidationRule(value = Syntax.COUNT, message = Syntax.COUNT_HINT)
    public @Nullable Integer minCpus;

    @JsonPropertyDescription("Memory on each node.")
    public @Nullable IntOrString memory;

    @JsonPropertyDescription("Memory for each CPU.")
    public @Nullable IntOrString memoryPerCpu;

    @JsonPropertyDescription("Memory for each GPU.")
    public @Nullable IntOrString memoryPerGpu;

    @JsonPropertyDescription("Generic resources on each node.")
    @Size(max = 16)
    public List<@Size(max = 128) String> gres = List.of();

    @JsonPropertyDescription("Whole GPUs for the component as a whole.")
    public @Nullable IntOrString gpus;

    @JsonPropertyDescription("Whole GPUs on each node.")
    public @Nullable IntOrString gpusPerNode;

    @JsonPropertyDescription("Whole GPUs for each task.")
    public @Nullable IntOrString gpusPerTask;

    @JsonPropertyDescription("Share its nodes with no other job.")
    public @Nullable Boolean exclusive;

    @JsonPropertyDescription("Node features that it needs.")
    @Size(max = 1024)
    public @Nullable String constraint;

    @JsonPropertyDescription("Nodes that it must have.")
    @Size(max = 4096)
    public @Nullable String nodeList;

    @JsonPropertyDescription("Nodes that it must not have.")
    @Size(max = 4096)
    public @Nullable String exclude;

    @JsonPropertyDescription("A level of the topology. All the component's nodes must be in one domain of that level.")
    @Size(max = 317)
    public @Nullable String topologyRequired;

    @JsonPropertyDescription("A preferred placement, as LEVEL[:COUNT][@TIME].")
    @Size(max = 400)
    public @Nullable String topologyPreferred;

    @JsonPropertyDescription("Like topologyPreferred for the finest level, as COUNT[@TIME].")
    public @Nullable IntOrString switches;

    @JsonPropertyDescription("Places the nodes in groups that are each in one domain, as [LEVEL:]SIZE.")
    public @Nullable IntOrString segment;

    /** The spec of an ordinary job that asks for these resources, and says nothing else. */
    public BatchJobSpec asSpec() {
        BatchJobSpec spec = new BatchJobSpec();
        spec.nodes = nodes;
        spec.tasks = tasks;
        spec.tasksPerNode = tasksPerNode;
        spec.tasksPerGpu = tasksPerGpu;
        spec.cpusPerTask = cpusPerTask;
        spec.cpusPerGpu = cpusPerGpu;
        spec.minCpus = minCpus;
        spec.memory = memory;
        spec.memoryPerCpu = memoryPerCpu;
        spec.memoryPerGpu = memoryPerGpu;
        spec.gres = gres;
        spec.gpus = gpus;
        spec.gpusPerNode = gpusPerNode;
        spec.gpusPerTask = gpusPerTask;
        spec.exclusive = exclusive;
        spec.constraint = constraint;
        spec.nodeList = nodeList;
        spec.exclude = exclude;
        spec.topologyRequired = topologyRequired;
        spec.topologyPreferred = topologyPreferred;
        spec.switches = switches;
        spec.segment = segment;
        return spec;
    }
}
