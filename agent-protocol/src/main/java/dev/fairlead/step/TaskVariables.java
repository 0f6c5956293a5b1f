package dev.fairlead.step;

import static java.util.stream.Collectors.joining;

import dev.fairlead.request.HostList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The variables of the tasks that one step has on one node. */
public final class TaskVariables {
    private final Step step;
    private final List<Step.Part> parts;
    private final Step.Part part;
    private final Map<String, String> container;
    private final Map<String, String> shared;

    /** For a step that is not heterogeneous. */
    public TaskVariables(Step step, Briefing briefing, Map<String, String> exported, Map<String, String> container) {
        this(List.of(step), briefing, exported, container);
    }

    /**
     * Works out what they share.
     *
     * @param steps the step, or the components of a heterogeneous one
     * @param exported what srun passes on, which describes srun's own node
     * @param container those of this node's container
     */
    public TaskVariables(
            List<Step> steps, Briefing briefing, Map<String, String> exported, Map<String, String> container) {
        this.container = container;
        this.parts = steps.stream().flatMap(each -> each.parts().stream()).toList();
        Step.Part here = parts.stream()
                .filter(each -> each.node() == briefing.rank())
                .findFirst()
                .orElseThrow();
        this.part = here;
        this.step = steps.stream()
                .filter(each -> each.parts().contains(here))
                .findFirst()
                .orElseThrow();
        shared = new TreeMap<>(exported);
        shared.keySet().removeIf(Variables::isOfOneNode);
        container.forEach((name, value) -> {
            if (Variables.isOfOneNode(name) || (name.equals("LD_LIBRARY_PATH") && !shared.containsKey(name))) {
                shared.put(name, value);
            }
        });
        describeStep(briefing.nodes());
        describeCpus(briefing.node());
        shared.putIfAbsent("SRUN_DEBUG", "3");
        shared.putIfAbsent("SLURMD_DEBUG", "2");
        if (steps.size() > 1) {
            // As in Slurm, programs that look for their peers in the job's variables find all of the step's nodes.
            set(nodeList(briefing.nodes()), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
            set(parts.size(), "SLURM_JOB_NUM_NODES");
        }
    }

    /** The ranks of the node's tasks. */
    public List<Integer> tasks() {
        return part.tasks();
    }

    /** On all nodes together. */
    public int taskCount() {
        return parts.stream().mapToInt(each -> each.tasks().size()).sum();
    }

    public Map<String, String> of(int task) {
        int local = part.tasks().indexOf(task);
        GpuBinding binding = step.request().binding();
        List<Integer> gpus = part.gpus().isEmpty() || binding instanceof GpuBinding.None
                ? part.gpus()
                : binding.placesOf(local, part.tasks().size(), part.gpus().size())
                        .mapToObj(part.gpus()::get)
                        .toList();
        Map<String, String> variables = new TreeMap<>(shared);
        variables.put("SLURM_PROCID", Integer.toString(task));
        variables.put("SLURM_LOCALID", Integer.toString(local));
        // Empty and not unset, or a task without GPUs would see all of the container's.
        variables.put("CUDA_VISIBLE_DEVICES", pick("CUDA_VISIBLE_DEVICES", gpus));
        BatchVariables.mirrorCards(variables);
        variables.remove("SLURM_STEP_GPUS");
        if (!gpus.isEmpty()) {
            variables.put("SLURM_STEP_GPUS", pick("SLURM_JOB_GPUS", gpus));
        }
        return variables;
    }

    private void describeStep(List<JobNode> nodes) {
        StepRequest request = step.request();
        int place = parts.indexOf(part);
        set(step.id(), "SLURM_STEP_ID", "SLURM_STEPID");
        set(taskCount(), "SLURM_STEP_NUM_TASKS");
        set(parts.size(), "SLURM_STEP_NUM_NODES");
        set(nodeList(nodes), "SLURM_STEP_NODELIST");
        String tasksPerNode = Variables.perNode(
                parts.stream().mapToInt(each -> each.tasks().size()).toArray());
        set(tasksPerNode, "SLURM_STEP_TASKS_PER_NODE");
        if (!request.preservesCounts()) {
            set(taskCount(), "SLURM_NTASKS", "SLURM_NPROCS");
            set(parts.size(), "SLURM_NNODES");
            set(tasksPerNode, "SLURM_TASKS_PER_NODE");
        }
        set(request.cyclic() ? "cyclic" : "block", "SLURM_DISTRIBUTION");
        set(place, "SLURM_NODEID");
        set(part.cpus(), "SLURM_CPUS_ON_NODE");
        set(part.tasks().stream().map(String::valueOf).collect(joining(",")), "SLURM_GTIDS");
        shared.computeIfPresent("NODE_RANK", (_, _) -> Integer.toString(place));
        if (request.cpusPerTask() > 1 || shared.containsKey("SLURM_CPUS_PER_TASK")) {
            set(request.cpusPerTask(), "SLURM_CPUS_PER_TASK");
        }
        if (request.tasksPerNode() > 0) {
            set(request.tasksPerNode(), "SLURM_NTASKS_PER_NODE");
        }
        shared.remove("SLURM_GPUS_ON_NODE");
        if (!part.gpus().isEmpty() && container.containsKey("SLURM_GPUS_ON_NODE")) {
            set(part.gpus().size(), "SLURM_GPUS_ON_NODE");
        }
    }

    /** Tasks that were given no count of CPUs share those of their step. */
    private void describeCpus(JobNode node) {
        int cpus = step.request().cpusPerTask();
        if (shared.remove(ThreadPools.FOR_LAUNCHER) != null) {
            cpus = Math.max(1, node.cpus() / Math.max(1, node.tasks()));
        } else if (shared.containsKey("SLURM_CPUS_PER_TASK")) {
            String others = shared.getOrDefault("SLURM_TRES_PER_TASK", "").replaceFirst("^cpu=\\d+,?", "");
            set("cpu=" + cpus + (others.isEmpty() ? "" : "," + others), "SLURM_TRES_PER_TASK");
        } else {
            cpus = Math.max(1, part.cpus() / part.tasks().size());
        }
        boolean hasSeveralGpus = part.gpus().size() > part.tasks().size();
        ThreadPools.sizeForTask(shared, cpus, hasSeveralGpus ? node.cpus() / Math.max(1, node.gpus()) : cpus);
    }

    private String nodeList(List<JobNode> nodes) {
        return HostList.compress(
                parts.stream().map(each -> nodes.get(each.node()).name()).toList());
    }

    private void set(Object value, String... names) {
        for (String name : names) {
            shared.put(name, value.toString());
        }
    }

    /** Those entries of one of the container's lists. Without the list, as under NVIDIA's plugin, the places themselves. */
    private String pick(String list, List<Integer> places) {
        List<String> entries = Stream.of(container.getOrDefault(list, "").split(",", -1))
                .filter(entry -> !entry.isEmpty())
                .toList();
        return places.stream()
                .map(place -> place < entries.size() ? entries.get(place) : place.toString())
                .collect(joining(","));
    }
}
