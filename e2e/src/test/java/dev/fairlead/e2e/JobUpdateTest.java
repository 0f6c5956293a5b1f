package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.sideBySide;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** scontrol update, through the real admission policies and the status's schema. */
class JobUpdateTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void anOwnerChangesJobsAndTheirSpecsStay() {
        Workstation alice = Workstation.of(cluster, "alice");
        Job running = cluster.submit("running", "user: alice, timeLimit: 2h");
        Job array = cluster.submit("array", "user: alice, array: 1-3, dependency: 'afterok:running'");

        sideBySide(
                () -> {
                    String id = running.awaitState("Running").status("id");
                    alice.run("scontrol update JobId=%s TimeLimit=60".formatted(id));
                    assertThat(running.status("timeLimit")).isEqualTo("01:00:00");
                    assertThat(cluster.kubectl()
                                    .as("alice")
                                    .refused(
                                            "annotate",
                                            "--overwrite",
                                            "batchjob/running",
                                            "fairlead.dev/request=extend timeLimit=3h"))
                            .contains("takes the verb extend");
                },
                () -> {
                    String id = array.awaitReason("Dependency").status("id");
                    alice.run("scontrol update JobId=%s_2 Dependency= MinMemoryNode=200".formatted(id));
                    array.await("start task 2", status -> status.has("attempts"));
                    assertThat(array.status().at("/attempts/0/task").asInt()).isEqualTo(2);
                    assertThat(array.status()
                                    .at("/attempts/0/nodes/0/memoryMiB")
                                    .asInt())
                            .isEqualTo(200);
                });

        assertThat(List.of(running, array))
                .allMatch(job -> Api.get(job.path()).at("/metadata/generation").asInt() == 1);
    }

    @Slow
    @Test
    void eachRefusalIsASentenceAndAnAdministratorExtends() {
        Workstation alice = Workstation.of(cluster, "alice");
        Workstation bob = Workstation.of(cluster, "bob");
        Job job = cluster.submit("job", "user: alice, timeLimit: 1h").awaitState("Running");
        Job templated = cluster.submit("templated", "user: alice, hold: true, template: {metadata: {labels: {a: b}}}")
                .awaitReason("JobHeldUser");
        String update = "scontrol update JobId=" + job.status("id");

        assertThat(alice.attempt(update + " TimeLimit=2:00:00").refusal()).contains("only an administrator may raise");
        assertThat(alice.attempt(update + " NumNodes=2").refusal()).contains("no longer pending");
        assertThat(bob.attempt(update + " TimeLimit=5").refusal())
                .contains("this job belongs to alice")
                .doesNotContain("ValidatingAdmissionPolicy");
        assertThat(alice.attempt("scontrol update Nice=5 JobId=" + templated.status("id"))
                        .refusal())
                .contains("only by those who may create pods");

        Workstation.ofAdministrator(cluster).run(update + " TimeLimit+=60");
        assertThat(job.status("timeLimit")).isEqualTo("02:00:00");
    }

    @Slow
    @Test
    void sbatchRefusesPastMaxSubmitJobs() {
        cluster.apply("Account", "capped", "users: [{name: alice}], limits: {maxSubmitJobs: 3}");
        Workstation alice = Workstation.of(cluster, "alice");
        String sbatch = "sbatch -A capped -H -t 2 --container-image=busybox:1 --wrap=true ";

        eventually(() -> assertThat(alice.attempt(sbatch + "--test-only -a 1-5").refusal())
                .contains("AssocMaxSubmitJobLimit"));
        alice.run(sbatch + "-a 1-3");

        assertThat(alice.attempt(sbatch).refusal()).contains("sbatch: error: AssocMaxSubmitJobLimit");
    }
}
