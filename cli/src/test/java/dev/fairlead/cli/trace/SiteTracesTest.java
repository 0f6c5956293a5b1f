package dev.fairlead.cli.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.Main;
import dev.fairlead.cli.Run;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.simulation.TraceJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows as real sites write them. */
class SiteTracesTest {
    private static final String HOUR = "2030-01-01T00:00:00|2030-01-01T00:00:00|2030-01-01T01:00:00";
    private static final String NO_TIME = "2030-01-01T00:00:00|2030-01-01T01:00:00|2030-01-01T01:00:00";

    @TempDir
    Path folder;

    @Test
    void aJobThatRanWithAnEmptyAllocTresIsSizedByItsOtherColumns() throws IOException {
        Trace trace = read("""
            JobID|Submit|Start|End|AllocTRES|NCPUS|NNodes|ReqTRES
            1|HOUR||16|1|
            2|HOUR||||cpu=4,gres/gpu=2,node=1
            3|NO_TIME||16|1|cpu=16,node=1
            4|HOUR||0|0|
            """);

        assertThat(trace.jobs())
                .containsExactly(job("1", null, "-N1 -c16"), job("2", null, "-N1 -c4 --gpus-per-node=2"));
        assertThat(trace.notes()).containsExactly("Jobs left out since they never started or have not ended: 1.");
        assertThat(trace.faults()).singleElement().asString().contains(":5: the job ran, but no column says on what");
    }

    @Test
    void aBarOrANewLineInAColumnThatIsNotReadDoesNoHarm() throws IOException {
        Trace trace = read("""
            JobID|JobName|User|Submit|Start|End|AllocTRES|Constraints|SubmitLine
            1|train|ann|HOUR|cpu=4|a100|h100|sbatch a.sh
            2|a|b|ann|HOUR|cpu=4||
            3|a|b|c|ann|HOUR|cpu=4|[a|b]|sbatch --wrap=ls | wc
            4|train|ann|HOUR|cpu=4||sbatch --wrap=cd x
            # and then
            ls | wc
            5|a|b|ann|2030-01-01T00:00:00|None|Unknown|||
            """);

        assertThat(trace.faults()).isEmpty();
        assertThat(trace.jobs())
                .containsExactlyElementsOf(Stream.of("1", "2", "3", "4")
                        .map(id -> job(id, "ann", "-n4"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        JobName|User|Comment|Submit|Start|End|NCPUS ; a|b|ann|c|HOUR|1 ; could belong to any of JobName, Comment
        User|Submit|Start|End|NCPUS                 ; a|ann|HOUR|1     ; has 6 fields, and the header 5
        """)
    void aBarThatCouldChangeAJobIsNotGuessedAt(String header, String row, String cause) throws IOException {
        assertThat(read(header + "\n" + row).faults())
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void swfMayHaveMoreColumnsThanItsOwn() throws IOException {
        String line = "1 0 0 600 4 -1 -1 4 900 -1 1 7 1 -1 1 1 -1 -1";

        assertThat(read(line + " {3,3,3,3} short\n").jobs())
                .hasSize(1)
                .isEqualTo(read(line).jobs());
    }

    @Test
    void anAccountOrAQosIsTheSameInAnyCase() throws IOException {
        Path trace = Files.writeString(folder.resolve("trace"), """
            submit,user,account,qos,runtime,gpus
            0,ann,vision,NORMAL,600,1
            0,ben,VISION,,600,1
            0,alice,Physics,,600,1
            """);

        Run run = Run.of("simulate", "--from", "../examples/slurm-site", trace.toString());

        assertThat(run.out())
                .contains("only the trace names got one share each: vision.")
                .doesNotContain("VISION", "Physics", "NORMAL", "Jobs of QOS");
    }

    @Test
    void aTraceThatDoesNotFitInMemoryIsRefused() throws IOException, InterruptedException {
        Path trace = Files.writeString(folder.resolve("trace"), "submit,runtime,gpus\n" + "0,1,1\n".repeat(2_000_000));

        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx24m",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "simulate",
                        "--from",
                        "../examples/slurm-site",
                        trace.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
                .contains(trace + " is too large for the ", "-Xmx")
                .doesNotContain("OutOfMemoryError");
        assertThat(java.waitFor()).isEqualTo(1);
    }

    private Trace read(String text) throws IOException {
        Path file = Files.writeString(
                folder.resolve("trace"), text.replace("HOUR", HOUR).replace("NO_TIME", NO_TIME));
        return Trace.read(file, Map.of(), TimeLimitSource.TRACE);
    }

    private static TraceJob job(String id, String user, String options) {
        return new TraceJob(
                id,
                Instant.parse("2030-01-01T00:00:00Z"),
                Duration.ofHours(1),
                Submission.of(user, "default", SbatchOptions.parse(options)));
    }
}
