package dev.fairlead.agent.mpi;

import dev.fairlead.step.JobNode;
import dev.fairlead.step.Lines;
import dev.fairlead.step.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the ranks of a step are. Nodes are numbered within the step.
 *
 * @param name tells the step from others: JOB.STEP
 */
public record RankLayout(String name, List<Node> nodes) {
    /**
     * One node of the step.
     *
     * @param program which part of {@code srun A : B} it runs; MPI_APPNUM
     */
    public record Node(String name, int program, List<Integer> ranks) {}

    public static RankLayout of(String job, List<Step> steps, List<JobNode> jobNodes) {
        List<Node> nodes = new ArrayList<>();
        for (int program = 0; program < steps.size(); program++) {
            for (Step.Part part : steps.get(program).parts()) {
                nodes.add(new Node(jobNodes.get(part.node()).name(), program, part.tasks()));
            }
        }
        return new RankLayout(job + "." + steps.getFirst().id(), nodes);
    }

    static RankLayout parse(String text) {
        Lines lines = Lines.parse(text);
        return new RankLayout(
                lines.text("name"),
                lines.all("node").stream()
                        .map(Lines::parse)
                        .map(node -> new Node(node.text("name"), node.number("program"), node.numbers("rank")))
                        .toList());
    }

    int size() {
        int size = 0;
        for (Node node : nodes) {
            size += node.ranks.size();
        }
        return size;
    }

    /** The node of each rank. */
    int[] nodeOfRank() {
        int[] places = new int[size()];
        for (int place = 0; place < nodes.size(); place++) {
            for (int rank : nodes.get(place).ranks) {
                places[rank] = place;
            }
        }
        return places;
    }

    /** PMI's form: blocks of (first node, how many nodes, ranks on each), in the order of the ranks. */
    String processMapping() {
        int[] places = nodeOfRank();
        StringBuilder text = new StringBuilder("(vector");
        for (int rank = 0; rank < places.length; ) {
            int first = places[rank];
            int each = neighbours(places, rank);
            int count = 0;
            while (rank < places.length && places[rank] == first + count && neighbours(places, rank) == each) {
                rank += each;
                count++;
            }
            text.append(",(" + first + "," + count + "," + each + ")");
        }
        return text.append(')').toString();
    }

    /** How many ranks in a row, from this one, are on its node. */
    private static int neighbours(int[] places, int rank) {
        int end = rank;
        while (end < places.length && places[end] == places[rank]) {
            end++;
        }
        return end - rank;
    }

    @Override
    public String toString() {
        Lines lines = new Lines().add("name", name);
        for (Node node : nodes) {
            lines.add(
                    "node",
                    new Lines()
                            .add("name", node.name)
                            .add("program", node.program)
                            .addAll("rank", node.ranks));
        }
        return lines.toString();
    }
}
