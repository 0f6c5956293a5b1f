package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.cli.kube.Metadata;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Whether the chart's values suit what the cluster's platform does around them.
 *
 * @param pods Fairlead's own
 */
record PlatformChecks(List<JsonNode> pods) {
    private static final String DRIVER_CLIENT = "nvidia.com/gpu.deploy.client";

    /** From this version a kubelet asks for credentials even for an image that it has pulled for another pod. */
    private static final int VERIFIES_CREDENTIALS = 35;

    /** A pod that admission refuses leaves no trace but an Event of its controller. */
    static List<Finding> refusedPods(List<JsonNode> events) {
        Map<String, String> latest = new TreeMap<>();
        events.stream()
                .sorted(Comparator.comparing(
                        event -> event.path("lastTimestamp").asText()))
                .filter(event -> event.at("/involvedObject/name").asText().startsWith("fairlead-"))
                .forEach(event -> {
                    String controller = event.at("/involvedObject/name").asText();
                    switch (event.path("reason").asText()) {
                        case "FailedCreate" ->
                            latest.put(controller, event.path("message").asText());
                        case "SuccessfulCreate" -> latest.remove(controller);
                        default -> {}
                    }
                });
        return latest.entrySet().stream()
                .map(refusal ->
                        Finding.fail("pods", refusal.getKey() + ": " + refusal.getValue(), remedy(refusal.getValue())))
                .toList();
    }

    private static String remedy(String refusal) {
        if (refusal.contains("insufficient quota")) {
            return "let the chart make its ResourceQuota for critical pods, or clear devicePlugin.priorityClassName";
        }
        if (refusal.contains("security context constraint")) {
            return "set openshift: true";
        }
        return refusal.contains("PodSecurity")
                ? "label the namespace pod-security.kubernetes.io/enforce=privileged"
                : "docs/platform-teams/platforms.md says what each platform needs";
    }

    Optional<Finding> agentImage(String serverVersion) {
        return component("operator")
                .filter(operator -> Versions.minor(serverVersion) >= VERIFIES_CREDENTIALS
                        && !operator.at("/spec/imagePullSecrets").isEmpty()
                        && jobPullSecrets().isEmpty())
                .findFirst()
                .map(_ -> Finding.warn(
                        "agent image",
                        "its registry takes a pull Secret, which kubelets of " + serverVersion
                                + " ask of every job's pod too",
                        "put such a Secret in each namespace with jobs, and name it in images.jobPullSecrets"));
    }

    /** The GPU Operator evicts the pods that select this label before it unloads a driver, which NVML holds open. */
    Optional<Finding> driverClient(List<JsonNode> managed) {
        boolean offered = managed.stream()
                .anyMatch(node -> !Metadata.label(node, DRIVER_CLIENT).isEmpty()
                        && Metadata.label(node, "nvidia.com/gpu.deploy.driver").equals("true"));
        return component("device-plugin")
                .filter(plugin -> offered && !plugin.at("/spec/nodeSelector").has(DRIVER_CLIENT))
                .findFirst()
                .map(_ -> Finding.warn(
                        "gpu operator",
                        "the plugin keeps the driver in use when the GPU Operator wants to replace it",
                        "set devicePlugin.nodeSelector: {" + DRIVER_CLIENT + ": \"true\"}"));
    }

    /** The chart's images.jobPullSecrets. */
    List<String> jobPullSecrets() {
        return component("operator")
                .flatMap(pod -> pod.at("/spec/containers").valueStream())
                .flatMap(container -> container.path("env").valueStream())
                .filter(variable -> variable.path("name").asText().equals("FAIRLEAD_AGENT_PULL_SECRETS"))
                .flatMap(variable -> Stream.of(variable.path("value").asText().split(",")))
                .distinct()
                .toList();
    }

    /** That of the node's own plugin, which it need not pull, if it has one. */
    Optional<String> pluginImage(String node) {
        return component("device-plugin")
                .sorted(Comparator.comparing(
                        pod -> !pod.at("/spec/nodeName").asText().equals(node)))
                .flatMap(pod -> pod.at("/spec/containers").valueStream())
                .filter(container -> container.path("name").asText().equals("device-plugin"))
                .map(container -> container.path("image").asText())
                .findFirst();
    }

    /** False if the plugin has no pod at all, for then no selector is a good one. */
    boolean pluginLeavesOut(JsonNode node) {
        return component("device-plugin").findAny().isPresent()
                && component("device-plugin").noneMatch(pod -> selects(pod, node));
    }

    private static boolean selects(JsonNode pod, JsonNode node) {
        return pod.at("/spec/nodeSelector")
                .propertyStream()
                .allMatch(label ->
                        label.getValue().equals(node.at("/metadata/labels").path(label.getKey())));
    }

    /** The port that the API server must reach. */
    String livePort() {
        return component("operator")
                .flatMap(pod -> pod.at("/spec/containers").findValues("ports").stream())
                .flatMap(JsonNode::valueStream)
                .filter(port -> port.path("name").asText().equals("live"))
                .map(port -> "port " + port.path("containerPort").asText())
                .findFirst()
                .orElse("live port");
    }

    private Stream<JsonNode> component(String name) {
        return pods.stream()
                .filter(pod ->
                        Metadata.label(pod, "app.kubernetes.io/component").equals(name));
    }
}
