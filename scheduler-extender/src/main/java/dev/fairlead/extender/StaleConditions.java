package dev.fairlead.extender;

import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jboss.logging.Logger;

/**
 * Removes what kube-scheduler said of a pod whose allocation has been taken back. kube-scheduler no longer sees that
 * pod, so it would stay Unschedulable for as long as it waits in the queue, and an autoscaler would buy a node for it.
 */
final class StaleConditions {
    private static final Logger LOG = Logger.getLogger(StaleConditions.class);
    private static final Set<String> REASONS = Set.of("Unschedulable", "SchedulerError");

    private final KubernetesClient client;
    private final Executor writer = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("stale-conditions").factory());

    StaleConditions(KubernetesClient client) {
        this.client = client;
    }

    void see(Pod pod) {
        if (pod.getSpec().getNodeName() == null
                && wasTurnedAway(pod)
                && PodAllocation.of(pod).isEmpty()) {
            ObjectMeta meta = pod.getMetadata();
            writer.execute(() -> remove(meta));
        }
    }

    private static boolean wasTurnedAway(Pod pod) {
        return pod.getStatus() != null
                && pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> condition.getType().equals("PodScheduled")
                                && condition.getReason() != null
                                && REASONS.contains(condition.getReason()));
    }

    private void remove(ObjectMeta pod) {
        String removal = """
                {"metadata": {"resourceVersion": "%s"},
                 "status": {"conditions": [{"type": "PodScheduled", "$patch": "delete"}]}}""".formatted(pod.getResourceVersion());
        try {
            client.pods()
                    .inNamespace(pod.getNamespace())
                    .withName(pod.getName())
                    .subresource("status")
                    .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), removal);
        } catch (KubernetesClientException failure) {
            // After a conflict, the watch brings the pod again.
            int code = failure.getCode();
            if (code != HttpURLConnection.HTTP_CONFLICT && code != HttpURLConnection.HTTP_NOT_FOUND) {
                LOG.warnf(
                        "Pod %s/%s keeps its outdated condition PodScheduled: %s",
                        pod.getNamespace(), pod.getName(), failure.getMessage());
            }
        }
    }
}
