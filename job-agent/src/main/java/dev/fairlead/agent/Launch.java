package dev.fairlead.agent;

import dev.fairlead.agent.mpi.RankLayout;
import dev.fairlead.step.FilePattern;
import dev.fairlead.step.JobNode;
import dev.fairlead.step.Lines;
import dev.fairlead.step.MpiType;
import dev.fairlead.step.Step;
import dev.fairlead.step.Variables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What srun asks each node of a step to run, or each node of one component of a heterogeneous step.
 *
 * @param steps the step, or all components of a heterogeneous one
 * @param name the step's, for sacct
 * @param searchPath srun's own PATH, which finds the program even if it is not exported
 * @param output a pattern for a file of each task's own; null if the output goes back to srun. Likewise {@code error}.
 * @param input a pattern for a file, the rank of the one task that gets srun's input, or null if all get it
 * @param terminal null unless the first task is to have one
 */
record Launch(
        List<Step> steps,
        String name,
        List<String> command,
        Map<String, String> variables,
        String directory,
        String searchPath,
        @Nullable String output,
        @Nullable String error,
        @Nullable String input,
        boolean append,
        boolean label,
        boolean unbuffered,
        @Nullable WindowSize terminal,
        MpiType mpi) {

    static Launch parse(String text) {
        Lines lines = Lines.parse(text);
        String terminal = lines.find("terminal");
        return new Launch(
                lines.all("step").stream().map(Step::parse).toList(),
                lines.text("name"),
                lines.all("word"),
                Variables.unpack(lines.text("variables")),
                lines.text("directory"),
                lines.text("searchPath"),
                lines.find("output"),
                lines.find("error"),
                lines.find("input"),
                lines.flag("append"),
                lines.flag("label"),
                lines.flag("unbuffered"),
                terminal == null ? null : WindowSize.parse(terminal),
                MpiType.valueOf(lines.text("mpi")));
    }

    /** Whether srun sends input to any task: its own, or a file that it opens for all of them. */
    boolean forwardsInput() {
        return input == null || !(input.equals("/dev/null") || new FilePattern(input).isPerTask());
    }

    boolean forwardsInputTo(int task) {
        return forwardsInput() && (inputTask() == TaskInputs.ALL || inputTask() == task);
    }

    /** As in Slurm, a number that is no task's is the name of a file. */
    int inputTask() {
        if (input == null || !input.matches("\\d{1,9}")) {
            return TaskInputs.ALL;
        }
        int task = Integer.parseInt(input);
        int tasks = steps.stream().mapToInt(step -> step.request().tasks()).sum();
        return task < tasks ? task : TaskInputs.ALL;
    }

    /** The file that srun opens in place of its own input, if there is one. */
    @Nullable
    Path inputFile() {
        return input != null && forwardsInput() && inputTask() == TaskInputs.ALL
                ? Path.of(directory).resolve(new FilePattern(input).resolve(variables))
                : null;
    }

    Optional<Step.Part> partOn(int node) {
        return steps.stream()
                .flatMap(step -> step.parts().stream())
                .filter(part -> part.node() == node)
                .findFirst();
    }

    /** The step's id in sacct, which for a heterogeneous one names the component that has this node. */
    String stepOn(int node) {
        for (int place = 0; steps.size() > 1 && place < steps.size(); place++) {
            if (steps.get(place).parts().stream().anyMatch(part -> part.node() == node)) {
                return steps.get(place).id() + "+" + place;
            }
        }
        return Integer.toString(steps.getFirst().id());
    }

    RankLayout ranks(List<JobNode> jobNodes) {
        // MPICH names its shared memory after this, and an earlier attempt may have left some behind.
        String attempt = variables.containsKey("SLURM_RESTART_COUNT") ? "-" + variables.get("SLURM_RESTART_COUNT") : "";
        return RankLayout.of(variables.getOrDefault("SLURM_JOB_ID", "") + attempt, steps, jobNodes);
    }

    @Override
    public String toString() {
        return new Lines()
                .addAll("step", steps)
                .add("name", name)
                .addAll("word", command)
                .add("variables", Variables.pack(variables))
                .add("directory", directory)
                .add("searchPath", searchPath)
                .add("output", output)
                .add("error", error)
                .add("input", input)
                .add("append", append)
                .add("label", label)
                .add("unbuffered", unbuffered)
                .add("terminal", terminal)
                .add("mpi", mpi)
                .toString();
    }
}
