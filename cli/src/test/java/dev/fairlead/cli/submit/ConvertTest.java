package dev.fairlead.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.Run;
import dev.fairlead.cli.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertTest {
    private static final String SCRIPT = """
        #!/bin/bash
        #SBATCH --job-name="größe test" -p gpu
        #SBATCH --gres=gpu:a100:2 -t 1-12 # a day and a half
        #SBATCH --mem=16GB --array=0-9:3%2
        srun python train.py
        #SBATCH --nodes=9
        """;

    @Test
    void aHeaderBecomesASpecAndALateLineAWarning() throws IOException {
        Run run = convert(SCRIPT);

        assertThat(spec(run).without("script").toString()).isEqualTo("""
            {"jobName":"größe test","partition":"gpu","memory":"16Gi","gres":["gpu:a100:2"],"timeLimit":"1-12:00:00","array":"0-9:3%2"}""");
        assertThat(run.err()).contains("standard input:6");
    }

    @Test
    void aScriptAsWindowsSavesItIsTheSameJob() {
        assertThat(convert("\uFEFF" + SCRIPT.replace("\n", "\r\n")).out())
                .isEqualTo(convert(SCRIPT).out());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--time=soon|--time",
                "--gress=gpu:1|--gress",
                "--mail-type=bogus|a mail type",
                "--tmp=1.5G|--tmp",
                "-n1 hetjob|a line of its own",
                "-n1 : -n2|a line of its own",
                "-w n[1-999999999]|100",
                "--array=0-999999999|100",
                "--gid=7|Identity"
            })
    void whatCannotBeHonouredIsRefusedWithItsLine(String directive, String cause) {
        Run run = convert("#!/bin/sh\n#SBATCH " + directive + "\ntrue");

        assertThat(run.code()).isEqualTo(1);
        assertThat(run.err()).contains("standard input:2", cause).doesNotContain("Exception");
    }

    @Test
    void oneStrayByteGarblesNoOtherLine(@TempDir Path scratch) throws IOException {
        Path script = Files.writeString(scratch.resolve("job.sh"), "#!/bin/sh\n# café\n", ISO_8859_1);
        Files.writeString(script, "echo 日本語\n", StandardOpenOption.APPEND);

        assertThat(spec(Run.of("convert", "-o", "json", script.toString()))
                        .path("script")
                        .asText())
                .isEqualTo("#!/bin/sh\n# café\necho 日本語\n");
    }

    @Test
    void aScriptThatIsTooLargeIsRefused() {
        assertThat(convert("#!/bin/sh\n" + "true\n".repeat(40_000)).err()).contains("at most 200000 bytes");
    }

    /** As Slurm 24.11 reads them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mail-type=ALL                            | {"mailType":["Begin","End","Fail","Requeue","InvalidDepend"]} |
            --mail-type=fail,TIME_LIMIT_90 --mail-user=a@x.org,bob | {"mailType":["Fail","TimeLimit90"],"mailUser":"a@x.org,bob"} |
            --mail-type=END,NONE --mail-user=a@x.org   | {}                   |
            --mail-type=END,bogus                      | {"mailType":["End"]} | input:2: --mail-type: bogus is no mail type
            --mail-type=END --mail-user=<your-address> | {}                   | input:2: --mail-user must be up to 8 addresses
            --tmp=10                                   | {"tmp":"10Mi"}       |
            --tmp=1GB                                  | {"tmp":"1Gi"}        |
            --tmp=0                                    | {}                   |
            """)
    void mailAndScratchBecomeFields(String directive, String fields, String warning) throws IOException {
        Run run = convert("#!/bin/sh\n#SBATCH " + directive + "\ntrue");

        assertThat(spec(run).without("script").toString()).isEqualTo(fields);
        assertThat(run.err()).hasLineCount(warning == null ? 0 : 1).contains(warning == null ? "" : warning);
    }

    @Test
    void whatIsHarmlessToLoseIsWarnedOfByName() {
        assertThat(convert("#!/bin/sh\n#SBATCH --hint=nomultithread\n").err()).contains("--hint is ignored");
    }

    @Test
    void theCommandLineBeatsVariablesAndThoseBeatTheScript() {
        BiFunction<Map<String, String>, String, String> partition = (variables, option) -> Run.of(
                        variables,
                        "#!/bin/sh\n#SBATCH -p gpu\n",
                        Clock.systemUTC(),
                        "sbatch",
                        "--test-only",
                        "--from=../examples/slurm-site",
                        "--uid=alice",
                        option)
                .err()
                .strip()
                .replaceFirst("(?s).* ", "");

        assertThat(partition.apply(Map.of(), "-t5")).isEqualTo("gpu");
        assertThat(partition.apply(Map.of("SBATCH_PARTITION", "cpu"), "-t5")).isEqualTo("cpu");
        assertThat(partition.apply(Map.of("SBATCH_PARTITION", "cpu"), "-pdebug"))
                .isEqualTo("debug");
    }

    /** Slurm's own reading of each header, written as a header again, must give the same spec. */
    @TestFactory
    Stream<DynamicTest> usersScriptsAreReadAsSlurmReadsThem() throws IOException {
        Path folder = Samples.folder("sbatch");
        return Samples.expected(folder)
                .propertyStream()
                .map(sample -> DynamicTest.dynamicTest(sample.getKey(), () -> {
                    String script = Files.readString(folder.resolve(sample.getKey()));
                    // Slurm reported paths as absolute, and signals without SIG and the default time.
                    Run run = convert(
                            script.replace("/home/alice/", "").replaceAll("(signal=)SIG|(USR\\d)@60\\b", "$1$2"));
                    if (!sample.getValue().path("error").isNull()) {
                        assertThat(run.err()).contains("standard input:");
                        assertThat(run.code()).isEqualTo(1);
                        return;
                    } else if (run.code() != 0
                            && !sample.getValue().path("removed").isEmpty()) {
                        // Only a plug-in's option is refused, when the job could not have the container that it asks
                        // for.
                        assertThat(run.err())
                                .containsPattern(
                                        "input:\\d+: --((environment|module)\\S* is not supported|container-mounts: .* cannot be mounted at)");
                        return;
                    } else if (script.contains("#SBATCH hetjob")) {
                        assertThat(spec(run).path("components")).hasSize(script.split("#SBATCH hetjob", -1).length);
                        return;
                    }
                    StringBuilder header = new StringBuilder("#!/bin/sh\n");
                    sample.getValue()
                            .path("options")
                            .forEachEntry((option, value) -> header.append("#SBATCH --" + option
                                    + (value.asText().equals(option)
                                            ? ""
                                            : "='"
                                                    + value.asText()
                                                            .replace("/home/alice/", "")
                                                            .replace("gres:", "")
                                                            .replace("0?", "0")
                                                    + "'")
                                    + "\n"));
                    // Slurm had no plug-in for these, so they were taken out for it.
                    List<String> others = List.of("script", "image", "workingDirectory", "env");
                    assertThat(spec(run).<ObjectNode>without(others))
                            .isEqualTo(spec(convert(header.toString())).without(others));
                }));
    }

    private static Run convert(String script) {
        return Run.of(Map.of(), script, Clock.systemUTC(), "convert", "-o", "json", "-");
    }

    private static ObjectNode spec(Run run) throws IOException {
        assertThat(run.code()).as(run.err()).isZero();
        return (ObjectNode) new ObjectMapper().readTree(run.out()).get("spec");
    }
}
