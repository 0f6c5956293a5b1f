package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Pod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a newcomer tries first, with no object but those that the chart brings. */
class FirstJobTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aJobSeesTheCardThatItsStatusNames() {
        Job job = cluster.submit("first", "gres: [gpu:a100:1]").awaitState("Running");

        ContainerView view = job.view();
        assertThat(view.cards()).singleElement().asString().startsWith("node2:/dev/nvidia");
        assertThat(view.uuids()).isEqualTo(job.allocatedUuids());
        assertThat(view.environment()).containsEntry("SLURM_JOB_ID", job.status("id"));

        assertThat(job.finish().status("exitCode")).isEqualTo("0");
        eventually(() -> assertThat(job.events()).contains("Completed"));
        assertThat(Component.OPERATOR.fetch(8080, "/q/metrics")).containsPattern("(?m)^fairlead_");
    }

    @Test
    void aScriptRunsOnItsFirstNodeAndACommandOnEach() {
        Job script = cluster.submit("script", "nodes: 2, script: echo ran");
        Job command = cluster.submit("command", "nodes: 2, command: [echo, ran]");

        assertThat(script.awaitState("Completed").pods())
                .extracting(pod -> pod.log().contains("ran"))
                .containsExactly(true, false);
        assertThat(command.awaitState("Completed").pods()).extracting(Pod::log).containsExactly("ran\n", "ran\n");
    }

    @Test
    void theExamplesRunAsTheDemoShowsThem() {
        String examples = Checkout.file("examples").toString();
        cluster.afterwards(() ->
                Command.run("kubectl", "delete", "--wait=false", "-f", examples).orFail());

        assertThat(Command.run("bash", Checkout.file("e2e/run-examples.sh").toString())
                        .orFail())
                .contains("Pending", "Running", "Completed", "at 50%");
    }
}
