package dev.fairlead.step;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps in the job {@code -n2 : -n3 -N2 -c2 --gpus-per-task=1}. Unless a test says otherwise, Slurm 24.11 did the same. */
class HeterogeneousStepTest {
    private List<JobNode> nodes =
            List.of(new JobNode("n1", 2, 2, 0, 0), new JobNode("n2", 2, 4, 2, 1), new JobNode("n3", 1, 2, 1, 1));
    private StepBook book = new StepBook(nodes);
    private final Map<String, String> environment = new HashMap<>(ComponentVariables.describing(List.of(
            Map.of("SLURM_NTASKS", "2", "SLURM_JOB_NODELIST", "n1"),
            Map.of(
                    "SLURM_NTASKS", "3",
                    "SLURM_JOB_NODELIST", "n[2-3]",
                    "SLURM_CPUS_PER_TASK", "2",
                    "SLURM_GPUS_PER_TASK", "1"))));

    /** Each task as node, program, rank, local rank, node's rank and GPUs. */
    @ParameterizedTest(name = "srun {0}")
    @CsvSource(delimiter = '|', textBlock = """
            a                                 | n1 a 0 0 0 [], n1 a 1 1 0 []
            --het-group=1 a                   | n2 a 0 0 0 [0], n2 a 1 1 0 [1], n3 a 2 0 1 [0]
            --het-group=0,1 a                 | n1 a 0 0 0 [], n1 a 1 1 0 [], n2 a 2 0 1 [0], n2 a 3 1 1 [1], n3 a 4 0 2 [0]
            --het-group=1,0 a                 | n1 a 0 0 0 [], n1 a 1 1 0 [], n2 a 2 0 1 [0], n2 a 3 1 1 [1], n3 a 4 0 2 [0]
            --het-group=0-1 -n2 a             | n1 a 0 0 0 [], n1 a 1 1 0 [], n2 a 2 0 1 [0], n3 a 3 0 2 [0]
            -n1 a : -n2 b                     | n1 a 0 0 0 [], n2 b 1 0 1 [0], n3 b 2 0 2 [0]
            -n1 : -n2 b                       | n1 b 0 0 0 [], n2 b 1 0 1 [0], n3 b 2 0 2 [0]
            --het-group=1 a : --het-group=0 b | n1 b 0 0 0 [], n1 b 1 1 0 [], n2 a 2 0 1 [0], n2 a 3 1 1 [1], n3 a 4 0 2 [0]
            """)
    void tasksAreNumberedThroughTheComponentsOfTheirStep(String line, String expected) {
        assertThat(show(line, "SLURMD_NODENAME PROGRAM SLURM_PROCID SLURM_LOCALID SLURM_NODEID GPUS"))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "srun {0}")
    @CsvSource(delimiter = '|', textBlock = """
            a                 | 2 1 n1 n1 2
            --het-group=1 a   | 3 2 n[2-3] n[2-3] 2,1
            --het-group=0,1 a | 5 3 n[1-3] n[1-3] 2(x2),1
            -n1 a : -n2 b     | 3 3 n[1-3] n[1-3] 1(x3)
            """)
    void everyTaskIsToldOfTheWholeStep(String line, String expected) {
        String names = "SLURM_NTASKS SLURM_NNODES SLURM_JOB_NODELIST SLURM_STEP_NODELIST SLURM_TASKS_PER_NODE";

        assertThat(show(line, names).split(", ", -1)).containsOnly(expected);
    }

    /** Slurm tells the tasks of both what one of them has. */
    @Test
    void aComponentHasItsOwnCpusPerTaskAndNoOthers() {
        environment.put("SLURM_CPUS_PER_TASK", "7");

        assertThat(show("-n1 a : -n1 b", "SLURM_CPUS_PER_TASK")).isEqualTo("null, 2");
    }

    /** Slurm refuses each too, if not always in these words. */
    @ParameterizedTest(name = "srun {0}")
    @CsvSource(delimiter = '|', textBlock = """
            --het-group=2 a                   | Requested het-group offset exceeds highest hetjob index (2 > 1)
            a : b : c                         | (2 > 1)
            --het-group=1 a : b               | Duplicate het groups in single srun not supported
            --het-group=0 a : --het-group=0 b | Duplicate het groups in single srun not supported
            --het-group=x a                   | --het-group: "x" is not a list of components
            """)
    void componentsThatTheJobLacksOrThatAreNamedTwiceAreRefused(String line, String message) {
        assertThatThrownBy(() -> show(line, "PROGRAM")).hasMessageContaining(message);
    }

    @Test
    void aLabelHoldsFromItsPartOn() {
        assertThat(SrunComponent.parse(List.of("a", ":", "-l", "-n2", "b", ":", "c")))
                .map(part -> part.options().has("label") + " " + part.options().has("ntasks"))
                .containsExactly("false false", "true true", "true false");
    }

    /** Not asked of Slurm. */
    @Test
    void aStepWaitsForAllItsComponentsAndHoldsNoneMeanwhile() {
        List<Step> first = open(components("--het-group=1 a")).orElseThrow();

        assertThat(open(components("a : b"))).isEmpty();
        book.close(open(components("a")).orElseThrow());
        book.close(first);
        assertThat(open(components("a : b")).orElseThrow()).map(Step::id).containsExactly(2, 2);
        assertThatThrownBy(() -> show("-w n2 a", "PROGRAM")).hasMessageContaining("not available");
    }

    /** Slurm took the nodes in the other order. */
    @Test
    void inAnOrdinaryJobEachPartHasNodesOfItsOwn() {
        nodes = List.of(new JobNode("n1", 3, 3, 0), new JobNode("n2", 1, 1, 0));
        book = new StepBook(nodes);
        environment.clear();

        assertThat(show("-n1 a : -n1 b", "SLURMD_NODENAME PROGRAM SLURM_PROCID SLURM_NODEID SLURM_NTASKS"))
                .isEqualTo("n1 a 0 0 2, n2 b 1 1 2");
        assertThatThrownBy(() -> show("-n1 a : -n2 b", "PROGRAM"))
                .hasMessage("More processors requested than permitted");
    }

    private List<StepComponent> components(String line) {
        return StepComponent.of(SrunComponent.parse(List.of(line.split(" ", -1))), environment, nodes, _ -> {});
    }

    /** Through the text in which srun and the agents pass them. */
    private Optional<List<Step>> open(List<StepComponent> components) {
        return book.open(components.stream()
                        .map(component -> StepRequest.parse(component.request().toString()))
                        .toList())
                .map(steps ->
                        steps.stream().map(step -> Step.parse(step.toString())).toList());
    }

    private String show(String line, String names) {
        List<StepComponent> components = components(line);
        List<Step> steps = open(components).orElseThrow();
        List<String> shown = new ArrayList<>();
        for (int place = 0; place < steps.size(); place++) {
            for (Step.Part part : steps.get(place).parts()) {
                var tasks = new TaskVariables(
                        steps,
                        briefing(part.node()),
                        components.get(place).environment(),
                        Map.of("SLURMD_NODENAME", nodes.get(part.node()).name()));
                for (int task : tasks.tasks()) {
                    Map<String, String> own = tasks.of(task);
                    own.put("PROGRAM", components.get(place).command().getFirst());
                    own.put("GPUS", "[" + own.get("CUDA_VISIBLE_DEVICES") + "]");
                    shown.add(Stream.of(names.split(" ", -1)).map(own::get).collect(joining(" ")));
                }
            }
        }
        return String.join(", ", shown);
    }

    private Briefing briefing(int rank) {
        return new Briefing(
                rank, nodes, 0, List.of(), null, null, null, null, false, null, false, false, null, List.of());
    }
}
