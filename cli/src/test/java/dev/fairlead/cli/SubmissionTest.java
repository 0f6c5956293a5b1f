package dev.fairlead.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What sbatch and srun make of the statuses that their job goes through. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SubmissionTest {
    private static final String WAITING = "{state: Pending, reason: Resources, message: It is next.}";
    private static final String STARTING = "{state: Pending, reason: Starting}";
    private static final String RUNNING = "{state: Running, reason: None, startTime: t}";
    private static final String COMPLETED = "{state: Completed, reason: None, startTime: t, endTime: t}";
    private static final String FAILED =
            "{state: Failed, reason: NonZeroExitCode, exitCode: 3, startTime: t, endTime: t}";

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void aTrialSaysWhenAndWhereAJobWouldStart() {
        assertThat(cluster.run("sbatch --test-only --gres=gpu:v100:1 -c 2 --wrap=true")
                        .err())
                .isEqualTo(
                        "sbatch: Job 21 to start at 2030-01-02T12:00:00 using 2 processors on nodes gpu03 in partition gpu\n");
    }

    @Test
    void aJobThatCanNeverRunIsNotCreated() {
        Run run = cluster.run("sbatch -t 3-0 --wrap=true");

        assertThat(run.err())
                .startsWith("sbatch: error: Batch job submission failed: ")
                .endsWith("(PartitionTimeLimit)\n");
        assertThat(cluster.requests("POST")).extracting(Request::name).containsOnly("selfsubjectreviews");
    }

    @ParameterizedTest
    @CsvSource({
        "BadConstraints, true", "InvalidQOS, true", "QOSMaxCpuPerJobLimit, true", "MaxMemPerLimit, true",
        "ReservationDeleted, true", "Resources, false", "PartitionDown, false", "AssocGrpGRES, false",
        "DependencyNeverSatisfied, false", "AWordOfALaterVersion, false"
    })
    void withoutATrialItsFirstReasonDecidesWhetherAJobIsWithdrawn(String reason, boolean withdrawn) {
        cluster.stopOperator();
        numberAs("{state: Pending, reason: " + reason + "}");

        Run run = cluster.run("sbatch --wrap=true");

        assertThat(cluster.requests("DELETE")).hasSize(withdrawn ? 1 : 0);
        assertThat(run.out()).isEqualTo(withdrawn ? "" : "Submitted batch job 21\n");
        assertThat(run.err()).endsWith(withdrawn ? "(" + reason + ")\n" : "");
    }

    @Test
    void withoutATrialAJobPastASubmitLimitIsWithdrawnToo() {
        cluster.stopOperator();
        numberAs("{state: Pending, reason: AssocMaxSubmitJobLimit}");

        assertThat(cluster.run("sbatch --wrap=true").err()).startsWith("sbatch: error: AssocMaxSubmitJobLimit\n");
        assertThat(cluster.requests("DELETE")).hasSize(1);
    }

    @Test
    void aJobThatHasHadAnAttemptIsNeverWithdrawn() {
        numberAs("{state: Pending, reason: BadConstraints, lastAttempt: 1}");

        assertThat(cluster.run("sbatch --wrap=true").code()).isZero();
        assertThat(cluster.requests("DELETE")).isEmpty();
    }

    @Test
    void sbatchWaitsForTheEndAndReturnsTheExitCode() {
        answerInTurn(list(WAITING), changes(RUNNING, COMPLETED));
        assertThat(cluster.run("sbatch --wait --wrap=true").code()).isZero();

        answerInTurn(list(WAITING), changes(RUNNING, FAILED));
        assertThat(cluster.run("sbatch --wait --wrap=false").code()).isEqualTo(3);
    }

    @Test
    void theWaitOutlastsARestartOfTheApiServer() {
        answerInTurn(list(RUNNING), Answer.refusal(503, "restarting"), list(FAILED));

        assertThat(cluster.run("sbatch --wait --wrap=false").code()).isEqualTo(3);
    }

    @Test
    void butNotARefusal() {
        answerInTurn(list(RUNNING), Answer.refusal(403, "you may not watch"));

        assertThat(cluster.run("sbatch --wait --wrap=true").err()).endsWith("sbatch: error: you may not watch\n");
    }

    @Test
    void srunSaysOnceWhyItWaitsAndNothingOfAnExitCode() {
        answerInTurn(list(WAITING), changes(WAITING, STARTING, RUNNING), list(FAILED));

        Run run = cluster.run("srun false");

        assertThat(run.err()).isEqualTo("srun: job 21 queued and waiting (Resources): It is next.\n");
        assertThat(run.code()).isEqualTo(3);
    }

    @Test
    void srunNamesAnyOtherEnd() {
        String timeout = "{state: Timeout, reason: TimeLimit, message: Its time was up., startTime: t, endTime: t}";
        answerInTurn(list(RUNNING), list(timeout));

        assertThat(cluster.run("srun true")).isEqualTo(new Run(1, "", "srun: error: job 21: Its time was up.\n"));
    }

    @Test
    void srunEndsWhenItsJobIsDeleted() {
        answerInTurn(list(STARTING), Answer.of(event("DELETED", STARTING)), list());

        assertThat(cluster.run("srun true")).isEqualTo(new Run(1, "", "srun: error: job 21: it was deleted\n"));
    }

    private void numberAs(String status) {
        cluster.on("(GET|DELETE) .*/batchjobs/", _ -> Answer.of(job(status)));
    }

    /** Answers the lists and watches of the job, and refuses any that come after these. */
    private void answerInTurn(Answer... answers) {
        numberAs(WAITING);
        Iterator<Answer> next = List.of(answers).iterator();
        cluster.on(
                "GET .*/batchjobs$", _ -> next.hasNext() ? next.next() : Answer.refusal(400, "one request too many"));
    }

    private static Answer list(String... statuses) {
        return Answer.of(Map.of(
                "metadata",
                Map.of("resourceVersion", "1"),
                "items",
                Stream.of(statuses).map(SubmissionTest::job).toList()));
    }

    private static Answer changes(String... statuses) {
        return Answer.of(
                Stream.of(statuses).map(status -> event("MODIFIED", status)).collect(joining()));
    }

    private static String event(String type, String status) {
        return Json.object().put("type", type).set("object", job(status)) + "\n";
    }

    private static JsonNode job(String status) {
        ObjectNode job =
                Serialization.unmarshal("metadata: {resourceVersion: '2'}\nstatus: " + status, ObjectNode.class);
        job.withObjectProperty("status").put("id", 21);
        return job;
    }
}
