package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static dev.fairlead.e2e.harness.Waiting.within;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Workstation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A node on which jobs fail while similar jobs run elsewhere is drained by the operator. */
class FailingNodeTest {
    private static final String AUTO_DRAIN = "fairlead.dev/auto-drain";

    /** node1 has room for four of its tasks, which go on running, and node2 for two, which fail. */
    private static final String SWEEP = """
            array: 0-39
            gres: [gpu:2]
            command: [sh, -c, 'test $NODE = node1 || exit 7; trap exit TERM; sleep 600 & wait']
            template: {spec: {containers: [{name: job,
              env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}}""";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @BeforeEach
    void resumeAfterwards() {
        cluster.afterwards(() -> cluster.kubectl().run("annotate", "node", "node2", AUTO_DRAIN + "-"));
    }

    @Test
    void aNodeThatFailsAnArraysTasksIsDrainedEarlyAndEveryToolSaysWhy() {
        Workstation admin = Workstation.ofAdministrator(cluster);
        Job sweep = cluster.submit("sweep", SWEEP);

        awaitDrain(1);

        String why = "while similar jobs ran on node1; the last was job " + sweep.status("id") + "_";
        eventually(() -> assertThat(admin.run("sinfo -h -R -o '%N %u %t %E'"))
                .startsWith("node2 fairlead drain jobs fail at once: ")
                .contains(why, "with exit code 7"));
        assertThat(sweep.status().path("lastAttempt").asInt())
                .as("tasks started, of which 4 are on node1")
                .isLessThanOrEqualTo(20);
        assertThat(admin.run("scontrol show node node2")).contains("IDLE+DRAIN", why);
        assertThat(admin.attempt("fairlead doctor").output()).contains("node2: Fairlead has drained it", why);
        assertThat(Component.OPERATOR.fetch(8080, "/q/metrics"))
                .containsPattern("fairlead_nodes_auto_drained\\{cause=\"JobFailures\",?} 1");
        eventually(() -> assertThat(events("NodeDrained")).anyMatch(message -> message.contains(why)));

        sweep.request("cancel");
        sweep.await("end", status -> status.has("endTime"));
        admin.run("scontrol update nodename=node2 state=resume");

        cluster.submit("next", "nodeList: node2, command: ['true']").awaitState("Completed");
        assertThat(drain().isMissingNode()).isTrue();
    }

    @Slow
    @Test
    void theDrainOutlastsTheOperatorAndTheNodeIsTriedAgainWithBackOff() {
        cluster.patch("schedulingpolicy/default", "spec: {failingNodes: {retryAfter: 60s, maxDrained: 50%}}");
        Job sweep = cluster.submit("sweep", SWEEP.replace("0-39", "0-99"));
        awaitDrain(1);
        sweep.await("leave node2", status -> status.path("nodeList").asText().equals("node1"));
        String attempts = sweep.status("lastAttempt");

        Component.OPERATOR.restart();
        throughout(
                Duration.ofSeconds(5),
                () -> assertThat(sweep.status("lastAttempt")).isEqualTo(attempts));

        awaitDrain(2);
        assertThat(events("NodeResumed")).contains("It is tried again.");
    }

    @Slow
    @Test
    void aScriptThatFailsEverywhereDrainsNothing() {
        cluster.submit("good", "gres: [gpu:h100:1]").awaitState("Running");
        Job bad = cluster.submit("bad", "array: 0-19, gres: [gpu:2], command: ['false']");

        within(Duration.ofSeconds(90), () -> {
            if (!drain().isMissingNode()) {
                throw new IllegalStateException("node2 is drained: " + drain());
            }
            assertThat(bad.status("state")).isEqualTo("Failed");
        });
    }

    @Test
    void theOperatorMayChangeNothingOfANodeButItsOwnAnnotation() {
        Kubectl operator = cluster.kubectl().asOperator();
        cluster.patch("node/node2", "metadata: {annotations: {example.org/note: kept}}");

        assertThat(operator.run(patch("{'metadata': {'annotations': {'" + AUTO_DRAIN + "': '[]'}}}")))
                .contains("patched");
        for (String change : List.of(
                "{'metadata': {'annotations': {'fairlead.dev/drain': 'mine'}}}",
                "{'metadata': {'annotations': {'example.org/note': 'changed'}}}",
                "{'metadata': {'annotations': {'example.org/note': null}}}",
                "{'metadata': {'labels': {'fairlead.dev/managed': 'false'}}}",
                "{'metadata': {'finalizers': ['example.org/keep']}}",
                "{'spec': {'unschedulable': true}}")) {
            assertThat(operator.refused(patch(change))).as(change).contains("may change nothing of a Node but");
        }
    }

    private static String[] patch(String change) {
        return new String[] {
            "patch", "node/node2", "--type=merge", "--dry-run=server", "--patch=" + change.replace('\'', '"')
        };
    }

    private void awaitDrain(int inARow) {
        within(
                Duration.ofSeconds(60L * inARow),
                () -> assertThat(drain().at("/retry/drains").asInt()).isEqualTo(inARow));
    }

    private JsonNode drain() {
        return Api.parse(cluster.node("node2")
                        .json()
                        .at("/metadata/annotations")
                        .path(AUTO_DRAIN)
                        .asText("[]"))
                .path(0);
    }

    private static List<String> events(String reason) {
        return Api.list("/api/v1/namespaces/default/events?fieldSelector=involvedObject.name=node2,reason=" + reason)
                .stream()
                .map(event -> event.path("message").asText())
                .toList();
    }
}
