package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.NodeSupply;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What scancel and scontrol send to the cluster. */
class ChangingCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        scancel 4              | train cancel
        scancel --me -t PD     | behind cancel, evaluate cancel
        scancel -n evaluate    | evaluate cancel
        scancel -s USR1 -b 4   | train signal USR1 batch
        scancel 7              | sweep cancel
        scancel 7_[1-3]        | sweep cancel 1-3
        scancel -u carol -t PD | sweep cancel 2-9
        scancel -w gpu03       | sweep cancel 0-1
        scontrol hold 18,19    | behind adminhold, evaluate adminhold
        scontrol uhold 18      | behind uhold
        scontrol release 18    | behind release
        scontrol requeuehold 4 | train adminhold, train requeue
        """)
    void aRequestGoesToEachJobThatMatchesAndNamesTheTasks(String command, String requests) {
        cluster.run(command);

        assertThat(cluster.requests("PATCH"))
                .extracting(patch ->
                        patch.name() + " " + LoopbackCluster.requestIn(patch).replaceFirst(" #by=alice at=.*", ""))
                .containsExactly(requests.split(", ", -1));
    }

    @ParameterizedTest
    @CsvSource({"hold, adminhold, hold", "uhold, uhold, hold", "release, release, urelease"})
    void whoeverIsNoAdministratorAsksAsTheOwner(String command, String refused, String accepted) {
        cluster.on(
                "PATCH .*",
                patch -> LoopbackCluster.requestIn(patch).startsWith(refused + " ")
                        ? Answer.refusal(403, "ValidatingAdmissionPolicy 'fairlead-holds' denied request")
                        : Answer.of(Map.of()));
        cluster.on("GET .*/batchjobs/behind", _ -> Answer.of(Map.of()));

        cluster.output("scontrol " + command + " 18");

        assertThat(cluster.requests("PATCH"))
                .extracting(patch -> LoopbackCluster.requestIn(patch).replaceFirst(" #.*", ""))
                .containsExactly(refused, accepted);
    }

    @ParameterizedTest
    @CsvSource({"hold, adminhold, true", "uhold, uhold, false"})
    void anOperatorThatHasOneKindOfHoldIsAskedForThat(String command, String unknown, boolean warns) {
        cluster.on("GET .*/batchjobs/behind", _ -> {
            String value = LoopbackCluster.requestIn(cluster.requests("PATCH").getLast());
            String message = "Not carried out: a request is cancel, hold, release, requeue or signal NAME, with an"
                    + " array's tasks if you like, as in 'cancel 3-5'.";
            var receipt = Map.of("value", value, "accepted", value.startsWith("hold "), "message", message);
            return Answer.of(Map.of("status", Map.of("request", receipt)));
        });

        Run run = cluster.run("scontrol " + command + " 18");

        assertThat(run.code()).isZero();
        assertThat(run.err().contains("the owner of job 18 can release this hold"))
                .isEqualTo(warns);
        assertThat(cluster.requests("PATCH"))
                .extracting(patch -> LoopbackCluster.requestIn(patch).replaceFirst(" #.*", ""))
                .containsExactly(unknown, "hold");
    }

    @ParameterizedTest
    @CsvSource({
        "hold,    cancel #by=bob, '',             1",
        "hold,    requeue,        requeue,        1",
        "requeue, cancel #by=bob, '',             1",
        "requeue, requeue,        cancel #by=bob, 1",
        "requeue, hold 3,         hold 3,         0"
    })
    void aRequestThatMayHaveBeenReplacedIsNoSuccess(String command, String latest, String answered, int code) {
        cluster.on(
                "GET .*/batchjobs/behind",
                _ -> Answer.of(Map.of(
                        "metadata", Map.of("annotations", Map.of("fairlead.dev/request", latest)),
                        "status", Map.of("request", Map.of("value", answered, "accepted", true)))));

        Run run = cluster.run("scontrol " + command + " 18");

        assertThat(run.code()).isEqualTo(code);
        assertThat(run.err().contains("job 18: another request took this one's place"))
                .isEqualTo(code == 1);
    }

    @Test
    void oneRefusalDoesNotSpareTheOtherJobs() {
        Run run = cluster.run("scancel 17 18");

        assertThat(run.err()).isEqualTo("scancel: error: Kill job error on job id 17: Access/permission denied\n");
        assertThat(run.code()).isEqualTo(1);
        assertThat(cluster.requests("PATCH")).extracting(Request::name).containsExactly("waiting", "behind");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scancel",
                "scancel --me ,",
                "scancel 4.0",
                "scontrol update nodename=gpu01 state=drain",
                "scontrol update nodename=gpu01 state=asleep",
                "scontrol update jobid=18 priority=9"
            })
    void anIncompleteOrUnknownChangeIsNotSent(String command) {
        assertThat(cluster.run(command).code()).isEqualTo(1);
        assertThat(cluster.requests("PATCH")).isEmpty();
    }

    @Test
    void timeIsAddedByTheOperator() {
        cluster.output("scontrol update jobid=18 timelimit=+30");

        assertThat(cluster.requests("PATCH"))
                .extracting(patch -> LoopbackCluster.requestIn(patch).replaceFirst(" #.*", ""))
                .containsExactly("extend timeLimit=%2B30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        drain reason=fans | fans [alice@2030-01-02T12:00:00] | false
        DOWN reason=fans  | fans [alice@2030-01-02T12:00:00] | true
        resume            |                                  | false
        undrain           |                                  | false
        """)
    void aNodesStateIsItsDrainAnnotation(String state, String annotation, boolean warns) {
        Run run = cluster.run("scontrol update nodename=gpu0[1-2] state=" + state);

        assertThat(cluster.requests("PATCH")).extracting(Request::name).containsExactly("gpu01", "gpu02");
        var expected = Json.object().put(NodeSupply.DRAIN_ANNOTATION, annotation);
        assertThat(cluster.requests("PATCH").getLast().body().at("/metadata/annotations"))
                .isEqualTo(annotation == null ? expected.putNull(AutoDrain.ANNOTATION) : expected);
        assertThat(run.err().contains("their jobs run on")).isEqualTo(warns);
    }
}
