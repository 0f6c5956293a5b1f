package dev.fairlead.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.fairlead.request.InvalidRequestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Which tasks a step runs, where and with which GPUs, compared with what Slurm 24.11 did. */
class RecordedStepOptionsTest {

    @TestFactory
    List<DynamicTest> eachStepComesToWhatItDidOnSlurmOrDiffersAsListed() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        String job = "";
        String variables = "";
        for (String line : Files.readAllLines(Path.of("src/test/resources/step-options.txt"))) {
            if (line.startsWith("sbatch")) {
                job = line;
            } else if (line.startsWith("variables ")) {
                variables = line.substring("variables ".length());
            } else if (line.startsWith("srun")) {
                String[] cells = line.split(" \\| ", -1);
                String ofJob = variables;
                tests.add(dynamicTest(job + ", " + cells[0], () -> {
                    assertThat(outcome(ofJob, cells[0].substring("srun".length())))
                            .isEqualTo(cells[cells.length > 2 ? 2 : 1]);
                    if (cells.length > 2) {
                        assertThat(cells[2]).as("a listed difference").isNotEqualTo(cells[1]);
                    }
                }));
            }
        }
        assertThat(tests).hasSizeGreaterThan(80);
        return tests;
    }

    private static String outcome(String variables, String line) {
        try {
            return new TestJob(nodesOf(TestJob.variablesIn(variables)), variables).show(line);
        } catch (InvalidRequestException refusal) {
            return "refused";
        }
    }

    /** The nodes of each recorded job are alike. */
    private static List<JobNode> nodesOf(Map<String, String> job) {
        return IntStream.rangeClosed(1, first(job, "SLURM_JOB_NUM_NODES"))
                .mapToObj(node -> new JobNode(
                        "n" + node,
                        first(job, "SLURM_TASKS_PER_NODE"),
                        first(job, "SLURM_JOB_CPUS_PER_NODE"),
                        first(job, "SLURM_GPUS_ON_NODE")))
                .toList();
    }

    private static int first(Map<String, String> job, String name) {
        return Integer.parseInt(job.getOrDefault(name, "0").replaceFirst("\\D.*", ""));
    }
}
