package dev.fairlead.step;

import dev.fairlead.request.SbatchOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one srun wants of its job's allocation, or of one component's.
 *
 * @param tasksPerNode at most so many; 0 for any
 * @param gpusPerNode -1 if it does not say, and then sees all of the job's
 * @param gpusPerTask 0 if it does not say, as with {@code gpus}, the total over its nodes
 * @param include nodes that it must have, and {@code exclude} those that it must not
 * @param exact it takes only its tasks' CPUs, and not all that the job has on its nodes
 * @param overlap it shares with other steps
 * @param cyclic tasks are numbered round the nodes, and not node by node
 * @param tasksPerGpu at most so many, and it takes no more GPUs than that needs; 0 for any
 * @param memory null if it does not say
 * @param preservesCounts its tasks keep the job's SLURM_NTASKS, SLURM_NNODES and SLURM_TASKS_PER_NODE
 */
public record StepRequest(
        int component,
        int nodes,
        int tasks,
        int tasksPerNode,
        int cpusPerTask,
        int gpusPerNode,
        int gpusPerTask,
        int gpus,
        List<String> include,
        List<String> exclude,
        boolean exact,
        boolean overlap,
        boolean overcommit,
        boolean cyclic,
        int tasksPerGpu,
        GpuBinding binding,
        @Nullable StepMemory memory,
        boolean preservesCounts) {

    /** Of an ordinary job, which has the single component 0. */
    public StepRequest(
            int nodes,
            int tasks,
            int tasksPerNode,
            int cpusPerTask,
            int gpusPerNode,
            int gpusPerTask,
            int gpus,
            List<String> include,
            List<String> exclude,
            boolean exact,
            boolean overlap,
            boolean overcommit,
            boolean cyclic) {
        this(
                0,
                nodes,
                tasks,
                tasksPerNode,
                cpusPerTask,
                gpusPerNode,
                gpusPerTask,
                gpus,
                include,
                exclude,
                exact,
                overlap,
                overcommit,
                cyclic,
                0,
                gpusPerTask > 0 ? new GpuBinding.PerTask(gpusPerTask) : new GpuBinding.None(),
                null,
                false);
    }

    /**
     * Reads srun's options. The job's variables supply the defaults.
     *
     * @param job its nodes, or those of one of its components
     * @param warn is told what had to be changed
     */
    public static StepRequest of(
            SbatchOptions options, Map<String, String> variables, List<JobNode> job, Consumer<String> warn) {
        return new StepRequestReader(options, variables, job, warn).request();
    }

    public static StepRequest parse(String text) {
        Lines lines = Lines.parse(text);
        String binding = lines.find("binding");
        String memory = lines.find("memory");
        return new StepRequest(
                lines.number("component"),
                lines.number("nodes"),
                lines.number("tasks"),
                lines.number("tasksPerNode"),
                lines.number("cpusPerTask"),
                lines.number("gpusPerNode"),
                lines.number("gpusPerTask"),
                lines.number("gpus"),
                lines.all("include"),
                lines.all("exclude"),
                lines.flag("exact"),
                lines.flag("overlap"),
                lines.flag("overcommit"),
                lines.flag("cyclic"),
                lines.number("tasksPerGpu"),
                binding == null ? new GpuBinding.None() : GpuBinding.parse(binding),
                memory == null ? null : StepMemory.parse(memory),
                lines.flag("preservesCounts"));
    }

    @Override
    public String toString() {
        return new Lines()
                .add("component", component)
                .add("nodes", nodes)
                .add("tasks", tasks)
                .add("tasksPerNode", tasksPerNode)
                .add("cpusPerTask", cpusPerTask)
                .add("gpusPerNode", gpusPerNode)
                .add("gpusPerTask", gpusPerTask)
                .add("gpus", gpus)
                .addAll("include", include)
                .addAll("exclude", exclude)
                .add("exact", exact)
                .add("overlap", overlap)
                .add("overcommit", overcommit)
                .add("cyclic", cyclic)
                .add("tasksPerGpu", tasksPerGpu)
                .add("binding", binding)
                .add("memory", memory)
                .add("preservesCounts", preservesCounts)
                .toString();
    }
}
