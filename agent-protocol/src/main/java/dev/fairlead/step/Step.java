package dev.fairlead.step;

import java.util.List;

/**
 * The part of a job's allocation that one srun has been given. Steps are numbered from 0. A heterogeneous step is a list
 * of these with one number, on distinct nodes, whose tasks are numbered through.
 */
public record Step(int id, StepRequest request, List<Part> parts) {

    /**
     * What it has on one node.
     *
     * @param node the node's rank in the job
     * @param tasks their ranks in the step
     * @param gpus places among the job's GPUs on that node
     */
    public record Part(int node, List<Integer> tasks, int cpus, List<Integer> gpus) {}

    public static Step parse(String text) {
        Lines lines = Lines.parse(text);
        List<Part> parts = lines.all("part").stream()
                .map(Lines::parse)
                .map(part ->
                        new Part(part.number("node"), part.numbers("task"), part.number("cpus"), part.numbers("gpu")))
                .toList();
        return new Step(lines.number("id"), StepRequest.parse(lines.text("request")), parts);
    }

    @Override
    public String toString() {
        Lines lines = new Lines().add("id", id).add("request", request);
        parts.forEach(part -> lines.add(
                "part",
                new Lines()
                        .add("node", part.node)
                        .addAll("task", part.tasks)
                        .add("cpus", part.cpus)
                        .addAll("gpu", part.gpus)));
        return lines.toString();
    }
}
