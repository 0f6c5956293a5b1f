package dev.fairlead.agent;

import dev.fairlead.step.Lines;
import dev.fairlead.step.Step;
import dev.fairlead.step.Variables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What srun asks each node of a step to run, or each node of one component of a heterogeneous step.
 *
 * @param steps the step, or all components of a heterogeneous one
 * @param searchPath srun's own PATH, which finds the program even if it is not exported
 * @param output a pattern for a file of each task's own; null if the output goes back to srun. Likewise {@code error}.
 * @param input a pattern for a file, the rank of the one task that gets srun's input, or null if all get it
 */
record Launch(
        List<Step> steps,
        List<String> command,
        Map<String, String> variables,
        String directory,
        String searchPath,
        @Nullable String output,
        @Nullable String error,
        @Nullable String input,
        boolean append,
        boolean label,
        boolean unbuffered) {

    static Launch parse(String text) {
        Lines lines = Lines.parse(text);
        return new Launch(
                lines.all("step").stream().map(Step::parse).toList(),
                lines.all("word"),
                Variables.unpack(lines.text("variables")),
                lines.text("directory"),
                lines.text("searchPath"),
                lines.find("output"),
                lines.find("error"),
                lines.find("input"),
                lines.flag("append"),
                lines.flag("label"),
                lines.flag("unbuffered"));
    }

    /** Whether srun's own input goes to any task. */
    boolean forwardsInput() {
        return input == null || input.matches("\\d+");
    }

    @Override
    public String toString() {
        return new Lines()
                .addAll("step", steps)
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
                .toString();
    }
}
