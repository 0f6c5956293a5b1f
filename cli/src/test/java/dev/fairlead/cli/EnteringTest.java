package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackPods.Session;
import dev.fairlead.step.ExecClient;
import dev.fairlead.step.ExecMessage;
import dev.fairlead.step.ExecMessage.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** srun --jobid, sattach and srun's input. Job 4 is alice's and runs on two nodes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EnteringTest {
    private static final String COMPLETED = "state: Completed, reason: None, startTime: t, endTime: t";

    @RegisterExtension
    final EnterableCluster cluster = new EnterableCluster();

    /** The messages to the agent, but for heartbeats and input. */
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void aStepGetsItsInputAndGivesItsOutputErrorsAndCodeAndOnlyTheFirstAsksForAccess() {
        cluster.pods.container = this::echoAsTheAgent;
        String input = "ü\0".repeat(100_000);
        List<String> arguments = List.of("-J", "--jobid", "--overlap", "echo", "--jobid=5", "a b&c=$d", "");
        Stream<String> own = Stream.of("srun", "--jobid", "4", "--namesp=lab");

        Run run = cluster.run(input, Stream.concat(own, arguments.stream()).toArray(String[]::new));
        cluster.run("srun --jobid=4 true");

        assertThat(run).isEqualTo(new Run(7, input, "said\n"));
        Session first = cluster.pods.sessions.getFirst();
        assertThat(first.values("command")).isEqualTo(ExecClient.srun("", arguments));
        assertThat(first.values("container")).containsExactly("job");
        assertThat(cluster.requests).containsExactly("access job-04-1-0");
        assertThat(heard).isEmpty();
    }

    @Test
    void inAnAllocationAStepTakesTheCallersVariablesWhichAreInNoUrl() {
        cluster.pods.container = this::echoAsTheAgent;
        cluster.variables.put("SLURM_JOB_ID", "4");
        cluster.variables.put("TOKEN", "hunter2");

        cluster.run("srun --pty bash");

        assertThat(heard.toString()).contains("VARIABLES", "TOKEN=hunter2\0", "PWD=/", "RESIZE");
        assertThat(cluster.pods.sessions.getFirst().target()).doesNotContain("hunter2");
    }

    @Test
    void someoneElseIsRefusedWithoutAWriteUnlessTheirOwnRightsLetThemIn() {
        cluster.spec = "user: bob, script: x";

        assertThat(cluster.run("srun --jobid=5 true").err()).contains("Access/permission denied", "belongs to bob");
        cluster.pods.isAllowed = () -> true;
        assertThat(cluster.run("srun --jobid=5 true").code()).isZero();
        assertThat(cluster.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Not carried out: the grant could not be stored. | the grant could not be stored
        Not carried out: a request is cancel, hold.     | the operator is too old
        """)
    void theOperatorsRefusalIsPassedOn(String refusal, String said) {
        cluster.refusal = refusal;

        assertThat(cluster.run("sattach 4.0").err()).contains(said);
    }

    @Test
    void anOwnerWhoMayNotUseTheLiveApiGetsInWithoutAWarning() {
        cluster.api.on(LiveApi.LOCATOR_PATH, _ -> Answer.refusal(403, "forbidden"));

        assertThat(cluster.run("srun --jobid=4 true")).isEqualTo(new Run(0, "", ""));
        assertThat(cluster.run("sattach 7_1.0")).isEqualTo(new Run(0, "", ""));
        assertThat(cluster.run("srun --jobid=999 true").err()).contains("holds no job 999", "fairlead-observer");
    }

    @Test
    void aCommandWhoseOwnRequestFailsGetsInIfAnotherHasOpenedThePod() {
        cluster.refusal = "It never got its turn.";
        cluster.pods.isAllowed = cluster.access::isDone;

        assertThat(cluster.run("srun --jobid=4 true")).isEqualTo(new Run(0, "", ""));
    }

    @Test
    void aJobThatBeganBeforeAnUpgradeSaysSoAndNamesTheWayIn() {
        cluster.pods.container = session -> {
            session.send(2, "fairlead: error: usage: agent setup|hosts|run|srun|requeue|cancel\n");
            session.exit(1);
        };

        Run run = cluster.run("srun --jobid=4 true");

        assertThat(run.err())
                .contains("of an older release", "kubectl exec -it -n lab job-04-1-0")
                .doesNotContain("usage");
        assertThat(run.code()).isEqualTo(1);
    }

    @Test
    void aConnectionThatBreaksIsNoSuccess() {
        cluster.pods.container = _ -> {};

        assertThat(cluster.run("srun --jobid=4 true"))
                .isEqualTo(new Run(1, "", "srun: error: the connection to the job broke off\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        srun --jobid=999 true                | the cluster holds no job 999
        srun --jobid=1 true                  | job 1 is COMPLETED
        srun --jobid=18 true                 | job 18 is PENDING
        srun --jobid=7 true                  | name one of its tasks, such as 7_
        srun --jobid=train true              | --jobid: "train" is not a job's id
        sattach 4                            | "4" is not a step
        sattach 4.batch                      | fairlead logs -f
        sattach --pty --input-filter=1 4.0   | --input-filter cannot go with --pty
        port-forward 4 0                     | "0" is not a port
        port-forward 4 70000:80              | "70000:80" is not a port
        port-forward notebook 80             | the cluster holds no job notebook
        port-forward --node=cpu01 4 80       | no running pod on cpu01
        """)
    void whatCannotBeEnteredIsNamed(String command, String complaint) {
        Run run = cluster.run(command);

        assertThat(run.err()).contains(complaint);
        assertThat(run.code()).isEqualTo(1);
        assertThat(cluster.requests).isEmpty();
    }

    @Test
    void sattachNamesATaskByItsOwnNumber() {
        cluster.run("sattach -l --output-filter 1 7_1.2");

        assertThat(cluster.pods.sessions.getFirst().values("command"))
                .isEqualTo(ExecClient.sattach(List.of("--output-filter=1", "--label", "8.2")));
    }

    @Test
    void inAJobWithoutAScriptOneProgramRunsOnOneNode() {
        cluster.spec = "user: alice, command: [work]";
        cluster.pods.container = session -> {
            session.send(1, session.input().readAllBytes());
            session.exit(2);
        };

        assertThat(cluster.run("typed", "srun", "--jobid=4", "-w", "gpu02", "cat"))
                .isEqualTo(new Run(2, "typed", ""));
        assertThat(cluster.pods.sessions.getFirst().values("command")).containsExactly("cat");
        assertThat(cluster.requests).containsExactly("access job-04-1-1");
        assertThat(cluster.run("srun --jobid=4 cat").err()).contains("choose it with -w");
        assertThat(cluster.run("srun --jobid=4 -n2 cat").err()).contains("--ntasks is not supported");
        assertThat(cluster.run("sattach 4.0").err()).contains("has no steps");
    }

    /** The reset races with the reading of the code. */
    @RepeatedTest(10)
    void aProgramThatLeavesItsInputUnreadStillGivesItsCode() {
        cluster.spec = "user: alice, command: [work]";
        cluster.pods.isAllowed = () -> true;
        cluster.pods.container = session -> {
            session.receive();
            session.send(1, new byte[20_000]);
            session.exit(3);
            session.out().close();
        };

        Run run = cluster.run("y\n".repeat(4_000_000), "srun", "--jobid=4", "-N1", "head");

        assertThat(run.err()).isEmpty();
        assertThat(run.out()).hasSize(20_000);
        assertThat(run.code()).isEqualTo(3);
    }

    @Test
    void aNewJobGetsItsInputToTheEnd() {
        CompletableFuture<String> given = new CompletableFuture<>();
        cluster.pods.container = session -> {
            given.complete(new String(session.input().readAllBytes(), UTF_8));
            session.exit(0);
        };
        endTheJobAfter(given);

        assertThat(cluster.run("one\ntwo", "srun", "cat")).isEqualTo(new Run(0, "", ""));
        assertThat(given).isCompletedWithValue("one\ntwo");
        assertThat(cluster.submittedSpec().path("stdin").asBoolean()).isTrue();
    }

    @Test
    void aNewJobWhoseInputIsCutShortIsCancelledAndFails() {
        cluster.pods.container = _ -> {};
        cluster.pods.isAllowed = () -> true;
        endTheJobAfter(cluster.cancel);

        Run run = cluster.run("one", "srun", "cat");

        assertThat(run.err()).contains("only part of its input");
        assertThat(run.code()).isEqualTo(1);
    }

    @Test
    void aNewJobThatIsToReadAFileIsNotEntered() {
        endTheJobAfter(CompletableFuture.completedFuture(""));

        assertThat(cluster.run("left alone", "srun", "-i", "data.txt", "cat").code())
                .isZero();
        assertThat(cluster.submittedSpec().has("stdin")).isFalse();
        assertThat(cluster.requests).isEmpty();
    }

    private void endTheJobAfter(CompletableFuture<String> event) {
        cluster.api.on("/log$", _ -> {
            event.join();
            cluster.status = COMPLETED;
            return Answer.of("");
        });
    }

    private void echoAsTheAgent(Session session) throws IOException {
        InputStream input = session.input();
        while (true) {
            ExecMessage message = ExecMessage.readFrom(input);
            if (message.kind() == Kind.INPUT && message.payload().length == 0) {
                break;
            } else if (message.kind() == Kind.INPUT) {
                var answer = new ByteArrayOutputStream();
                new ExecMessage(Kind.OUTPUT, message.payload()).writeTo(answer);
                new ExecMessage(Kind.TAKEN).writeTo(answer);
                session.send(1, answer.toByteArray());
            } else if (message.kind() != Kind.HEARTBEAT) {
                heard.add(message.kind() + " " + new String(message.payload(), UTF_8));
            }
        }
        session.send(2, "said\n");
        session.exit(7);
    }
}
