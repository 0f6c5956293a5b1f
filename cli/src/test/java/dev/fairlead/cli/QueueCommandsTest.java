package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.shell.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the recording of squeue, sinfo and scancel cannot show: exact times, repetition, and what is sent to jobs. */
class QueueCommandsTest {
    private static final String SITE = QueueScene.FILES.resolve("site").toString();

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @TempDir
    Path folder;

    private QueueScene scene;

    @BeforeEach
    void setTheScene() throws IOException {
        scene = new QueueScene(cluster, folder);
    }

    @Test
    void theNumberThatSqueuePrintsForTheFirstRunningTaskCancelsThatTaskAlone() {
        String number = scene.run("squeue -h -n sweep -t R -S i -o %A")
                .out()
                .lines()
                .findFirst()
                .orElseThrow();

        assertThat(scene.run("scancel " + number).code()).isZero();

        assertThat(scene.requests()).containsExactly("sweep cancel 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            scancel 17                                | sweep cancel 3
            scancel 13 14                             | sweep cancel
            scontrol requeue 14                       | sweep requeue 0
            scancel -u 2002                           | notebook cancel, small cancel
            scancel --me                              | evaluate cancel, either cancel, train-large-model cancel
            scancel -n small -n held                  | held cancel
            scancel -n sweep                          | sweep cancel 0-5
            SCANCEL_STATE=PENDING scancel 13          | sweep cancel 2-5
            SCANCEL_BATCH=true scancel -s USR1 4      | train-large-model signal USR1 batch
            SCANCEL_FULL=T scancel -s USR1 -b 4       | train-large-model signal USR1 full
            SCANCEL_FULL=false scancel -s USR1 4      | train-large-model signal USR1
            scancel --ctld --cron --hurry -M lab 4    | train-large-model cancel
            """)
    void aRequestReachesTheTasksThatAreMeantAndNoOthers(String command, String requests) {
        assertThat(scene.run(command).err()).isEmpty();
        assertThat(String.join(", ", scene.requests())).isEqualTo(requests);
    }

    @Test
    void scancelAsksUntilItIsAnsweredAndTakesTheEndOfItsInputForNo() {
        Run run = scene.run("scancel -i 13", "n\nperhaps\nY\n");

        assertThat(run.out().split("\\? ", -1)).hasSize(5);
        assertThat(scene.requests()).containsExactly("sweep cancel 0");
    }

    @Test
    void scancelReadsNodesFromAFile() throws IOException {
        Path file = Files.writeString(folder.resolve("nodes"), "# to repair\r\ngpu02 \r\n\r\ngpu[03-04]\r\n", UTF_16);

        assertThat(scene.run("scancel -w " + file).err()).isEmpty();
        assertThat(scene.requests()).containsExactly("train-large-model cancel", "notebook cancel");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            scancel --me -w ''                   | --nodelist: "" names no node
            scancel --me -w /dev/null            | names no node
            scancel --me -w ./absent             | no such file
            scancel --me --wckey=x               | --wckey
            SCANCEL_WCKEY=x scancel --me         | SCANCEL_WCKEY
            scancel --sibling=other 4            | --sibling
            SCANCEL_INTERACTIVE=1 scancel --me   | SCANCEL_INTERACTIVE: "1" is neither true nor false
            SLURM_BITSTR_LEN=long squeue         | SLURM_BITSTR_LEN: "long"
            squeue -i 0                          | --iterate takes
            """)
    void whatCannotBeHonouredIsRefusedByNameAndCancelsNothing(String command, String message) {
        Run run = scene.run(command);

        assertThat(run.err()).contains(message);
        assertThat(run.code()).isEqualTo(1);
        assertThat(scene.requests()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-n", "-p", "-A", "-q", "-R", "-u"})
    void anEmptyValueWidensNoFilterOfScancel(String option) {
        scene.run("scancel -t PD " + option + " ''");

        assertThat(scene.requests()).isEmpty();
    }

    @Test
    void squeueDerivesTimesFromTheBeginTimeTheLimitAndTheSubmission() {
        Run run = scene.run("SLURM_TIME_FORMAT=%d.%T squeue -h -t all -S i -j 3,4,8,11"
                + " -O 'StartTime: ,EndTime: ,EligibleTime: ,Deadline: ,PendingTime: ,DerivedEC:'");

        assertThat(run.out()).isEqualTo("""
            02.11:58:59 02.11:58:59 N/A N/A 2 0:0
            02.11:58:59 03.23:58:59 02.11:58:57 N/A 2 1:0
            N/A N/A N/A 01.11:58:57 63 0:0
            03.11:58:57 03.12:08:57 03.11:58:57 N/A 63 0:0
            """);
    }

    @Test
    void theFileOfOneTaskIsNamedInFullAndThatOfSeveralByItsPattern() {
        assertThat(scene.run("squeue -h -j13 -S i -O StdOut:").out().lines())
                .containsExactly(
                        "/home/carol/slurm-13_0.out", "/home/carol/slurm-13_1.out", "/home/carol/slurm-%A_%a.out");
    }

    @Test
    void openOnDemandsSeparatorsReachItUnchanged() {
        assertThat(scene.run("squeue -M owens -j4 -O JobID:\u001f,StateCompact:\u001f,")
                        .out())
                .isEqualTo("CLUSTER: owens\nJOBID\u001fST\u001f\n4\u001fR\u001f\n");
        assertThat(scene.run("squeue -h -j4 -o \u001e%A\u001f%t").out()).isEqualTo("\u001e4\u001fR\n");
    }

    @Test
    void uidsAreUnknownToWhoeverMayNotReadIdentities() {
        cluster.on("GET /apis/fairlead.dev/\\w+/\\w+$", _ -> LoopbackCluster.Answer.refusal(403, "forbidden"));

        assertThat(scene.run("squeue -h -j4 -o %u|%U|%g|%G").out()).isEqualTo("alice|N/A|N/A|N/A\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            squeue -O JobID:/,StateCompact:/,                                          | JOBID/ST/
            squeue -O JobID,GroupName,UserID,MinTmpDisk,WCKey,Licenses,OverSubscribe   | JOBID GROUP UID MIN_TMP_DISK WCKEY LICENSES OVER_SUBSCRIBE
            squeue -o %i/%U/%g                                                         | JOBID/UID/GROUP
            sshare -m -P -A none                                                       | "Account|User|Partition|RawShares|NormShares|RawUsage|EffectvUsage|FairShare"
            sinfo -T                                                                   | No reservations in the system
            """)
    void aClusterThatFilesDescribeAnswersToo(String command, String printed) {
        assertThat(scene.run(command + " --from " + SITE).out()).isEqualToNormalizingWhitespace(printed);
    }

    @Test
    void sshareNamesThePartitionOfAnEntryThatIsForOneAlone() throws IOException {
        Path account = Files.writeString(folder.resolve("account.yaml"), """
            apiVersion: fairlead.dev/v1alpha1
            kind: Account
            metadata: {name: optics}
            spec: {users: [{name: erin, partition: debug}]}
            """);

        Run run = scene.run("sshare -m -nP -U -u erin --from " + SITE + " --from " + account);

        assertThat(run.out()).startsWith("optics|erin|debug|");
    }

    @ParameterizedTest
    @ValueSource(strings = {"squeue", "sinfo"})
    void aReportIsRepeatedUntilNothingReadsIt(String command) {
        var printed = new ByteArrayOutputStream();
        PrintStream closesAfterTwo = new PrintStream(printed, true, UTF_8) {
            private int reports;

            @Override
            public boolean checkError() {
                return ++reports == 2;
            }
        };
        Shell shell = new Shell(
                Map.of(),
                Path.of("").toAbsolutePath(),
                InputStream.nullInputStream(),
                closesAfterTwo,
                new PrintStream(new ByteArrayOutputStream(), true, UTF_8),
                Clock.fixed(Scene.NOW, ZoneOffset.UTC));

        assertThat(Main.run(shell, command, "-i1", "-o%P", "-pnone", "--from", SITE))
                .isZero();

        assertThat(printed.toString(UTF_8)).isEqualTo("Wed Jan 02 12:00:00 2030\nPARTITION\n\n".repeat(2));
    }
}
