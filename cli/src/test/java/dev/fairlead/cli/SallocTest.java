package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.LoopbackCluster.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The messages, names and exit codes are those of Slurm 24.11. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SallocTest {
    private static final String GRANTED =
            "salloc: Granted job allocation 21\nsalloc: Nodes gpu[01-02] are ready for job\n";

    @RegisterExtension
    final EnterableCluster cluster = new EnterableCluster();

    @TempDir
    Path home;

    @Test
    void theCommandKnowsTheAllocationWhichThenEndsWithItsCode() throws IOException {
        CompletableFuture<String> told = new CompletableFuture<>();
        cluster.pods.container = session -> {
            told.complete(new String(session.input().readAllBytes(), UTF_8));
            session.exit(0);
        };
        cluster.variables.putAll(
                Map.of("SALLOC_TIMELIMIT", "5", "SLURM_JOB_ID", "9", "SLURM_NTASKS", "9", "HOME", "/mine"));

        Run run = cluster.run(
                "", "salloc", "--namespace=lab", "-D", home.toString(), "sh", "-c", "env >variables; exit 3");

        assertThat(run).isEqualTo(new Run(3, "", GRANTED + "salloc: Relinquishing job allocation 21\n"));
        assertThat(told).isCompletedWithValue("3\n");
        assertThat(Files.readAllLines(home.resolve("variables")))
                .contains("SLURM_JOB_ID=21", "SLURM_JOB_NAME=a$b", "HOME=/mine", "SLURM_FAIRLEAD_NAMESPACE=lab")
                .noneMatch(line -> line.matches("SLURM_(PROCID|NTASKS)=.*"));
        assertThat(cluster.submittedSpec().path("jobName").asText()).isEqualTo("interactive");
        assertThat(cluster.submittedSpec().has("timeLimit")).isTrue();
        assertThat(cluster.requests).containsExactly("access job-021-1-0");
    }

    @Test
    void thePodIsOpenedBeforeTheCommandBegins() {
        CompletableFuture<Boolean> hadBegun = cluster.access.thenApply(_ -> Files.exists(home.resolve("began")));

        cluster.run("salloc -D " + home + " touch began");

        assertThat(hadBegun).isCompletedWithValue(false);
        assertThat(home.resolve("began")).exists();
    }

    @Test
    void theCommandsInItUseItsNamespace() {
        cluster.variables.put("SLURM_FAIRLEAD_NAMESPACE", "other");

        cluster.run("salloc --no-shell");

        assertThat(cluster.api.requests("POST"))
                .anyMatch(request -> request.path().endsWith("/other/batchjobs"));
    }

    @Test
    void anAllocationThatCannotBeToldIsCancelled() {
        cluster.refusal = "No.";

        assertThat(cluster.run("salloc true").code()).isZero();
        assertThat(cluster.requests).endsWith("cancel");
    }

    @Test
    void withoutAShellTheAllocationStays() {
        assertThat(cluster.run("salloc --no-shell")).isEqualTo(new Run(0, "", GRANTED));
        assertThat(cluster.submittedSpec().path("jobName").asText()).isEqualTo("no-shell");
        assertThat(cluster.requests).isEmpty();
    }

    @Test
    void anAllocationThatIsRevokedSignalsItsCommandIfAskedTo() {
        cluster.api.on("/pods/[^/]+$", request -> {
            cluster.status = "state: Timeout, message: Its time was up., startTime: t, endTime: t";
            return Answer.of(cluster.pod(request.name()));
        });

        assertThat(cluster.run("salloc -K sleep 100"))
                .isEqualTo(new Run(1, "", GRANTED + "salloc: Job allocation 21 has been revoked. Its time was up.\n"));
        assertThat(cluster.requests).doesNotContain("cancel");
    }

    @Test
    void immediateGivesUpAndLeavesNothingInTheQueue() {
        cluster.status = "state: Pending, reason: Resources, message: It is next.";
        cluster.variables.put("SLURM_EXIT_IMMEDIATE", "9");

        Run run = cluster.run("salloc -I true");

        assertThat(run.err()).contains("error: Unable to allocate resources: Requested nodes are busy");
        assertThat(run.code()).isEqualTo(9);
        assertThat(cluster.requests).containsExactly("cancel");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        salloc no-such-program         | Unable to find command "no-such-program"
        salloc -o out true             | --output is not an option of salloc
        salloc --array=1-2 true        | --array
        salloc --no-shell true         | --no-shell runs nothing
        salloc -Isoon true             | --immediate
        salloc -KNONE true             | --kill-command
        salloc --signal=B:USR1 true    | B: is for a batch script
        salloc -D /no/such/place true  | is not a directory
        """)
    void aMistakeAllocatesNothing(String command, String complaint) {
        assertThat(cluster.run(command).err()).contains(complaint);
        assertThat(cluster.api.requests("POST")).isEmpty();
    }
}
