package dev.fairlead.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * By which ways the pods of other controllers get into the queue.
 *
 * @param annotations those of the ClusterRole {@code fairlead-observer}, in which the chart says how it was set up
 */
record WorkloadChecks(JsonNode annotations) {
    static final String LABEL = Fairlead.GROUP + "/queue";

    private static final String CHECK = "workloads";
    private static final List<String> SYSTEM_NAMESPACES = List.of("kube-node-lease", "kube-public", "kube-system");
    private static final String NAME_THE_SCHEDULER = "set schedulerName: " + Fairlead.SCHEDULER_NAME + " in the pods";

    /** Why a namespace's label does nothing, as a clause, and what to do. */
    private record Obstacle(String cause, String fix) {}

    Finding waysIn() {
        if (!isEnabled()) {
            return Finding.ok(
                    CHECK, "only BatchJobs are queued, since workloads.enabled is off or the chart is too old");
        }
        String aliases = setting("scheduler-aliases");
        return Finding.ok(
                CHECK,
                "pods queue by schedulerName: " + Fairlead.SCHEDULER_NAME
                        + (aliases.isEmpty() ? "" : " or " + aliases.replace(",", " or "))
                        + (hasMutatingPolicy()
                                ? ", and GPU pods also by their namespace's label " + LABEL + "=true"
                                : " only, since there is no MutatingAdmissionPolicy for the label " + LABEL));
    }

    /** @param schedulerOfGpuPod the scheduler that a new GPU pod gets in a namespace, if that can be found out */
    List<Finding> labelled(List<JsonNode> namespaces, Function<String, Optional<String>> schedulerOfGpuPod) {
        List<String> queued = new ArrayList<>();
        Map<Obstacle, List<String>> unqueued = new LinkedHashMap<>();
        for (JsonNode namespace : namespaces) {
            String name = Metadata.name(namespace);
            String value = Metadata.label(namespace, LABEL);
            if (!value.equals("false")) {
                obstacle(name, value)
                        .or(() -> schedulerOfGpuPod.apply(name).flatMap(WorkloadChecks::obstacleShownBy))
                        .map(obstacle -> unqueued.computeIfAbsent(obstacle, _ -> new ArrayList<>()))
                        .orElse(queued)
                        .add(name);
            }
        }
        return Stream.concat(
                        queued.isEmpty()
                                ? Stream.empty()
                                : Stream.of(
                                        Finding.ok(CHECK, "the label queues GPU pods in " + String.join(", ", queued))),
                        unqueued.entrySet().stream()
                                .map(each -> Finding.warn(
                                        CHECK,
                                        "the label " + LABEL + " has no effect in " + String.join(", ", each.getValue())
                                                + ", since " + each.getKey().cause,
                                        each.getKey().fix)))
                .toList();
    }

    /** From a dry run. Empty if that is refused, as it is for want of rights or under a quota. */
    static Optional<String> schedulerOfGpuPod(Kube kube, String namespace) {
        ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
        pod.putObject("metadata").put("generateName", "fairlead-doctor-");
        pod.putObject("spec")
                .putArray("containers")
                .addObject()
                .put("name", "main")
                .put("image", "none")
                .withObject("/resources/limits")
                .put(NvidiaPlugin.RESOURCE, "1");
        try {
            return Optional.of(kube.create(ApiPath.PODS.in(namespace).with("dryRun", "All"), pod)
                    .at("/spec/schedulerName")
                    .asText());
        } catch (KubeException refused) {
            if (refused.code() / 100 != 4) {
                throw refused;
            }
            return Optional.empty();
        }
    }

    private Optional<Obstacle> obstacle(String namespace, String value) {
        if (!isEnabled()) {
            return Optional.of(new Obstacle("workloads are off", "upgrade the chart with workloads.enabled: true"));
        } else if (!hasMutatingPolicy()) {
            return Optional.of(new Obstacle(
                    "the chart has made no MutatingAdmissionPolicy",
                    NAME_THE_SCHEDULER + "; or have the cluster serve that kind, and upgrade the chart, under helm"
                            + " template with its version in workloads.mutatingPolicy"));
        } else if (SYSTEM_NAMESPACES.contains(namespace)
                || namespace.equals(
                        annotations.path(LiveApi.NAMESPACE_ANNOTATION).asText())) {
            return Optional.of(new Obstacle(
                    "the pods of Kubernetes' and Fairlead's own namespaces are left alone",
                    "use another namespace, or " + NAME_THE_SCHEDULER));
        }
        return value.equals("true")
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        "its value is not true", "kubectl label namespace NAME " + LABEL + "=true --overwrite"));
    }

    private static Optional<Obstacle> obstacleShownBy(String scheduler) {
        return scheduler.equals(Fairlead.SCHEDULER_NAME)
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        "a GPU pod that was tried there got the scheduler " + scheduler,
                        "turn the API server's feature gate MutatingAdmissionPolicy on, and see that the policy"
                                + " fairlead-namespaces exists and that no webhook sets another scheduler"));
    }

    private boolean isEnabled() {
        return setting("workloads").equals("true");
    }

    private boolean hasMutatingPolicy() {
        return !setting("mutating-policy").isEmpty();
    }

    private String setting(String name) {
        return annotations.path(Fairlead.GROUP + "/" + name).asText();
    }
}
