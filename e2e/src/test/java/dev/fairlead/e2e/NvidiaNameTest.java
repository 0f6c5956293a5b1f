package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Chart;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.ContainerView;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Node;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import dev.fairlead.e2e.harness.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Fairlead's plugin under the name nvidia.com/gpu. It uses node1, because a kubelet that has known a plugin of that
 * name overwrites the numbers with which {@link NodeSupplyTest} plays NVIDIA's plugin on node2.
 */
class NvidiaNameTest {
    private static final String RESOURCE = "nvidia.com/gpu";
    private static final String TAINT = "fairlead.dev/queue-only";
    private static final String QUEUED = "schedulerName: fairlead";

    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Node node = cluster.node("node1");

    @Test
    void aQueuedPodGetsItsOwnCardsBesideAJobAndOneThatBypassesTheQueueStaysPending() {
        turnOn();
        ObjectNode deployment = Yaml.mapping("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: bypass}
                spec: {selector: {matchLabels: {app: bypass}}, template: {metadata: {labels: {app: bypass}}}}
                """);
        deployment.withObject("/spec/template").set("spec", podSpec(1, "restartPolicy: Always"));
        cluster.apply(deployment.toString());
        Job job = cluster.submit("job", "gres: [gpu:h100:3]").awaitState("Running");

        Pod plain = start("plain", 5);

        ContainerView view = ContainerView.of(plain);
        assertThat(view.uuids())
                .containsExactlyInAnyOrderElementsOf(plain.allocation().findValuesAsText("uuid"));
        assertThat(view.cards())
                .hasSize(5)
                .doesNotContainAnyElementsOf(job.view().cards());
        eventually(() -> assertThat(Pod.list(cluster.namespace(), "app=bypass"))
                .singleElement()
                .satisfies(pod -> {
                    assertThat(pod.node()).isEmpty();
                    assertThat(pod.json().at("/status/conditions").findValuesAsText("reason"))
                            .contains("Unschedulable");
                }));
        assertThat(node.inventory().at("/status/servedBy").asText()).isEqualTo("fairlead");
    }

    @Slow
    @Test
    void aPodKeepsItsCardsToItselfThroughARestartOfThePluginAndTheEndOfTheName() {
        turnOn();
        Pod plain = start("plain", 6);
        List<String> held = ContainerView.of(plain).cards();

        Component.devicePluginOn("node1").restart();
        Pod second = start("second", 1);
        assertThat(ContainerView.of(second).cards()).hasSize(1).doesNotContainAnyElementsOf(held);

        cluster.kubectl().run("delete", "nodeprofile", "both-names");
        awaitOff();
        Job job = cluster.submit("job", "gres: [gpu:h100:1]");
        assertThat(job.view().cards())
                .hasSize(1)
                .doesNotContainAnyElementsOf(held)
                .doesNotContainAnyElementsOf(ContainerView.of(second).cards());
        cluster.submit("more", "gres: [shard:h100:1]").awaitReason("Resources");
        assertThat(pod("plain").phase()).isEqualTo("Running");
    }

    @Slow
    @Test
    void aPodThatNamesTheNodeIsRefusedAndTakesNothingFromTheJobs() {
        turnOn();

        create("stray", 1, "nodeName: node1");

        eventually(() -> assertThat(pod("stray").json().at("/status/message").asText())
                .contains("Fairlead has allocated no gpu"));
        assertThat(node.inventory().at("/status/nvidiaName").asText()).isEqualTo("offered");
        assertThat(ContainerView.of(start("plain", 8)).cards()).hasSize(8);
    }

    @Slow
    @Test
    void theTaintReturnsWhenRemovedAndGoesWithAnUninstall() {
        turnOn();
        cluster.kubectl().run("taint", "node", "node1", TAINT + "-");
        eventually(() -> assertThat(taints()).contains(TAINT));

        Release.uninstall("helm");
        List<String> left = taints();
        cluster.upgrade("");

        assertThat(left).doesNotContain(TAINT);
        awaitOn();
    }

    @Test
    void theOperatorMaySetThatTaintAndNoOther() {
        Kubectl operator = cluster.kubectl().asOperator();
        String own = "{key: " + TAINT + ", effect: NoSchedule}";

        assertThat(operator.run(patch("taints: [" + own + "]"))).contains("patched");
        for (String spec : List.of(
                "taints: [{key: " + TAINT + ", effect: NoExecute}]",
                "taints: [" + own + ", {key: other, effect: NoSchedule}]",
                "taints: [" + own + "], unschedulable: true")) {
            assertThat(operator.refused(patch(spec))).as(spec).contains("may change nothing of a Node but");
        }
        node.taint("example.org/repair=soon:PreferNoSchedule");
        assertThat(operator.refused(patch("taints: [" + own + "]"))).contains("may change nothing of a Node but");
    }

    @Test
    void everyPodOfTheChartToleratesTheTaint() {
        List<JsonNode> pods = Chart.CHECKED_OUT.render("devicePlugin: {tolerations: []}").stream()
                .filter(object -> !object.path("kind").asText().equals("CustomResourceDefinition"))
                .flatMap(object -> object.findParents("containers").stream())
                .toList();

        assertThat(pods)
                .hasSizeGreaterThanOrEqualTo(4)
                .allSatisfy(pod -> assertThat(pod.path("tolerations").findValuesAsText("key"))
                        .contains(TAINT));
    }

    @Slow
    @Test
    @Values("devicePlugin: {refuseBypass: true}")
    void thePodsThatTheTaintWouldNotStopCanBeRefused() {
        String everything = "tolerations: [{operator: Exists}]";
        String[] dryRun = {"create", "--dry-run=server", "-f", "-"};

        eventually(() -> assertThat(given("a", 1, "nodeName: node1").refused(dryRun))
                .contains("spec.nodeName: a pod that asks for nvidia.com/gpu"));
        assertThat(given("a", 1, everything).refused(dryRun)).contains("spec.tolerations");
        assertThat(given("a", 1, "tolerations: [{key: " + TAINT + ", operator: Exists}]")
                        .refused(dryRun))
                .contains("spec.tolerations");
        assertThat(List.of(
                        given("a", 1, QUEUED + ", " + everything),
                        given("a", 1, "tolerations: [{key: nvidia.com/gpu, operator: Exists}]"),
                        given("a", 0, "nodeName: node1, " + everything)))
                .allSatisfy(allowed -> assertThat(allowed.run(dryRun)).contains("created"));
    }

    private void turnOn() {
        cluster.afterwards(this::awaitOff);
        cluster.apply("NodeProfile", "both-names", "nodeNames: [node1], advertiseNvidiaGpu: true");
        awaitOn();
    }

    private void awaitOn() {
        eventually(() -> {
            assertThat(taints()).contains(TAINT);
            assertThat(node.allocatable(RESOURCE)).isEqualTo(8);
        });
    }

    private void awaitOff() {
        eventually(() -> assertThat(taints()).doesNotContain(TAINT));
        assertThat(node.allocatable(RESOURCE)).isZero();
    }

    private List<String> taints() {
        return node.json().at("/spec/taints").findValuesAsText("key");
    }

    private Pod start(String name, int gpus) {
        create(name, gpus, QUEUED);
        eventually(() -> assertThat(pod(name)).matches(Pod::isReady, "is ready"));
        return pod(name);
    }

    private void create(String name, int gpus, String spec) {
        given(name, gpus, spec).run("create", "-f", "-");
    }

    private Pod pod(String name) {
        return new Pod(Api.get("/api/v1/namespaces/" + cluster.namespace() + "/pods/" + name));
    }

    private Kubectl given(String name, int gpus, String spec) {
        ObjectNode pod = Yaml.mapping("apiVersion: v1, kind: Pod, metadata: {name: " + name + "}");
        pod.set("spec", podSpec(gpus, "restartPolicy: Never, " + spec));
        return cluster.kubectl().given(pod.toString());
    }

    private static ObjectNode podSpec(int gpus, String fields) {
        ObjectNode container =
                Yaml.mapping("name: main, image: 'busybox:1', resources: {limits: {%s: %d}}".formatted(RESOURCE, gpus));
        container.putArray("command").add("sh").add("-c").add(Job.HOLD);
        ObjectNode spec = Yaml.mapping(fields).put("terminationGracePeriodSeconds", 1);
        spec.putArray("containers").add(container);
        return spec;
    }

    private static String[] patch(String spec) {
        return new String[] {
            "patch", "node/node1", "--type=merge", "--dry-run=server", "--patch=" + Yaml.mapping("spec: {" + spec + "}")
        };
    }
}
