package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.PodTemplate.asking;
import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Checkout;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Manifest;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The files of examples/workloads that need no other controller do what they say. {@link WorkloadKindsTest} has the rest. */
class WorkloadExamplesTest {
    private static final String CARD = "/dev/nvidia\\d";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void eachExampleRunsOnItsCards() throws IOException {
        for (String name : List.of("notebook", "pod-group", "job", "indexed-job", "deployment", "statefulset")) {
            cluster.apply(example(name));
        }

        prints("notebook", 1, "has " + CARD);
        prints("team", 1, "coordinating", "has " + CARD, "has " + CARD);
        prints("evaluate", 1, "has " + CARD);
        prints("train", 1, "index 0 has %1$s %1$s".formatted(CARD), "index 1 has %1$s %1$s".formatted(CARD));
        prints("serve", 2, "has 50% of " + CARD, "has 50% of " + CARD);
        prints("workbench", 2, "has " + CARD, "has " + CARD);
        assertThat(workload("evaluate").awaitComplete().pods())
                .extracting(Pod::node)
                .containsExactly("node2");
        workload("train").awaitComplete();
        workload("team").job().awaitState("Completed");
    }

    @Slow
    @Test
    void aJobForNvidiasResourceRunsUnchangedInALabelledNamespace() throws IOException {
        WorkloadsTest.assumeMutatingPolicies();
        List<String> documents = List.of(example("labelled-namespace")
                .replace("research", cluster.namespace())
                .split("(?m)^---$", -1));
        cluster.afterwards(() -> eventually(() -> assertThat(List.of("node1", "node2"))
                .noneMatch(node ->
                        cluster.node(node).json().path("spec").toString().contains("queue-only"))));

        cluster.apply(documents.get(0) + "---" + documents.get(1));
        WorkloadsTest.awaitLabelInForce(
                cluster, Manifest.pod("probe", asking("gpu:1").withSpec("schedulerName: default-scheduler")));
        cluster.apply(documents.get(2));

        prints("unchanged", 1, "has " + CARD);
        workload("unchanged").awaitComplete();
    }

    /** Its pods, in the order of their names, print what matches these, and make so many jobs. */
    private void prints(String name, int jobs, String... logs) {
        List<Pod> pods = workload(name).startedPods(logs.length);
        eventually(() -> assertThat(pods)
                .zipSatisfy(
                        List.of(logs),
                        (pod, log) -> assertThat(pod.log().strip()).matches(log)));
        assertThat(workload(name).jobs()).as("jobs of %s", name).hasSize(jobs);
    }

    private Workload workload(String name) {
        return new Workload(cluster.namespace(), name);
    }

    private static String example(String name) throws IOException {
        return Files.readString(Checkout.file("examples/workloads/" + name + ".yaml"));
    }
}
