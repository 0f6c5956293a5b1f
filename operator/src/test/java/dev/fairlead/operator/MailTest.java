package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Trial;
import dev.fairlead.operator.mail.MailServer;
import dev.fairlead.operator.mail.TestMailSettings;
import io.fabric8.kubernetes.api.model.Event;
import jakarta.mail.Header;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs in memory, and an SMTP server on loopback. Which type sends what is as Slurm 24.11 has it. */
class MailTest {
    private static final String ALL = "user: alice, mailType: [Begin, End, Fail, Requeue, InvalidDepend]";

    private final MailServer server = new MailServer();
    private final TestCluster cluster = new TestCluster();

    @BeforeEach
    void nameTheServer() {
        cluster.objects.mail = server.settings();
        cluster.restartOperator();
    }

    @AfterEach
    void stopTheServer() {
        server.close();
    }

    @Test
    void aJobTellsItsOwnerOfItsStartAndEndOnceThoughTheOperatorRestartsEverySecond() {
        cluster.submit("ok", ALL, 3);
        cluster.submit("quiet", "user: alice", 3);

        for (int second = 0; second < 15; second++) {
            cluster.after(1).restartOperator();
        }

        assertThat(server.subjects())
                .containsExactly("Job_id=1 Name=ok Began", "Job_id=1 Name=ok Ended, COMPLETED, ExitCode 0");
        assertThat(server.received).allMatch(mail -> mail.to().equals("alice@example.org"));
    }

    @Test
    void aFailureIsOneMailAndACancelIsNoFailure() {
        cluster.faults.exitAtOnce(pod -> pod.job().startsWith("bad"));
        cluster.submit("bad-end", "user: alice, mailType: [End]");
        cluster.submit("bad-both", "user: alice, mailType: [End, Fail]");
        cluster.submit("held-end", "user: alice, hold: true, mailType: [End]");
        cluster.submit("held-fail", "user: alice, hold: true, mailType: [Fail]");
        cluster.submit("next", ALL + ", dependency: 'afterok:1'");

        cluster.request("held-end", "cancel");
        cluster.request("held-fail", "cancel");
        cluster.after(10);

        assertThat(server.subjects())
                .containsExactlyInAnyOrder(
                        "Job_id=1 Name=bad-end Ended, FAILED, ExitCode 1",
                        "Job_id=2 Name=bad-both Failed, FAILED, ExitCode 1",
                        "Job_id=3 Name=held-end Ended, CANCELLED",
                        "Job_id=5 Name=next Invalid dependency");
    }

    @Test
    void runningOutOfMemoryHasTheExitCodeThatSacctShows() {
        cluster.faults.runOutOfMemory(_ -> true);
        cluster.submit("big", "user: alice, mailType: [Fail]");

        cluster.after(10);

        assertThat(server.subjects()).containsExactly("Job_id=1 Name=big Failed, OUT_OF_MEMORY, ExitCode 0:125");
    }

    @Test
    void whatIsCancelledForItsDependencySaysSoOnceThoughItIsAnArrayOrSomeOfItsTasksRun() {
        String killed = "user: alice, mailType: [InvalidDepend], killOnInvalidDependency: true, dependency: ";
        cluster.faults.exitAtOnce(pod -> pod.job().equals("first") && pod.task() == 2);
        cluster.submit("first", "array: 1-2", 3);
        cluster.submit("one", killed + "'afterok:first'");
        cluster.submit("all", killed + "'afterok:first', array: 1-2");
        cluster.submit("some", killed + "'aftercorr:first', array: 1-2");

        cluster.after(30);

        assertThat(cluster.status("all").array.tasks).isEqualTo(Map.of("Cancelled", "1-2"));
        assertThat(cluster.status("some").array.tasks).isEqualTo(Map.of("Running", "1", "Cancelled", "2"));
        assertThat(server.subjects())
                .containsExactlyInAnyOrder(
                        "Job_id=4 Name=one Invalid dependency",
                        "Array Summary Job_id=5_* Name=all Invalid dependency",
                        "Array Summary Job_id=8_* Name=some Invalid dependency");
    }

    @Test
    void soDoTasksThatAnUpdateHasMadeDiffer() {
        String killed = "user: alice, mailType: [InvalidDepend], killOnInvalidDependency: true, array: 1-2, ";
        cluster.submit("first", "", 10);
        cluster.submit("all", killed + "dependency: 'afternotok:first'");
        cluster.submit("some", killed + "begin: now+1h");
        cluster.request("all", "update 2 nice=5");
        cluster.request("some", "update 2 dependency=afternotok:first");

        cluster.after(30);

        assertThat(cluster.status("all").array.tasks).isEqualTo(Map.of("Cancelled", "1-2"));
        assertThat(cluster.status("some").array.tasks).containsEntry("Cancelled", "2");
        assertThat(server.subjects())
                .extracting(subject -> subject.replaceFirst(".* Name=", ""))
                .containsExactlyInAnyOrder("all Invalid dependency", "some Invalid dependency");
    }

    @Test
    void aRequeuedJobBeginsAgain() {
        cluster.submit("again", ALL);

        cluster.after(8).request("again", "requeue");
        cluster.after(15);

        assertThat(server.subjects())
                .containsExactly(
                        "Job_id=1 Name=again Began", "Job_id=1 Name=again Requeued", "Job_id=1 Name=again Began");
    }

    @Test
    void anArraySendsOneOfEachTypeThatNamesItsFailedTasks() throws Exception {
        cluster.faults.exitAtOnce(pod -> pod.task() == 7);
        cluster.submit("sweep", ALL + ", array: '0-19%8'", 1);

        cluster.after(40);

        assertThat(server.subjects())
                .containsExactly(
                        "Array Summary Job_id=1_* Name=sweep Began",
                        "Array Summary Job_id=1_* Name=sweep Failed, FAILED, ExitCode 1");
        assertThat(server.received.getLast().message().getContent())
                .asString()
                .contains("19 of 20 tasks completed.", "FAILED: 7");
    }

    @Test
    void withArrayTasksEachThatRanSendsItsOwnAndThoseThatDidNotShareOne() {
        cluster.submit("sweep", "user: alice, mailType: [Begin, End, ArrayTasks], array: '0-9999%2'");

        cluster.after(8).request("sweep", "cancel");
        cluster.after(8);

        assertThat(server.subjects())
                .containsExactlyInAnyOrder(
                        "Array Task Job_id=1_0 Name=sweep Began",
                        "Array Task Job_id=1_1 Name=sweep Began",
                        "Array Task Job_id=1_0 Name=sweep Ended, CANCELLED, ExitCode 143",
                        "Array Task Job_id=1_1 Name=sweep Ended, CANCELLED, ExitCode 143",
                        "Array Task Job_id=1_[2-9999] Name=sweep Ended, CANCELLED");
    }

    @Test
    void eachPartOfTheTimeLimitIsToldOnceAlsoAcrossARestart() {
        cluster.submit("slow", "user: alice, timeLimit: 1, mailType: [TimeLimit50, TimeLimit80, TimeLimit]");

        cluster.after(44).restartOperator();
        cluster.after(30);

        assertThat(server.subjects())
                .containsExactly(
                        "Job_id=1 Name=slow Reached 50% of time limit",
                        "Job_id=1 Name=slow Reached 80% of time limit", "Job_id=1 Name=slow Reached time limit");
    }

    @Test
    void aJobsNameStaysText() throws Exception {
        String name = "größe\\r\\nBcc: eve@partner.example\\r\\n\\r\\n.\\r\\n<b>=?UTF-8?Q?=0A?=";
        cluster.submit("odd", "user: alice, mailType: [Begin], jobName: \"" + name + "\"");

        cluster.after(8);

        assertThat(server.subjects())
                .containsExactly("Job_id=1 Name=größe  Bcc: eve@partner.example    .  <b>= ?UTF-8?Q?=0A?= Began");
        var message = server.received.getFirst().message();
        assertThat(Collections.list(message.getAllHeaders()))
                .map(Header::getName)
                .contains("Subject")
                .doesNotContain("Bcc");
        assertThat(message.getContentType()).startsWith("text/plain");
        assertThat(message.getContent().toString().lines()).noneMatch(line -> line.startsWith("Bcc"));
    }

    @Test
    void aServerThatIsBusyGetsTheMailLaterAndOneThatRefusesItIsQuoted() {
        server.refusal.set(451);
        cluster.submit("first", ALL, 30);
        assertThat(cluster.after(8).summary("first")).isEqualTo("Running None");
        assertThat(server.received).isEmpty();

        server.refusal.set(0);
        cluster.after(16);
        server.refusal.set(554);
        cluster.after(20);
        server.refusal.set(0);
        cluster.after(20);

        assertThat(server.subjects()).containsExactly("Job_id=1 Name=first Began");
        assertThat(warnings()).singleElement().asString().contains("alice@example.org", "554 not today");
        assertThat(List.of("sent", "failed"))
                .allMatch(result -> cluster.operator
                                .registry
                                .counter("fairlead.mails", "result", result)
                                .count()
                        == 1);
    }

    @Test
    void whatWillNotBeSentIsSaidAtSubmissionAndInAnEvent() {
        cluster.submit("astray", ALL + ", mailUser: 'eve@evil.example,bob'");
        cluster.after(8);

        assertThat(server.received).map(MailServer.Received::to).containsExactly("bob@example.org");
        assertThat(warnings()).singleElement().asString().startsWith("No mail is sent to eve@evil.example");

        cluster.objects.mail = TestMailSettings.NO_SERVER;
        cluster.restartOperator();
        String manifest = "{\"spec\": {\"script\": \"true\", \"mailType\": [\"End\"]}}";
        assertThat(cluster.ask(LiveApi.trial(LiveApi.TRIAL, manifest), Trial.class)
                        .warnings())
                .singleElement()
                .asString()
                .contains("no mail server");
    }

    private List<String> warnings() {
        return cluster.server.events.stream()
                .filter(event -> event.getReason().equals("MailNotSent"))
                .map(Event::getMessage)
                .toList();
    }
}
