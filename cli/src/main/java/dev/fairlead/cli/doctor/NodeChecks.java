package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.Metadata;
import dev.fairlead.cli.kube.ReadyCondition;
import io.fabric8.kubernetes.api.model.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether nodes have opted in, can be given cards, and have a plugin that works. */
final class NodeChecks {
    private static final String PLUGIN_PODS =
            "kubectl get pods -A -o wide -l app.kubernetes.io/component=device-plugin";

    private static final String GKE_ACCELERATOR = "cloud.google.com/gke-accelerator";

    private static final String DRIVER_REMEDY =
            "install or reload NVIDIA's driver, or point devicePlugin.driverRoot at it; for a trial without GPUs, set devicePlugin.simulate";

    /** By the reason for which an inventory is not ready. */
    private static final Map<String, String> REMEDIES = Map.of(
            "DriverNotLoaded",
            DRIVER_REMEDY,
            "DriverMismatch",
            DRIVER_REMEDY,
            "CannotInject",
            "mend that on the node, or let devicePlugin.injection: auto choose among CDI, NVIDIA's runtime and plain devices",
            "NoPodResources",
            "set devicePlugin.kubeletRoot to the kubelet's --root-dir",
            "DraDriver",
            "turn off the GPUs of NVIDIA's DRA driver there (resources.gpus.enabled=false); compute domains can stay");

    private NodeChecks() {}

    /**
     * @param inventories by node; null before Fairlead is installed
     * @param leftOut whether the plugin's node selector keeps it off a node
     */
    static List<Finding> of(
            List<JsonNode> nodes, @Nullable Map<String, JsonNode> inventories, Predicate<JsonNode> leftOut) {
        List<JsonNode> managed = managed(nodes);
        if (managed.isEmpty()) {
            return List.of(new Finding(
                    inventories == null ? Finding.Level.WARN : Finding.Level.FAIL,
                    "nodes",
                    "none of the " + nodes.size() + " nodes has opted in",
                    "kubectl label node NAME " + Fairlead.NODE_LABEL + "=true"));
        }
        Map<String, List<Finding>> byNode = new LinkedHashMap<>();
        for (JsonNode node : managed) {
            String name = Metadata.name(node);
            JsonNode inventory = inventories == null ? null : inventories.get(name);
            Optional<Finding> plugin = inventories == null
                    ? Optional.empty()
                    : leftOut.test(node) ? withoutPlugin(node, inventory) : plugin(inventory);
            byNode.put(
                    name,
                    Stream.of(secondPlugin(node, inventory), validator(node), plugin, drain(node))
                            .flatMap(Optional::stream)
                            .toList());
        }
        List<Finding> findings = new ArrayList<>(
                List.of(Finding.ok("nodes", managed.size() + " of " + nodes.size() + " have opted in")));
        findings.addAll(Finding.ofNodes(byNode));
        return findings;
    }

    static List<JsonNode> managed(List<JsonNode> nodes) {
        return nodes.stream()
                .filter(node -> Metadata.label(node, Fairlead.NODE_LABEL).equals("true"))
                .toList();
    }

    private static Optional<Finding> drain(JsonNode node) {
        return AutoDrain.reasonOf(node.at("/metadata/annotations")
                        .path(AutoDrain.ANNOTATION)
                        .textValue())
                .map(reason -> Finding.fail(
                        "drain",
                        "Fairlead has drained it: " + reason,
                        "mend the node; scontrol update nodename=NAME state=resume returns it at once"));
    }

    private static Optional<Finding> secondPlugin(JsonNode json, @Nullable JsonNode inventory) {
        Node node = Json.mapper().convertValue(json, Node.class);
        if (NvidiaPlugin.allocatable(node) == 0
                || !NvidiaPlugin.serves(node, Json.mapper().convertValue(inventory, GpuInventory.class))) {
            return Optional.empty();
        }
        return Optional.of(Finding.warn(
                "second plugin",
                "NVIDIA's device plugin offers the cards, so there are whole GPUs only",
                "for shards and MPS, "
                        + (Metadata.label(json, GKE_ACCELERATOR).isEmpty()
                                ? "take that plugin off the node; under the GPU Operator, set its devicePlugin.enabled=false"
                                : "give the node pool the label gke-no-default-nvidia-gpu-device-plugin=true")));
    }

    /** The GPU Operator expects nvidia.com/gpu on every node unless its plugin is off for the whole cluster. */
    private static Optional<Finding> validator(JsonNode node) {
        return Metadata.label(node, "nvidia.com/gpu.deploy.device-plugin").equals("false")
                        && Metadata.label(node, "nvidia.com/gpu.deploy.operator-validator")
                                .equals("true")
                ? Optional.of(Finding.warn(
                        "gpu operator",
                        "with nvidia.com/gpu.deploy.device-plugin=false its validator fails, and driver upgrades with it",
                        "set devicePlugin.enabled=false in the GPU Operator's values, and remove that label"))
                : Optional.empty();
    }

    /** Jobs without cards need no plugin, and neither do those that NVIDIA's plugin serves. */
    private static Optional<Finding> withoutPlugin(JsonNode node, @Nullable JsonNode inventory) {
        boolean hasCards = (inventory != null && !inventory.at("/status/cards").isEmpty())
                || Metadata.label(node, "nvidia.com/gpu.present").equals("true")
                || !Metadata.label(node, GKE_ACCELERATOR).isEmpty();
        return Optional.of(
                hasCards && secondPlugin(node, inventory).isEmpty()
                        ? Finding.fail(
                                "plugin",
                                "it has cards, but devicePlugin.nodeSelector leaves it out",
                                "give the node those labels, or wait if the GPU Operator is restarting its driver")
                        : Finding.ok("plugin", "devicePlugin.nodeSelector leaves it out"));
    }

    private static Optional<Finding> plugin(@Nullable JsonNode inventory) {
        if (inventory == null) {
            return Optional.of(
                    Finding.fail("plugin", "it has reported no cards", "see why its pod does not run: " + PLUGIN_PODS));
        }
        ReadyCondition ready = ReadyCondition.of(inventory);
        if (ready.status() == ReadyCondition.Status.TRUE) {
            return Optional.of(Finding.ok(
                    "plugin",
                    ready.message() + ", injection: "
                            + inventory.at("/status/injection").asText("NVIDIA's")));
        }
        return Optional.of(Finding.fail(
                "plugin",
                ready.reason() + ": " + ready.message(),
                REMEDIES.getOrDefault(
                        ready.reason(),
                        "docs/platform-teams/node-health.md says what ends " + ready.reason()
                                + "; the node then returns by itself")));
    }
}
