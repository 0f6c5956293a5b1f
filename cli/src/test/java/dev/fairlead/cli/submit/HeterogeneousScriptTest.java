package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.Run;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeterogeneousScriptTest {
    private static final String SITE = "--test-only --from=../examples/slurm-site --uid=alice ";

    @Test
    void theResourcesGoToTheComponentsAndTheRestToTheJob() throws IOException {
        Run run = convert("-J pair -p gpu -t 60 -c4 --mem=2G;hetjob;-p gpu -t 1:00:00 -N2 --gres=gpu:2 -C ib");

        assertThat(run.err()).isEmpty();
        ObjectNode spec = (ObjectNode) new ObjectMapper().readTree(run.out()).get("spec");
        assertThat(spec.without("script").toString()).isEqualTo("""
            {"jobName":"pair","partition":"gpu","timeLimit":"01:00:00","components":[{"cpusPerTask":4,"memory":"2Gi"},\
            {"nodes":2,"memory":"2Gi","gres":["gpu:2"],"constraint":"ib"}]}""");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            -p cpu;hetjob;-p gpu                          | input:4: --partition: component 1 is for partition gpu and component 0 for partition cpu
            -p cpu;hetjob;-n2                             | input:2: --partition: component 1 is for the default partition
            -A a;hetjob;-A b                              | input:4: --account: component 1 differs
            -n1;hetjob;-q high                            | input:4: --qos: component 1 differs
            -t 5;hetjob;-n1;hetjob;-t 6                   | input:6: --time: component 2 differs
            --container-image=a;hetjob;--container-image=b | input:4: --container-image: component 1 differs
            -n1;hetjob;-d afterok:3                       | input:4: --dependency: component 1 differs
            -n1;hetjob;-i data                            | input:4: --input: component 1 differs
            -o log;hetjob;--open-mode=append              | input:4: --open-mode: component 1 differs
            -n1;hetjob;-o log                             | input:4: --output: component 1 differs
            -o log;hetjob;-e faults                       | input:4: --error: component 1 differs
            -a 1-2;hetjob                                 | input:2: --array: a heterogeneous job cannot be an array
            -n1;hetjob;--gid=7                            | input:4: --gid is not supported
            -n1;hetjob;--gpus-per-task=1                  | component 1: GPUs per task need a number of tasks
            --mem=1G;hetjob;--mem-per-cpu=1G              | input:2: --mem: cannot be combined with standard input:4: --mem-per-cpu
            """)
    void whatCannotBeHonouredIsRefusedWithItsPlace(String lines, String message) {
        Run run = convert(lines);

        assertThat(run.err()).contains(message);
        assertThat(run.code()).isEqualTo(1);
    }

    @Test
    void tooManyComponentsAreRefused() {
        assertThat(convert("-n1" + ";hetjob".repeat(16)).err()).contains("at most 16 components");
    }

    @Test
    void whatIsLostWithoutHarmIsSaidOnce() {
        assertThat(convert("-J a -o a --wckey=lab;hetjob;-J b -o b;hetjob")
                        .err()
                        .lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("input:2: --wckey is ignored"),
                        line -> assertThat(line).contains("input:4: --job-name is ignored"),
                        line -> assertThat(line).contains("input:4: --output is ignored"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            sbatch | -c3 --gres=gpu:t4:1 : -N2 --gres=gpu:a100:1 --wrap=true
            srun   | -c3 --gres=gpu:t4:1 serve : -N2 --gres=gpu:a100:1 train
            """)
    void aTrialPlacesAllComponents(String command, String options) {
        assertThat(Run.of((command + " " + SITE + options).split(" ", -1)).err())
                .contains("using 5 processors on nodes gpu[03,01-02] in partition gpu");
    }

    @Test
    void aComponentThatCouldRunAnywhereLeavesALaterOneItsOnlyNode() {
        String[] words = ("sbatch " + SITE + "-p debug --mem=1G : -p debug -w cpu01 --wrap=true").split(" ", -1);

        assertThat(Run.of(words).err()).contains("on nodes gpu03,cpu01 ");
    }

    @Test
    void componentsNeverShareANode() {
        Run run = Run.of(("sbatch " + SITE + "--gres=gpu:t4:1 : --gres=gpu:v100:1 --wrap=true").split(" ", -1));

        assertThat(run.err()).contains("allocation failure");
        assertThat(run.code()).isEqualTo(1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            scancel --from=../examples/slurm-site 12+1    | name the job, 12
            squeue --from=../examples/slurm-site -j 12+0  | name the job, 12
            why --from=../examples/slurm-site 12+1        | name the job, 12
            srun --het-group=1 true                       | works only in one
            srun --pty a : b                              | --pty runs one program
            srun a : -n2                                  | No command given
            """)
    void aComponentCannotBeNamedFromOutside(String line, String message) {
        Run run = Run.of(line.split(" ", -1));

        assertThat(run.err()).contains(message);
        assertThat(run.code()).isEqualTo(1);
    }

    private static Run convert(String lines) {
        String script = "#!/bin/sh\n#SBATCH " + lines.replace(";", "\n#SBATCH ");
        return Run.of(Map.of(), script, Clock.systemUTC(), "convert", "-o", "json", "-");
    }
}
