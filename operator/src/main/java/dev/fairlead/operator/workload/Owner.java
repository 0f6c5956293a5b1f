package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.WorkloadOwner;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** An object that has a group's pods made, as it was just read. */
record Owner(OwnerKind kind, String apiVersion, ObjectMeta metadata, JsonNode fields) {

    String name() {
        return metadata.getName();
    }

    JsonNode at(String pointer) {
        return fields.at(pointer);
    }

    /** Its controller, or else its first owner: KubeRay does not mark itself as its PodGroups' controller. */
    Optional<OwnerReference> parent() {
        return metadata.getOwnerReferences().stream()
                .min(Comparator.comparing(owner -> !Boolean.TRUE.equals(owner.getController())));
    }

    /** Whether its pods are on their way out. */
    boolean isStopping() {
        return metadata.getDeletionTimestamp() != null
                || (kind.suspendField != null && at(kind.suspendField).asBoolean());
    }

    /** In seconds. */
    Optional<Long> deadline() {
        return Stream.of("/spec/activeDeadlineSeconds", "/spec/runPolicy/activeDeadlineSeconds")
                .map(this::at)
                .filter(JsonNode::isIntegralNumber)
                .map(JsonNode::asLong)
                .findFirst();
    }

    /** Empty if its kind cannot be suspended. */
    Optional<WorkloadOwner> toSuspend() {
        return Optional.ofNullable(kind.suspendField)
                .map(_ -> new WorkloadOwner(apiVersion, kind.kind, name(), metadata.getUid()));
    }
}
