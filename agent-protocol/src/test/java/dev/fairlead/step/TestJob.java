package dev.fairlead.step;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A running job, whose steps go the way from srun's command line to their tasks' variables, and start no process. */
final class TestJob {
    final List<String> warnings = new ArrayList<>();

    private final List<JobNode> nodes;
    private final String variables;
    private final StepBook book;

    /** Its variables are words of the form NAME=value. */
    TestJob(List<JobNode> nodes, String variables) {
        this.nodes = nodes;
        this.variables = variables;
        this.book = new StepBook(nodes);
    }

    static Map<String, String> variablesIn(String line) {
        Map<String, String> found = new TreeMap<>();
        for (String word : line.split(" ", -1)) {
            if (isVariable(word)) {
                found.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
            }
        }
        return found;
    }

    /** @param line srun's options, among which may stand variables for it */
    StepComponent read(String line) {
        List<String> words = Stream.of((line + " program").split(" ", -1))
                .filter(word -> !word.isEmpty() && !isVariable(word))
                .toList();
        return StepComponent.of(SrunComponent.parse(words), variablesIn(variables + " " + line), nodes, warnings::add)
                .getFirst();
    }

    /** The step keeps running. Empty while it would wait for others. */
    Optional<Step> open(String line) {
        return book.open(StepRequest.parse(read(line).request().toString())).map(step -> Step.parse(step.toString()));
    }

    /** The variables of each task, by rank. */
    SortedMap<Integer, Map<String, String>> tasks(String line) {
        Step step = open(line).orElseThrow();
        SortedMap<Integer, Map<String, String>> tasks = new TreeMap<>();
        for (Step.Part part : step.parts()) {
            var briefing = new Briefing(
                    part.node(),
                    nodes,
                    0,
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    false,
                    null,
                    false,
                    false,
                    null,
                    List.of());
            var here = new TaskVariables(
                    step,
                    briefing,
                    read(line).exported(),
                    Map.of("SLURMD_NODENAME", nodes.get(part.node()).name()));
            here.tasks().forEach(task -> tasks.put(task, here.of(task)));
        }
        return tasks;
    }

    /** Each task as rank:node:GPUs. */
    String show(String line) {
        return tasks(line).values().stream()
                .map(task -> Stream.of("SLURM_PROCID", "SLURMD_NODENAME", "CUDA_VISIBLE_DEVICES")
                        .map(task::get)
                        .collect(joining(":")))
                .collect(joining(" "));
    }

    private static boolean isVariable(String word) {
        return word.matches("[A-Z_0-9]+=.*");
    }
}
