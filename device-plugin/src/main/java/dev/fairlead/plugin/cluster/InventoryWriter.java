package dev.fairlead.plugin.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.GpuInventoryStatus;
import dev.fairlead.api.StatusCondition;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the node's GpuInventory when it differs, and tells of each change of its Ready condition in an Event. */
public final class InventoryWriter {
    private static final Logger log = LoggerFactory.getLogger(InventoryWriter.class);

    private final KubernetesClient client;
    private final Semaphore writing = new Semaphore(1);

    public InventoryWriter(KubernetesClient client) {
        this.client = client;
    }

    /**
     * Writes in the background, so that an API server that is slow or away holds up no health check. While a write is
     * under way this does nothing; the caller comes again.
     */
    public void submit(Node node, @Nullable GpuInventory seen, GpuInventoryStatus status, Instant now) {
        if ((seen == null || !isCurrent(seen, status)) && writing.tryAcquire()) {
            Thread.startVirtualThread(() -> {
                try {
                    write(node, seen, status, now);
                } finally {
                    writing.release();
                }
            });
        }
    }

    private boolean isCurrent(GpuInventory seen, GpuInventoryStatus status) {
        GpuInventoryStatus before = seen.getStatus();
        if (before == null) {
            return false;
        }
        status.conditions = status.conditions.stream()
                .map(condition -> condition.following(before.conditions))
                .toList();
        status.observedGeneration = seen.getMetadata().getGeneration();
        return json(status).equals(json(before));
    }

    private void write(Node node, @Nullable GpuInventory seen, GpuInventoryStatus status, Instant now) {
        try {
            GpuInventory stored =
                    seen != null ? seen : client.resource(blank(node)).create();
            List<StatusCondition> earlier = stored.getStatus() == null ? List.of() : stored.getStatus().conditions;
            status.observedGeneration = stored.getMetadata().getGeneration();
            var next = new GpuInventory();
            next.setMetadata(stored.getMetadata());
            next.setStatus(status);
            client.resource(next).updateStatus();
            status.conditions.stream()
                    .filter(condition -> !earlier.contains(condition))
                    .forEach(condition -> recordEvent(node, condition, now));
        } catch (KubernetesClientException failure) {
            // A conflict only means that the watch has not yet shown the write before.
            if (failure.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                log.warn("Cannot write the GpuInventory or its Event: {}", failure.getMessage());
            }
        }
    }

    private JsonNode json(GpuInventoryStatus status) {
        return client.getKubernetesSerialization().convertValue(status, JsonNode.class);
    }

    private static GpuInventory blank(Node node) {
        var inventory = new GpuInventory();
        inventory.setMetadata(new ObjectMetaBuilder()
                .withName(node.getMetadata().getName())
                .addNewOwnerReference()
                .withApiVersion("v1")
                .withKind("Node")
                .withName(node.getMetadata().getName())
                .withUid(node.getMetadata().getUid())
                .endOwnerReference()
                .build());
        return inventory;
    }

    private void recordEvent(Node node, StatusCondition ready, Instant now) {
        String name = node.getMetadata().getName();
        String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
        log.info("{}: {}", ready.reason(), ready.message());
        client.resource(new EventBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withGenerateName("fairlead-gpus-")
                        .endMetadata()
                        .withNewInvolvedObject()
                        .withApiVersion("v1")
                        .withKind("Node")
                        .withName(name)
                        .withUid(node.getMetadata().getUid())
                        .endInvolvedObject()
                        .withNewSource("fairlead-device-plugin", name)
                        .withType(ready.holds() ? "Normal" : "Warning")
                        .withReason(ready.reason())
                        .withMessage(ready.message())
                        .withFirstTimestamp(time)
                        .withLastTimestamp(time)
                        .build())
                .create();
    }
}
