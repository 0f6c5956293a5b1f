package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake is refused at apply where that is possible, and otherwise explained by the waiting job. */
class MistakesTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            gres: [gpu=2]           | spec.gres      | such as gpu:h100:4
            gres: ["gpu:-1"]        | spec.gres      | such as gpu:h100:4
            tasks: -4               | spec.tasks     | such as 4
            timeLimit: four hours   | spec.timeLimit | "4:00:00"
            memory: 4096            | spec.memory    | such as 16Gi
            gres: [gpu:1, mps:50]   | spec.gres      | such as gres: [mps:50]
            gpus: 1, components: [{tasks: 1}, {tasks: 2}] | spec.components | only within
            gpus: 1, gres: [mps:50] | spec.gres      | such as gres: [mps:50]
            """)
    void aBadManifestIsRefusedWithItsFieldAndAGoodExample(String spec, String field, String example) {
        Kubectl kubectl = cluster.kubectl().given(Job.manifest("bad", spec).toString());

        assertThat(kubectl.refused("apply", "-f", "-")).contains(field, example);
    }

    @Test
    void aJobWaitsForItsPartitionAndStartsWhenItAppears() {
        Job job = cluster.submit("early", "partition: later, image: busybox:1");
        job.await(
                "name the partition", status -> status.path("message").asText().contains("later"));
        assertThat(job.status("state")).isEqualTo("Pending");
        assertThat(job.status("reason")).contains("Partition");

        cluster.apply("Partition", "later", "");

        assertThat(job.awaitState("Running").status("partition")).isEqualTo("later");
    }

    @Test
    void aJobWaitsForItsAccountAndStartsWhenItAppears() {
        Job job = cluster.submit("early", "account: later").awaitReason("InvalidAccount");
        assertThat(job.status("message")).contains("later");

        cluster.apply("Account", "later", "namespaces: [{name: " + cluster.namespace() + "}]");

        assertThat(job.awaitState("Running").status("account")).isEqualTo("later");
    }
}
