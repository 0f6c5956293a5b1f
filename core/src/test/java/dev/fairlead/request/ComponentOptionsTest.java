package dev.fairlead.request;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is what Slurm 24.11's scontrol showed of the components. */
class ComponentOptionsTest {
    private static final String THREE = "-n2 --mem=2G -x n1;hetjob;-n3 -t 5;hetjob;-n4 --mem=3G";

    @ParameterizedTest(name = "{1} with [{0}]: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            ''                       | THREE                            | mem           | 2G 2G 3G
            ''                       | THREE                            | exclude       | n1 n1 n1
            ''                       | THREE                            | time          | - 5 5
            -p other -c2 : -c3       | THREE                            | cpus-per-task | 2 3 3
            -p other -c2 : -c3       | THREE                            | partition     | other - -
            -p other -n1             | THREE                            | partition     | other other other
            -p other -n1             | THREE                            | ntasks        | 1 1 1
            --mem=4G : -c2           | THREE                            | mem           | 4G 4G 3G
            -c2 : -c3 : -n4          | -n2 -t 5;hetjob;-n3              | cpus-per-task | 2 3 -
            -c2 : -c3 : -n4          | -n2 -t 5;hetjob;-n3              | time          | 5 5 5
            -t 7                     | -n2 -t 5;hetjob;-n3              | time          | 7 7
            -n2 -A bio : -n3         | ''                               | account       | bio bio
            --mem-per-cpu=2G :       | ''                               | mem-per-cpu   | 2G -
            ''                       | -n2 -p other;hetjob;-n3          | partition     | other -
            ''                       | -n2;packjob                      | ntasks        | 2 -
            ''                       | hetjob;-n3                       | ntasks        | - 3
            """)
    void optionsReachTheComponentsAsInSlurm(String commandLine, String lines, String option, String values) {
        assertThat(valuesOf(option, commandLine, lines.replace("THREE", THREE), Map.of()))
                .isEqualTo(values);
    }

    @Test
    void aVariableHoldsForEveryComponent() {
        assertThat(valuesOf("gres", "", "-n2;hetjob;-n3", Map.of("SBATCH_GRES", "gpu:1")))
                .isEqualTo("gpu:1 gpu:1");
    }

    @Test
    void aReaderOfOneComponentRefusesSeveral() {
        assertThatThrownBy(() -> BatchScript.options("#!/bin/sh\n#SBATCH hetjob\n"))
                .hasMessageContaining("heterogeneous");
    }

    private static String valuesOf(String option, String commandLine, String lines, Map<String, String> variables) {
        String script = "#!/bin/sh\n#SBATCH " + lines.replace(";", "\n#SBATCH ");
        var words = List.of((commandLine + " job.sh").strip().split(" ", -1)).listIterator();
        return ComponentOptions.merge(
                        BatchScript.components(script, line -> "line " + line),
                        SbatchOptions.ofEnvironment(variables),
                        ComponentOptions.parseLeading(words))
                .stream()
                .map(component -> component.get(option).orElse("-"))
                .collect(joining(" "));
    }
}
