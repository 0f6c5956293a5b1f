package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns srun's options into a {@link StepRequest}: nodes, GPUs, tasks, then CPUs.
 * The job's values are the defaults.
 */
final class StepRequestReader {
    private final SbatchOptions options;
    private final Request asked;
    private final Map<String, String> variables;
    private final List<JobNode> job;
    private final Consumer<String> warn;
    private final List<String> exclude;
    private final List<JobNode> usable;

    private int nodes;
    private int tasks;
    private int tasksPerNode;

    StepRequestReader(SbatchOptions options, Map<String, String> variables, List<JobNode> job, Consumer<String> warn) {
        this.options = options;
        this.asked = options.request();
        this.variables = variables;
        this.job = job;
        this.warn = warn;
        List<String> without = new ArrayList<>(asked.exclude());
        options.get("relative")
                .ifPresent(first ->
                        job.stream().limit(count("--relative", first)).forEach(node -> without.add(node.name())));
        exclude = without;
        usable = job.stream().filter(node -> !without.contains(node.name())).toList();
    }

    StepRequest request() {
        settleNodes();
        // Another launcher's daemons take nothing from the job and see all of it, to divide among their own processes.
        boolean external = options.has("external-launcher");
        StepGpus gpus = external ? StepGpus.ALL : StepGpus.of(options, asked, variables, usable, nodes);
        int tasksPerGpu = external ? 0 : asked.tasksPerGpu();
        settleTasks((long) tasksPerGpu * gpus.on(usable, nodes));
        requireKnownNodes();

        int allGpus = gpus.perTask() > 0
                ? Math.clamp((long) gpus.perTask() * tasks, 0, Integer.MAX_VALUE)
                : gpus.on(usable, nodes);
        if (tasksPerGpu > 0 && (allGpus == 0 || tasks % tasksPerGpu != 0)) {
            throw new InvalidRequestException(
                            allGpus == 0
                                    ? "the step has no GPUs"
                                    : tasks + " tasks are not a multiple of " + tasksPerGpu)
                    .at("--ntasks-per-gpu");
        }
        int ownCpus = asked.cpusPerTask() > 0
                ? asked.cpusPerTask()
                : Math.clamp((long) asked.cpusPerGpu() * allGpus / tasks, 0, Integer.MAX_VALUE);
        int cpus = ownCpus > 0 ? ownCpus : inherited("SRUN_CPUS_PER_TASK", "SLURM_CPUS_PER_TASK");
        return new StepRequest(
                job.getFirst().component(),
                nodes,
                tasks,
                tasksPerNode,
                Math.max(1, cpus),
                gpus.perNode(),
                gpus.perTask(),
                gpus.total(),
                asked.nodeList(),
                exclude,
                !external && (options.has("exact") || options.has("exclusive") || ownCpus > 0),
                external || options.has("overlap"),
                external || options.has("overcommit"),
                options.get("distribution").orElse("").toLowerCase(Locale.ROOT).startsWith("cyclic"),
                // With more tasks than that, they go round the GPUs again, as in Slurm.
                tasks <= (long) tasksPerGpu * allGpus ? tasksPerGpu : 0,
                external ? new GpuBinding.None() : gpus.bound().orElseGet(() -> impliedBinding(gpus, allGpus)),
                external ? null : StepMemory.of(asked.memory(), variables),
                options.has("preserve-env"));
    }

    private void settleNodes() {
        int ofJob = inherited("SLURM_JOB_NUM_NODES");
        int most = ofJob == 0 ? usable.size() : Math.max(ofJob, asked.nodeList().size());
        nodes = asked.nodes() != null
                ? Math.max(asked.nodes().min(), Math.min(asked.nodes().max(), usable.size()))
                : Math.clamp(usable.size(), 1, Math.max(1, most));
        if (nodes > job.size()) {
            throw new InvalidRequestException("Only allocated " + job.size() + " nodes asked for " + nodes);
        }
    }

    /** Takes the number that --ntasks-per-gpu comes to, or 0 without it. */
    private void settleTasks(long forGpus) {
        tasksPerNode =
                asked.tasksPerNode() > 0 || forGpus > 0 ? asked.tasksPerNode() : inherited("SLURM_NTASKS_PER_NODE");
        tasks = asked.tasks() > 0 ? asked.tasks() : inherited("SLURM_NTASKS", "SLURM_NPROCS");
        if (options.has("external-launcher")) {
            tasksPerNode = 0;
            tasks = asked.tasks() > 0 ? asked.tasks() : nodes;
        } else if (asked.tasks() == 0 && forGpus > 0) {
            tasks = Math.clamp(forGpus, nodes < job.size() ? 1 : tasks, Integer.MAX_VALUE);
        } else if (tasks == 0 || (asked.tasks() == 0 && tasksPerNode > 0 && nodes < job.size())) {
            tasks = Math.clamp((long) nodes * Math.max(1, tasksPerNode), 1, Integer.MAX_VALUE);
        }
        if (tasks < nodes) {
            warn.accept("can't run " + tasks + " processes on " + nodes + " nodes, setting nnodes to " + tasks);
            nodes = tasks;
        }
        if (tasksPerNode > 0 && (long) tasksPerNode * nodes < tasks) {
            if (asked.tasksPerNode() > 0) {
                warn.accept("can't honor --ntasks-per-node set to " + tasksPerNode
                        + " which doesn't match the requested tasks " + tasks + " with the number of requested nodes "
                        + nodes + ". Ignoring --ntasks-per-node.");
            }
            tasksPerNode = 0;
        }
    }

    /** The agents know their nodes by name alone, and lay out tasks only by block or cyclic. */
    private void requireKnownNodes() {
        boolean chooses = nodes < usable.size() && Set.copyOf(asked.nodeList()).size() < nodes;
        if (chooses && !options.get("constraint").orElse("").isEmpty()) {
            throw new InvalidRequestException("a step cannot choose among the job's nodes by feature; use --nodelist")
                    .at("--constraint");
        } else if (!variables.getOrDefault("SLURM_HOSTFILE", "").isEmpty() && !options.has("nodelist")) {
            throw new InvalidRequestException("SLURM_HOSTFILE is not supported: name the nodes with --nodelist");
        }
    }

    /**
     * A step with fewer tasks than its job's tasks per GPU come to shares out the GPUs, so that none is left unseen. Slurm
     * starts more tasks than were asked for instead.
     */
    private GpuBinding impliedBinding(StepGpus gpus, int allGpus) {
        if (gpus.perTask() > 0) {
            return new GpuBinding.PerTask(gpus.perTask());
        } else if (asked.tasksPerGpu() > 0) {
            return new GpuBinding.Single(asked.tasksPerGpu());
        }
        int ofJob = inherited("SLURM_NTASKS_PER_GPU");
        if (ofJob == 0) {
            return new GpuBinding.None();
        }
        return tasks < (long) ofJob * allGpus ? new GpuBinding.Closest() : new GpuBinding.Single(ofJob);
    }

    private int inherited(String... names) {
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
}
