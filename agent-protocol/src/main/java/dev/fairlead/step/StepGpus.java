package dev.fairlead.step;

import dev.fairlead.request.CardMode;
import dev.fairlead.request.Gres;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.SbatchOptions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The GPUs that srun's options and its job's variables ask for.
 *
 * @param perNode -1 if they do not say
 * @param perTask 0 if they do not say, as with {@code total}
 * @param bound the binding that they name, and not one that follows from a count
 */
record StepGpus(int perNode, int perTask, int total, Optional<GpuBinding> bound) {
    static final StepGpus ALL = new StepGpus(-1, 0, 0, Optional.empty());

    /** For a step that takes {@code count} of these nodes. */
    static StepGpus of(
            SbatchOptions options, Request asked, Map<String, String> variables, List<JobNode> nodes, int count) {
        int perNode = perNode(options, asked);
        int perTask = sum(asked.gpusPerTask());
        int total = sum(asked.gpus());
        if (perTask > 0 && asked.tasksPerGpu() > 0) {
            throw new InvalidRequestException("cannot be combined with GPUs per task").at("--ntasks-per-gpu");
        }
        int jobPerTask = jobPerTask(variables);
        if (perTask == 0 && perNode < 0 && asked.tasksPerGpu() == 0) {
            perTask = jobPerTask;
        }
        if (perTask == 0 && perNode < 0) {
            // These say less than the job has if it took whole nodes, or if its script has lowered them.
            int each = inherited(variables, "SLURM_GPUS_PER_NODE");
            int all = inherited(variables, "SLURM_GPUS");
            if (each > 0 && nodes.stream().anyMatch(node -> node.gpus() > each)) {
                perNode = each;
            } else if (all >= count && all < ALL.on(nodes, count)) {
                perNode = 1;
                total = all;
            }
        }
        Optional<GpuBinding> own = GpuBinding.of(options);
        return new StepGpus(perNode, perTask, total, own.isPresent() ? own : jobBinding(variables, jobPerTask));
    }

    /** How many a step has on so many of these nodes, if that does not depend on its tasks. */
    int on(List<JobNode> nodes, int count) {
        if (perNode >= 0) {
            return Math.max(total, perNode * count);
        }
        return nodes.stream()
                .map(JobNode::gpus)
                .sorted(Comparator.reverseOrder())
                .limit(count)
                .reduce(0, Integer::sum);
    }

    private static int perNode(SbatchOptions options, Request asked) {
        // Of two counts for one type, Slurm gives a step the later and a job the larger.
        List<Gres> cards = Gres.onceEach(asked.gres(), (_, later) -> later).stream()
                .filter(gres -> gres.name().equals(CardMode.WHOLE.gres()))
                .toList();
        if (!cards.isEmpty() || options.get("gres").orElse("").equalsIgnoreCase("none")) {
            return sum(cards);
        }
        if (!asked.gpusPerNode().isEmpty()) {
            return sum(asked.gpusPerNode());
        }
        return asked.gpus().isEmpty() ? -1 : Math.min(1, sum(asked.gpus()));
    }

    private static int jobPerTask(Map<String, String> variables) {
        String tres = variables.getOrDefault("SLURM_TRES_PER_TASK", "");
        if (variables.containsKey("SLURM_GPUS_PER_TASK") || !tres.contains("gpu")) {
            return inherited(variables, "SLURM_GPUS_PER_TASK");
        }
        try {
            return sum(SbatchOptions.parse(List.of("--tres-per-task=" + tres))
                    .request()
                    .gpusPerTask());
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at("SLURM_TRES_PER_TASK");
        }
    }

    /** One that only repeats the job's GPUs per task gives way, as they do, to a step that counts its own. */
    private static Optional<GpuBinding> jobBinding(Map<String, String> variables, int jobPerTask) {
        String name = GpuBinding.VARIABLE;
        try {
            Optional<GpuBinding> binding = GpuBinding.parseTres(variables.getOrDefault(name, ""))
                    .filter(named -> !(named instanceof GpuBinding.PerTask(int count) && count == jobPerTask));
            name = "SLURM_GPU_BIND";
            String older = variables.getOrDefault(name, "");
            return binding.isPresent() || older.isEmpty() ? binding : Optional.of(GpuBinding.parse(older));
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(name);
        }
    }

    private static int inherited(Map<String, String> variables, String name) {
        String text = variables.getOrDefault(name, "");
        try {
            return text.isEmpty() ? 0 : sum(Gres.parseGpus(text));
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(name);
        }
    }

    private static int sum(List<Gres> gpus) {
        if (gpus.stream().map(gres -> String.valueOf(gres.type())).distinct().count() < gpus.size()) {
            throw new InvalidRequestException("gpu is asked for twice");
        }
        return (int) Math.min(1_000_000, gpus.stream().mapToDouble(Gres::count).sum());
    }
}
