package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What kube-scheduler makes of the pods of other controllers. The operator is paused, and the test plays its part. */
class SchedulerViewTest {
    private static final String ALLOCATION = "fairlead.dev/allocation";
    private static final String ADOPTED = "fairlead.dev/adopted";
    private static final String HOST_PORT = "[{containerPort: 80, hostPort: 18080}]";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aWaitingPodIsLeftAloneAndIsBoundOnceItIsAdopted() {
        Component.OPERATOR.whilePaused(() -> {
            create("waits", "fairlead", "[]");
            create("overtakes", "fairlead", "[]");

            // kube-scheduler takes pods in the order in which it learns of them.
            adopt("overtakes", 1, 0, 1, "node1");
            eventually(() -> assertThat(pod("overtakes").node()).isEqualTo("node1"));
            throughout(Duration.ofSeconds(1), () -> assertUntouched("waits"));

            adopt("waits", 2, 0, 1, "node2");
            within(Duration.ofSeconds(3), () -> assertThat(pod("waits").node()).isEqualTo("node2"));
        });
    }

    @Test
    void aGangOfWhichOnePodCannotBePlacedBindsNoneAndCanWaitAgain() {
        Component.OPERATOR.whilePaused(() -> {
            create("head", "fairlead", HOST_PORT);
            create("worker", "fairlead", HOST_PORT);
            adopt("head", 1, 0, 2, "node1");
            adopt("worker", 1, 1, 2, "node1");

            eventually(() -> assertThat(conditions("worker").toString()).contains("free ports"));
            throughout(
                    Duration.ofSeconds(1),
                    () -> assertThat(cluster.pods()).map(Pod::node).containsExactly("", ""));

            asOperator("annotate", "pod", "head", "worker", ALLOCATION + "-", ADOPTED + "-");
            eventually(() -> assertThat(conditions("worker")).isEmpty());

            adopt("head", 2, 0, 2, "node1");
            adopt("worker", 2, 1, 2, "node2");
            eventually(() -> assertThat(cluster.pods()).map(Pod::node).containsExactly("node1", "node2"));
        });
    }

    @Test
    @Slow
    @Values("workloads: {schedulerAliases: [scheduler-plugins-scheduler]}")
    void anAliasIsServedLikeFairleadsOwnName() {
        Component.OPERATOR.whilePaused(() -> {
            create("ray", "scheduler-plugins-scheduler", "[]");
            throughout(Duration.ofSeconds(1), () -> assertUntouched("ray"));

            adopt("ray", 1, 0, 1, "node2");
            eventually(() -> assertThat(pod("ray").node()).isEqualTo("node2"));
        });
    }

    @Test
    @Slow
    void jobsStartAgainAfterEitherContainerHasBeenKilled() {
        for (String container : List.of("extender", "kube-scheduler")) {
            Component.SCHEDULER.kill(container).awaitReady();

            cluster.submit("after-" + container, "command: ['true']").awaitState("Completed");
        }
    }

    private void create(String name, String scheduler, String ports) {
        cluster.kubectl()
                .asOperator()
                .given("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %s}
                spec:
                  schedulerName: %s
                  restartPolicy: Never
                  terminationGracePeriodSeconds: 0
                  containers: [{name: main, image: "busybox:1", command: ["true"], ports: %s}]
                """.formatted(name, scheduler, ports))
                .run("create", "-f", "-");
    }

    private void adopt(String name, int attempt, int rank, int pods, String node) {
        asOperator(
                "annotate",
                "pod",
                name,
                ADOPTED + "=2030-01-01T00:00:00Z",
                ALLOCATION + "=" + """
                {"job": "none", "jobUid": "%s", "jobId": 1, "attempt": %d, "rank": %d, "pods": %d, "node": "%s", \
                "cards": []}""".formatted(cluster.namespace(), attempt, rank, pods, node));
    }

    private void asOperator(String... arguments) {
        cluster.kubectl().asOperator().run(arguments);
    }

    private void assertUntouched(String name) {
        assertThat(pod(name).node()).isEmpty();
        assertThat(conditions(name)).isEmpty();
        assertThat(Api.list(core("events?fieldSelector=involvedObject.name%3D" + name)))
                .isEmpty();
    }

    private JsonNode conditions(String name) {
        return pod(name).json().at("/status/conditions");
    }

    private Pod pod(String name) {
        return new Pod(Api.get(core("pods/" + name)));
    }

    private String core(String path) {
        return "/api/v1/namespaces/" + cluster.namespace() + "/" + path;
    }
}
