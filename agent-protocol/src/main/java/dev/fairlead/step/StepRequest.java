package dev.fairlead.step;

import dev.fairlead.request.CardMode;
import dev.fairlead.request.Gres;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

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
        boolean cyclic) {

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
                cyclic);
    }

    /**
     * Reads srun's options. Where they are silent, the job's variables speak.
     *
     * @param job its nodes, or those of one of its components
     * @param warn is told what had to be changed
     */
    public static StepRequest of(
            SbatchOptions options, Map<String, String> variables, List<JobNode> job, Consumer<String> warn) {
        Request asked = options.request();
        List<String> exclude = new ArrayList<>(asked.exclude());
        options.get("relative")
                .ifPresent(first ->
                        job.stream().limit(count("--relative", first)).forEach(node -> exclude.add(node.name())));
        int usable = (int)
                job.stream().filter(node -> !exclude.contains(node.name())).count();
        int nodes = asked.nodes() == null
                ? Math.max(1, usable)
                : Math.max(asked.nodes().min(), Math.min(asked.nodes().max(), usable));
        if (nodes > job.size()) {
            throw new InvalidRequestException("Only allocated " + job.size() + " nodes asked for " + nodes);
        }

        int perNode = asked.tasksPerNode() > 0 ? asked.tasksPerNode() : inherited(variables, "SLURM_NTASKS_PER_NODE");
        int tasks = asked.tasks() > 0 ? asked.tasks() : inherited(variables, "SLURM_NTASKS");
        if (tasks == 0 || (asked.tasks() == 0 && perNode > 0 && nodes < job.size())) {
            tasks = Math.clamp((long) nodes * Math.max(1, perNode), 1, Integer.MAX_VALUE);
        }
        if (tasks < nodes) {
            warn.accept("can't run " + tasks + " processes on " + nodes + " nodes, setting nnodes to " + tasks);
            nodes = tasks;
        }
        if (perNode > 0 && (long) perNode * nodes < tasks) {
            if (asked.tasksPerNode() > 0) {
                warn.accept("can't honor --ntasks-per-node set to " + perNode
                        + " which doesn't match the requested tasks " + tasks + " with the number of requested nodes "
                        + nodes + ". Ignoring --ntasks-per-node.");
            }
            perNode = 0;
        }

        int gpusPerNode = gpusPerNode(options, asked);
        int gpusPerTask = total(asked.gpusPerTask());
        if (gpusPerTask == 0 && gpusPerNode < 0 && variables.containsKey("SLURM_GPUS_PER_TASK")) {
            gpusPerTask = total(Gres.parseGpus(variables.getOrDefault("SLURM_GPUS_PER_TASK", "")));
        }
        int cpus = asked.cpusPerTask() > 0
                ? asked.cpusPerTask()
                : inherited(variables, "SRUN_CPUS_PER_TASK", "SLURM_CPUS_PER_TASK");
        boolean exact = options.has("exact")
                || options.has("exclusive")
                || asked.cpusPerTask() > 0
                || variables.containsKey("SLURM_EXACT");
        return new StepRequest(
                job.getFirst().component(),
                nodes,
                tasks,
                perNode,
                Math.max(1, cpus),
                gpusPerNode,
                gpusPerTask,
                total(asked.gpus()),
                asked.nodeList(),
                exclude,
                exact,
                options.has("overlap") || variables.containsKey("SLURM_OVERLAP"),
                options.has("overcommit"),
                options.get("distribution").orElse("").startsWith("cyclic"));
    }

    private static int gpusPerNode(SbatchOptions options, Request asked) {
        List<Gres> cards = asked.gres().stream()
                .filter(gres -> gres.name().equals(CardMode.WHOLE.gres()))
                .toList();
        if (!cards.isEmpty() || options.get("gres").orElse("").equalsIgnoreCase("none")) {
            return total(cards);
        }
        if (!asked.gpusPerNode().isEmpty()) {
            return total(asked.gpusPerNode());
        }
        return asked.gpus().isEmpty() ? -1 : Math.min(1, total(asked.gpus()));
    }

    private static int total(List<Gres> gpus) {
        return (int) gpus.stream().mapToDouble(Gres::count).sum();
    }

    private static int inherited(Map<String, String> variables, String... names) {
        return Stream.of(names)
                .filter(name -> !variables.getOrDefault(name, "").isEmpty())
                .findFirst()
                .map(name -> count(name, variables.getOrDefault(name, "")))
                .orElse(0);
    }

    private static int count(String place, String text) {
        if (!text.matches("\\d{1,7}")) {
            throw InvalidRequestException.notA("a count", text, "4").at(place);
        }
        return Integer.parseInt(text);
    }

    public static StepRequest parse(String text) {
        Lines lines = Lines.parse(text);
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
                lines.flag("cyclic"));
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
                .toString();
    }
}
