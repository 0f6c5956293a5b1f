package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Slow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator keeps nothing that it cannot rebuild. */
class OperatorCrashTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void jobsThatRunAndWaitWhileTheOperatorIsKilledAllFinishExactlyOnce() {
        String ledger = "/run/" + cluster.namespace();
        Job steady = cluster.submit("steady", "gres: [gpu:a100:1]").awaitState("Running");
        List<Job> brief = cluster.submit(9, "brief", """
                gres: [gpu:a100:1]
                command: [sh, -c, 'echo $SLURM_JOB_ID >>/ledger/starts; sleep 2']
                template:
                  spec:
                    volumes: [{name: ledger, hostPath: {path: %s, type: DirectoryOrCreate}}]
                    containers: [{name: job, volumeMounts: [{name: ledger, mountPath: /ledger}]}]
                """.formatted(ledger));

        brief.getFirst().startedPods();
        assertThat(brief.getLast().pods()).as("some still wait").isEmpty();
        Component.OPERATOR.kill();
        // Once more, just as its successor starts jobs.
        eventually(() -> assertThat(cluster.pods()).hasSizeGreaterThan(4));
        Component.OPERATOR.kill();

        List<String> ids = brief.stream()
                .map(job -> job.awaitState("Completed").status("id"))
                .toList();
        assertThat(ids).doesNotHaveDuplicates();
        assertThat(cluster.node("node2").run("cat", ledger + "/starts").lines())
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(steady.finish().pods()).hasSize(1);
    }

    @Test
    @Slow
    void whileJobNumbersCannotBeStoredOtherJobsRunAndAMetricSaysSo() {
        Kubectl own = cluster.kubectl().in("fairlead");
        Job numbered =
                cluster.submit("numbered", "hold: true, command: ['true']").awaitReason("JobHeldUser");
        String numbers = own.run("get", "configmap/fairlead-job-ids", "--output=json");
        own.run("patch", "configmap/fairlead-job-ids", "--patch=immutable: true");
        Job array;
        try {
            array = cluster.submit("needs-numbers", "hold: true, array: 1-500");
            numbered.request("release");

            numbered.awaitState("Completed");
            eventually(() -> assertThat(Component.OPERATOR.fetch(8080, "/q/metrics"))
                    .containsPattern("fairlead_state_unsaved_seconds\\{configmap=\"fairlead-job-ids\"} [1-9]"));
            assertThat(array.status("id")).isEmpty();
        } finally {
            own.given(numbers).run("replace", "--force", "-f", "-");
        }

        assertThat(array.awaitReason("JobHeldUser").status("id")).isNotEmpty();
    }
}
