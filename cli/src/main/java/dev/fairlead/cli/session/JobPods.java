package dev.fairlead.cli.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds a job's pods, and prints their logs. */
public record JobPods(Kube kube, String namespace, long jobId) {

    /** The pod of that rank in the latest attempt, once its container has started. */
    public Optional<ApiPath> startedPod(@Nullable String task, int rank) {
        return startedPod(task, allocation -> allocation.path("rank").asInt() == rank);
    }

    /** Likewise, the pod on that node. */
    public Optional<ApiPath> startedPodOn(@Nullable String task, String node) {
        return startedPod(task, allocation -> allocation.path("node").asText().equals(node));
    }

    private Optional<ApiPath> startedPod(@Nullable String task, Predicate<JsonNode> byAllocation) {
        String selector =
                Fairlead.JOB_ID_LABEL + "=" + jobId + (task == null ? "" : "," + Fairlead.TASK_LABEL + "=" + task);
        return kube.list(ApiPath.PODS.in(namespace).with("labelSelector", selector)).stream()
                .filter(pod ->
                        allocationOf(pod).path("jobId").asLong() == jobId && byAllocation.test(allocationOf(pod)))
                // A workload's pod may have been replaced within one attempt.
                .max(Comparator.comparingInt((JsonNode pod) ->
                                allocationOf(pod).path("attempt").asInt())
                        .thenComparing(
                                pod -> pod.at("/metadata/creationTimestamp").asText()))
                .filter(JobPods::hasStarted)
                .map(pod -> ApiPath.PODS.in(namespace).slash(Metadata.name(pod)));
    }

    private String container(ApiPath pod) {
        return containerOf(kube.get(pod));
    }

    /** The name of the job's own container in one of its pods, where admission may have put a sidecar first. */
    public static String containerOf(JsonNode pod) {
        JsonNode annotations = pod.at("/metadata/annotations");
        return annotations
                .path(Fairlead.CONTAINER_ANNOTATION)
                .asText(annotations
                        .path("kubectl.kubernetes.io/default-container")
                        .asText(pod.at("/spec/containers/0/name").asText()));
    }

    /** Unlike a label or a name, only the operator can have written it. */
    private static JsonNode allocationOf(JsonNode pod) {
        try {
            return Json.mapper()
                    .readTree(pod.at("/metadata/annotations")
                            .path(PodAllocation.ANNOTATION)
                            .asText("{}"));
        } catch (IOException unreadable) {
            return Json.object();
        }
    }

    private static boolean hasStarted(JsonNode pod) {
        return pod.at("/status/containerStatuses")
                .valueStream()
                .anyMatch(status ->
                        status.path("name").asText().equals(containerOf(pod)) && status.findValue("startedAt") != null);
    }

    public void printLog(ApiPath pod, boolean follow, PrintStream out) {
        try (InputStream log = kube.stream(
                pod.slash("log").with("container", container(pod)).with("follow", Boolean.toString(follow)))) {
            byte[] buffer = new byte[1 << 16];
            for (int count = log.read(buffer); count >= 0 && !out.checkError(); count = log.read(buffer)) {
                out.write(buffer, 0, count);
                out.flush();
            }
        } catch (IOException broken) {
            throw new KubeException("the log broke off: " + broken.getMessage());
        }
    }
}
