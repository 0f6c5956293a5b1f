package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Database;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A backup goes back into the cluster once that has been emptied. Embedded history ends with the operator's pod here. */
class BackupTest {
    private static final String EVERY_JOB = Api.FAIRLEAD + "/batchjobs";
    private static final String CONFIG_MAPS = "/api/v1/namespaces/" + Release.NAMESPACE + "/configmaps";
    private static final String RESTORE = "fairlead restore --replace-usage backup.gz";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private Workstation administrator;

    @BeforeEach
    void startWithoutTheJobsOfOtherTests() {
        administrator = Workstation.ofAdministrator(cluster);
        eventually(() -> assertThat(Api.list(EVERY_JOB)).isEmpty());
        // So that a failure leaves no operator paused.
        cluster.afterwards(() -> Api.delete(CONFIG_MAPS + "/fairlead-restore"));
    }

    @Slow
    @Test
    void everythingIsAsItWasAndWhatRanStartsAgain() {
        cluster.apply("Partition", "homes", Workstation.PARTITION);
        cluster.apply("Account", "saved", "shares: 7, users: [{name: ann}]");
        cluster.apply("Reservation", "window", "nodes: node2, duration: 1h, accounts: [saved]");
        Job gone = cluster.submit(
                "gone", "user: ann, account: saved, hold: true, command: [sleep, '2'], ttlSecondsAfterFinished: 0");
        String first = gone.awaitReason("JobHeldUser").status("id");
        gone.request("release");
        Job done = cluster.submit("done", "command: ['true']");
        Job running = cluster.submit("running", "cpusPerTask: 1");
        Job once = cluster.submit("once", "noRequeue: true");
        Job held = administrator.sbatch("-p homes --hold --export=WORD=carried -o held.out", "#!/bin/sh\necho $WORD");
        Job dependent = cluster.submit("dependent", "hold: true, dependency: 'afterok:gone', command: ['true']");
        done.awaitState("Completed");
        running.awaitState("Running");
        once.awaitState("Running");
        gone.awaitGone();
        String record = recordOf(
                first, done.status("id"), dependent.awaitReason("JobHeldUser").status("id"));
        String before = administrator.run(record);
        String reserved = cluster.get("reservation/window")
                .at("/metadata/creationTimestamp")
                .asText();
        long last = Long.parseLong(dependent.status("id"));
        assertThat(administrator.run("fairlead backup backup.gz && stat -c %a backup.gz"))
                .endsWith("600");

        cluster.kubectl().run("delete", "partition/homes", "reservation/window");
        cluster.kubectl().run("patch", "account/saved", "--type=merge", "--patch=spec: {shares: 1, priority: 5}");
        empty();
        administrator.run(RESTORE);

        assertThat(administrator.run(record)).isEqualTo(before).hasLineCount(3);
        assertThat(cluster.get("account/saved").path("spec").toString())
                .contains("\"shares\":7")
                .doesNotContain("priority");
        assertThat(cluster.get("reservation/window").at("/spec/startTime").asText())
                .isEqualTo(reserved);
        assertThat(administrator
                        .run("sshare -anP -A saved -o RawUsage")
                        .lines()
                        .findFirst()
                        .orElseThrow())
                .asInt()
                .isPositive();
        held.request("release");
        dependent.request("release");
        once.awaitState("NodeFail");
        eventually(() -> assertThat(running.status("restarts")).isEqualTo("1"));
        running.awaitState("Running");
        dependent.awaitState("Completed");
        held.awaitState("Completed");
        assertThat(administrator.run("cat held.out")).isEqualTo("carried");
        assertThat(done.pods()).isEmpty();
        assertThat(once.pods()).isEmpty();
        assertThat(cluster.submit("new", "hold: true")
                        .awaitReason("JobHeldUser")
                        .status("id"))
                .asLong()
                .isGreaterThan(last);
    }

    @Slow
    @Test
    void aRestoreIntoPostgreSqlThatStoppedIsRunAgainAndOneIntoTheSameDatabaseDoublesNothing() {
        Job gone = cluster.submit("gone", "command: ['true']");
        Job done = cluster.submit("done", "command: ['true']").awaitState("Completed");
        Job held = administrator.sbatch("--hold", "#!/bin/sh\ntrue");
        String record = recordOf(gone.awaitState("Completed").status("id"), done.status("id"), held.status("id"));
        gone.delete();
        gone.awaitGone();
        String before = administrator.run(record);
        administrator.run("fairlead backup backup.gz");
        empty();
        var _ = new Database(cluster);
        cluster.upgrade(Database.VALUES);
        cluster.kubectl().run("create", "quota", "no-secrets", "--hard=count/secrets=0");
        eventually(() ->
                assertThat(cluster.get("quota/no-secrets").at("/status/used")).isNotEmpty());

        assertThat(administrator.attempt(RESTORE).refusal()).contains("exceeded quota", "the restore is unfinished");
        assertThat(administrator.attempt("fairlead doctor").output()).contains("a restore is unfinished");
        cluster.kubectl().run("delete", "quota/no-secrets");
        administrator.run(RESTORE);
        assertThat(administrator.run(record)).isEqualTo(before).hasLineCount(3);

        administrator.run("fairlead backup backup.gz");
        empty();
        administrator.run(RESTORE);
        assertThat(administrator.run(record)).isEqualTo(before);
    }

    @Slow
    @Test
    void aJobWhoseSecretIsRefusedIsSkippedAndWhatRanAfterTheBackupKeepsItsRow() {
        var _ = new Database(cluster);
        cluster.upgrade(Database.VALUES);
        Job ran = cluster.submit("ran", "cpusPerTask: 1").awaitState("Running");
        Job waited = cluster.submit("waited", "hold: true, command: ['true']").awaitReason("JobHeldUser");
        Job skipped = administrator.sbatch("--hold", "#!/bin/sh\ntrue");
        cluster.submit("misnamed", "hold: true, script: 'true', environmentSecret: secrets/env")
                .awaitReason("JobHeldUser");
        String record = recordOf(ran.status("id"), waited.status("id"));
        assertThat(administrator.run("fairlead backup backup.gz 2>&1")).contains("there is no Secret secrets/env");
        ran.finish();
        waited.request("release");
        waited.awaitState("Completed");
        List<String> before = administrator.run(record).lines().toList();
        empty();
        cluster.kubectl().run("create", "quota", "no-secrets", "--hard=count/secrets=0");
        eventually(() ->
                assertThat(cluster.get("quota/no-secrets").at("/status/used")).isNotEmpty());

        assertThat(administrator.run(RESTORE + " --skip-refused 2>&1")).contains("not restored", "exceeded quota");

        assertThat(Api.get(skipped.path()).isMissingNode()).isTrue();
        waited.request("release");
        waited.awaitState("Completed");
        eventually(() -> assertThat(ran.status("restarts")).isEqualTo("1"));
        ran.awaitState("Running");
        assertThat(waited.status("lastAttempt")).isEqualTo("2");
        assertThat(before).hasSize(2);
        assertThat(administrator.run(record).lines()).containsAll(before).hasSize(4);
    }

    private static String recordOf(String... jobs) {
        return "sacct -aXDnP -o JobID,JobName,State,Submit,Start,End -j " + String.join(",", jobs);
    }

    private void empty() {
        String namespace = "/namespaces/" + cluster.namespace();
        Api.delete(Api.FAIRLEAD + namespace + "/batchjobs");
        Api.delete("/api/v1" + namespace + "/secrets");
        Api.delete("/api/v1" + namespace + "/pods");
        eventually(() -> assertThat(Api.list(EVERY_JOB)).isEmpty());
        eventually(() -> assertThat(cluster.pods()).isEmpty());
        Api.delete(CONFIG_MAPS + "?labelSelector=app.kubernetes.io/part-of=fairlead,!app.kubernetes.io/name");
    }
}
