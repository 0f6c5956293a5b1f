package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;

/** Reads the owners of one namespace's pods. Each method throws {@link NotQueuedException} if it cannot. */
final class Owners {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private final ApiServer server;
    private final String namespace;

    Owners(ApiServer server, String namespace) {
        this.server = server;
        this.namespace = namespace;
    }

    Owner controllerOf(WaitingPod pod, OwnerKind kind) {
        return require(GroupKey.controllerOf(pod.pod()), kind, "Pod " + pod.name());
    }

    Owner parentOf(Owner child, OwnerKind kind) {
        return require(child.parent(), kind, child.kind().kind + " " + child.name());
    }

    /** Empty, without a request, unless the reference is to a kind that can be suspended. */
    Optional<Owner> suspendable(OwnerReference reference) {
        return OwnerKind.of(reference).filter(kind -> kind.suspendField != null).map(kind -> read(kind, reference));
    }

    /** The controller that all these pods have, if it can be suspended. */
    Optional<Owner> commonTo(List<WaitingPod> pods) {
        List<Optional<OwnerReference>> controllers = pods.stream()
                .map(pod -> GroupKey.controllerOf(pod.pod()))
                .distinct()
                .toList();
        return controllers.size() == 1 ? controllers.getFirst().flatMap(this::suspendable) : Optional.empty();
    }

    /** For what pods refer to by its name alone. */
    Owner named(OwnerKind kind, String apiVersion, String name) {
        var wanted = new GenericKubernetesResource();
        wanted.setApiVersion(apiVersion);
        wanted.setKind(kind.kind);
        Optional<GenericKubernetesResource> found;
        try {
            found = server.readNamed(wanted, namespace, name);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            throw unreadable("Fairlead's operator is forbidden to read " + kind.kind + " " + name
                    + ". An administrator should check the ClusterRole fairlead-operator.");
        }
        GenericKubernetesResource object = found.orElseThrow(() -> unreadable(kind.kind + " " + name
                + " does not exist, or the cluster does not serve that kind in " + apiVersion + "."));
        return new Owner(
                kind,
                apiVersion,
                object.getMetadata(),
                JSON.convertValue(object.getAdditionalProperties(), JsonNode.class));
    }

    private Owner require(Optional<OwnerReference> reference, OwnerKind kind, String child) {
        return read(
                kind,
                reference
                        .filter(owner -> OwnerKind.of(owner).equals(Optional.of(kind)))
                        .orElseThrow(() -> unreadable(child + " should be owned by a " + kind.kind
                                + ", as the pods' labels say, but is not.")));
    }

    private Owner read(OwnerKind kind, OwnerReference reference) {
        Owner owner = named(kind, reference.getApiVersion(), reference.getName());
        if (!owner.metadata().getUid().equals(reference.getUid())) {
            throw unreadable("Its owner " + kind.kind + " " + owner.name()
                    + " is gone: the one that has this name now has another uid.");
        }
        return owner;
    }

    static NotQueuedException unreadable(String message) {
        return new NotQueuedException(NotQueuedException.Cause.OWNER, message);
    }
}
