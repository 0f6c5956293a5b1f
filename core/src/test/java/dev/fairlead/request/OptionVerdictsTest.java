package dev.fairlead.request;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.policy.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of verdicts, against the lists in Slurm 24.11's manuals and against the page that prints it. */
class OptionVerdictsTest {
    private static final Path PAGE = Path.of("../docs/slurm-sites/options.md");
    private static final String TABLE = "## Every option\n";

    @Test
    void everyOptionOfTheManualsIsReadAsTheySay() {
        assertThat(Recordings.rows("manual-options.txt"))
                .hasSizeGreaterThan(200)
                .allSatisfy(row -> {
                    assertThat(dialect(row).named(row.get(1)))
                            .isEqualTo(new SbatchFlag(row.get(1), row.get(2), SbatchFlag.Value.valueOf(row.get(3))));
                });
    }

    @Test
    void everyOptionThatIsReadHasOneVerdict() {
        Set<String> read = Stream.concat(SbatchFlag.OF_SBATCH.stream(), SbatchFlag.OF_SRUN.stream())
                .map(SbatchFlag::name)
                .collect(Collectors.toSet());

        assertThat(OptionVerdicts.ROWS.stream().flatMap(row -> row.options().stream()))
                .containsExactlyInAnyOrderElementsOf(read);
    }

    @Test
    void everyVariableOfTheManualsSetsItsOptionOrIsListedAsNotRead() throws IOException {
        String page = Files.readString(PAGE);

        assertThat(Recordings.rows("manual-variables.txt"))
                .hasSizeGreaterThan(150)
                .allSatisfy(row -> {
                    String variable = row.get(1);
                    boolean ofSrun = dialect(row) == Dialect.SRUN;
                    List<String> set = Stream.of(
                                    SbatchOptions.ofEnvironment(Map.of(variable, "1"), dialect(row)),
                                    SbatchOptions.ofStepEnvironment(ofSrun ? Map.of(variable, "1") : Map.of()))
                            .flatMap(options -> options.names().stream())
                            .distinct()
                            .toList();
                    if (set.isEmpty()) {
                        assertThat(page.substring(page.indexOf("These are not read as options")))
                                .contains("`" + variable + "`");
                    } else {
                        assertThat(set).as(variable).containsExactly(row.get(2));
                    }
                });
    }

    @Test
    void theVariablesOfAJobDoNotShapeOneThatItStarts() {
        var variables = Map.of("SLURM_JOB_ID", "7", "SLURM_NTASKS", "8", "SLURM_ACCOUNT", "lab");

        assertThat(SbatchOptions.ofEnvironment(variables, Dialect.SRUN).names()).containsExactly("account");
    }

    /** Those of submitit, Dask, Snakemake, Parsl, batchtools and Nextflow. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -J a -N1 -t5 -o a -e b --open-mode=append --signal=USR2@90 --wckey=submitit -a 0-3%2 --exclusive | --wckey
            -J dask-worker -n 1 -N 1 --cpus-per-task=2 --mem=4G -t 00:30:00 -p a -A b -o a-%J.out            |
            --parsable -J a --export=ALL --comment b -D c --gpus=2 --ntasks-per-gpu=1 --requeue --wrap=true  |
            --job-name=a --nodes=2 --time=30 --ntasks-per-node=1 --exclusive --qos=a --constraint=b          |
            --job-name=a --time=1 --ntasks=1 --cpus-per-task=1 --mem-per-cpu=1024 --array=1-2 --clusters=all |
            -J a -o b --no-requeue --signal B:USR2@30 -c 2 --mem 512M                                        |
            -n4 --sockets-per-node=2 --get-user-env --propagate=NONE -m block:cyclic -S0                     | --sockets-per-node
            -N4 --spread-segments                                                                            | --spread-segments
            """)
    void whatClientsWriteIsAccepted(String line, String ignored) {
        assertThat(OptionVerdicts.reviewJob(SbatchOptions.parse(line)))
                .map(warning -> warning.substring(0, warning.indexOf(" is ignored: ")))
                .containsExactlyElementsOf(Stream.ofNullable(ignored).toList());
    }

    @ParameterizedTest
    @CsvSource({
        "--exclusive=MCS",
        "--clusters=other",
        "--sockets-per-node=2",
        "--no-kill",
        "--reboot",
        "--export=NONE --get-user-env",
        "--propagate=STACK",
        "--distribution=arbitrary",
        "--environment=torch",
        "--module=nccl-2.18",
        "--gres-flags=one-task-per-sharing",
        "--oom-kill-step",
        "--segment=4 --spread-segments",
        "--segment=4 --consolidate-segments",
        "--export-file=variables"
    })
    void whatCouldChangeTheResultIsRefusedByName(String line) {
        String option = line.replaceFirst(".* ", "").replaceFirst("=.*", "");

        assertThatThrownBy(() -> OptionVerdicts.reviewJob(SbatchOptions.parse(line)))
                .hasMessageStartingWith(option)
                .hasMessageContaining(" is not supported: ");
    }

    @Test
    void tresPerTaskIsCpusAndGpusPerTask() {
        assertThat(SbatchOptions.parse("-n2 --tres-per-task=cpu=4,gres/gpu:a100=2")
                        .request())
                .isEqualTo(SbatchOptions.parse("-n2 -c4 --gpus-per-task=a100:2").request());
    }

    @Test
    void kindsOfMailAddUp() {
        assertThat(SbatchOptions.parse("--mail-type=NONE --mail-type=begin --mail-type END")
                        .get("mail-type"))
                .contains("begin,END");
    }

    @Test
    void exclusiveTakesOnlyTheValuesThatSlurmTakes() {
        assertThat(SbatchOptions.parse("--exclusive=exclusive").request().exclusive())
                .isTrue();
        assertThatThrownBy(() -> SbatchOptions.parse("--exclusive=bogus").request())
                .hasMessageStartingWith("--exclusive: \"bogus\" is not");
    }

    /** With -Dfairlead.generate=true, it rewrites the page. */
    @Test
    void thePageHasTheTable() throws IOException {
        String page = Files.readString(PAGE);
        Map<String, List<OptionVerdicts.Row>> alike = OptionVerdicts.ROWS.stream()
                .collect(groupingBy(OptionVerdictsTest::cells, TreeMap::new, Collectors.toList()));
        String table = alike.entrySet().stream()
                .map(rows -> rows.getValue().stream()
                        .flatMap(row -> row.options().stream())
                        .sorted()
                        .collect(joining("`, `--", "| `--", "` | " + rows.getKey() + " |\n")))
                .collect(joining("", "\n| Options | For a job | In a step |\n|---|---|---|\n", ""));
        String expected = page.substring(0, page.indexOf(TABLE)) + TABLE + table;
        if (Boolean.getBoolean("fairlead.generate")) {
            Files.writeString(PAGE, expected);
        }

        assertThat(Files.readString(PAGE)).isEqualTo(expected);
    }

    private static String cells(OptionVerdicts.Row row) {
        boolean same = row.job().equals(row.step()) && row.job().kind() != Verdict.Kind.HONOURED;
        return cell(row.job()) + " | " + (same ? "The same" : cell(row.step()));
    }

    private static String cell(Verdict verdict) {
        return switch (verdict.kind()) {
            case HONOURED -> "Honoured";
            case OF_THE_JOB -> "Ignored";
            case HARMLESS -> "Ignored: " + verdict.reason();
            case REFUSED -> (verdict.exception() == null ? "Refused: " : "Refused in part: ") + verdict.reason();
        };
    }

    private static Dialect dialect(List<String> row) {
        return Dialect.valueOf(row.getFirst().toUpperCase(Locale.ROOT));
    }
}
