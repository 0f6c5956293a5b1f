package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.OptionVerdicts;
import dev.fairlead.request.SbatchOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What one srun runs on one component of its job.
 *
 * @param options those of the command line, over those that variables set
 * @param environment srun's own, as that component has it
 */
public record StepComponent(
        SbatchOptions options, List<String> command, Map<String, String> environment, StepRequest request) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

    private record Choice(int component, SrunComponent part) {}

    /**
     * In the order of their ranks. A part of the command line is for the components that its --het-group names, or else
     * for the one at its own place. In an ordinary job all are for the only one.
     *
     * @param warn is told what had to be changed
     */
    public static List<StepComponent> of(
            List<SrunComponent> parts, Map<String, String> environment, List<JobNode> job, Consumer<String> warn) {
        int last = job.getLast().component();
        List<Choice> choices = new ArrayList<>();
        for (int place = 0; place < parts.size(); place++) {
            SrunComponent part = parts.get(place);
            String named = part.options().get("het-group").orElse(Integer.toString(last == 0 ? 0 : place));
            for (int component : components(named)) {
                if (component > last) {
                    throw new InvalidRequestException("Requested het-group offset exceeds highest hetjob index ("
                            + component + " > " + last + ")");
                } else if (last > 0 && choices.stream().anyMatch(choice -> choice.component == component)) {
                    throw new InvalidRequestException("Duplicate het groups in single srun not supported");
                }
                choices.add(new Choice(component, part));
            }
        }
        choices.sort(Comparator.comparingInt(Choice::component));
        return choices.stream()
                .map(choice -> {
                    Map<String, String> own =
                            last == 0 ? environment : ComponentVariables.of(choice.component, environment);
                    SbatchOptions options = SbatchOptions.ofStepEnvironment(own).overriddenBy(choice.part.options());
                    // Launchers write binding options into every line, so only someone who asks is told.
                    List<String> ignored = options.names().isEmpty() ? List.of() : OptionVerdicts.reviewStep(options);
                    if (choice.part.options().has("verbose")) {
                        ignored.forEach(warn);
                    }
                    List<JobNode> nodes = job.stream()
                            .filter(node -> node.component() == choice.component)
                            .toList();
                    return new StepComponent(
                            options, choice.part.command(), own, StepRequest.of(options, own, nodes, warn));
                })
                .toList();
    }

    /** Where its tasks start; empty or relative for srun's own directory. */
    public String directory() {
        return options.get("container-workdir").orElse(options.get("chdir").orElse(""));
    }

    /** What its tasks get. Slurm's own always go along. Beside ALL, one that is set keeps its value, as srun's manual says. */
    public Map<String, String> exported() {
        Exports exports = Exports.parse(options.get("export").orElse("ALL"));
        Map<String, String> variables = exports.from(environment);
        environment.forEach((name, value) -> {
            if (exports.all() || name.startsWith("SLURM")) {
                variables.put(name, value);
            }
        });
        ThreadPools.replaceDefaults(variables, exports.values());
        if (options.has("external-launcher")) {
            variables.put(ThreadPools.FOR_LAUNCHER, "1");
        }
        if (options.has("no-container-mount-home")) {
            // A volume cannot be taken from one step, but its programs need not find their settings and packages there.
            variables.put("HOME", environment.getOrDefault("TMPDIR", "/tmp"));
        }
        return variables;
    }

    /** Whether there is anything for a {@link StepContainer} to check. */
    public boolean namesContainer() {
        return options.has("container-image")
                || options.has("image")
                || options.has("container-mounts")
                || options.has("container-name");
    }

    private static Set<Integer> components(String list) {
        Set<Integer> components = new TreeSet<>();
        for (String item : list.replaceFirst("^\\[(.*)]$", "$1").split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first) {
                throw InvalidRequestException.notA("a list of components", list, "1 or 0,2-3")
                        .at("--het-group");
            }
            IntStream.rangeClosed(first, last).forEach(components::add);
        }
        return components;
    }
}
