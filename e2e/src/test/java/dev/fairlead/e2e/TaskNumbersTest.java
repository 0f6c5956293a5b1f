package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The numbers of an array's tasks, as the tasks and the commands see them. */
class TaskNumbersTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void theNumberThatSqueuePrintsForTheRunningTaskCancelsThatTaskAlone() {
        Workstation user = Workstation.ofAdministrator(cluster);
        Job sweep = cluster.submit("sweep", "array: '1-4%1'").awaitState("Running");
        long id = Long.parseLong(sweep.status("id"));

        assertThat(sweep.view().environment())
                .containsEntry("SLURM_ARRAY_JOB_ID", Long.toString(id))
                .containsEntry("SLURM_JOB_ID", Long.toString(id + 1));
        eventually(() -> assertThat(user.run("squeue -h -j " + id + " -O 'JobArrayID:|,JobID:|,UserID:|,'")
                        .lines())
                .containsExactly(id + "_[2-4%1]|" + id + "|N/A|", id + "_1|" + (id + 1) + "|N/A|"));

        user.run("scancel " + (id + 1));

        sweep.await(
                "go on to its second task",
                status -> status.at("/array/tasks/Running").asText().equals("2"));
        assertThat(sweep.status().at("/array/tasks/Cancelled").asText()).isEqualTo("1");
    }

    @Slow
    @Test
    void aNewOperatorKnowsTheTasksByTheSameNumbersAndGivesNoneOfThemAgain() {
        Workstation user = Workstation.ofAdministrator(cluster);
        Job sweep = cluster.submit("sweep", "array: '1-4%1'").awaitState("Running");
        long id = Long.parseLong(sweep.status("id"));

        Component.OPERATOR.restart();

        Job next = cluster.submit("next", "hold: true").awaitReason("JobHeldUser");
        assertThat(Long.parseLong(next.status("id"))).isGreaterThan(id + 4);
        eventually(() -> assertThat(user.run("squeue -h -S i -o '%i %A' -j " + (id + 1) + "," + (id + 4))
                        .lines())
                .containsExactly(id + "_1 " + (id + 1), id + "_4 " + (id + 4)));
    }
}
