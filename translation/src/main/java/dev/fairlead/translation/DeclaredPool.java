package dev.fairlead.translation;

import dev.fairlead.api.NodePoolSpec;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.cluster.NodePool;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The pool of a NodeProfile.
 *
 * @param empty the pool as it is with no node
 * @param requests what a pod must ask for to be given a whole new node
 * @param timeout how long a node may take to come
 * @param backoff how long nothing is asked for after a first failure
 */
public record DeclaredPool(
        NodeProfile profile, NodePool empty, Map<String, Quantity> requests, Duration timeout, Duration backoff) {

    public String name() {
        return empty.name();
    }

    public Map<String, String> selector() {
        return profile.getSpec().nodeSelector;
    }

    /** Those that a new node is said to have besides the selector's. */
    public Map<String, String> otherLabels() {
        NodePoolSpec pool = profile.getSpec().pool;
        return pool == null ? Map.of() : pool.labels;
    }

    public boolean selects(Map<String, String> labels) {
        return labels.entrySet().containsAll(selector().entrySet());
    }

    /** Empty if it asks through placeholder pods. */
    public Optional<NodePoolSpec.ProvisioningRequest> provisioningRequest() {
        return Optional.ofNullable(profile.getSpec().pool).map(pool -> pool.provisioningRequest);
    }
}
