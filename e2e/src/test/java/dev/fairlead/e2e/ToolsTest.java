package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What tools ask of scontrol, sacctmgr and {@code --json}, with an ordinary user's rights. */
class ToolsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aUserPingsReadsSlurmsJsonAndGetsTheirScriptBack() {
        Workstation alice = Workstation.of(cluster, "alice");
        String id = cluster.submit("kept", "hold: true, script: 'echo kept'")
                .awaitReason("JobHeldUser")
                .status("id");

        assertThat(alice.run("scontrol ping && scontrol write batch_script %s -".formatted(id)))
                .isEqualTo("Slurmctld(primary) at fairlead is UP\necho kept");
        assertThat(Api.parse(alice.run("FAIRLEAD_JSON=latest squeue --json -j " + id))
                        .at("/jobs/0/job_id")
                        .asText())
                .isEqualTo(id);
        assertThat(alice.attempt("sbcast a b").refusal()).contains("Fairlead, which has no sbcast");
    }

    @Slow
    @Test
    void topPutsAnOwnersLaterJobFirst() {
        Workstation alice = Workstation.of(cluster, "alice");
        cluster.submit("hog", "gres: [gpu:a100:3], timeLimit: 1h").awaitState("Running");
        Job first = alice.sbatch("--gres=gpu:a100:2 -t 10", "#!/bin/sh\ntrue").awaitReason("Resources");
        Job second = alice.sbatch("--gres=gpu:a100:2 -t 10", "#!/bin/sh\ntrue").awaitReason("Priority");

        alice.run("scontrol top " + second.status("id"));

        eventually(() -> assertThat(alice.run("squeue --me -h -S -p -o %i").lines())
                .containsExactly(second.status("id"), first.status("id")));
        assertThat(alice.run("sacctmgr ping")).endsWith("is UP");
        assertThat(Api.parse(alice.run("sinfo --json"))
                        .at("/sinfo/0/partition/name")
                        .asText())
                .isEqualTo("default");
    }
}
