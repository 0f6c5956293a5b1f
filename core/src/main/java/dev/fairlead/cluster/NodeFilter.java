package dev.fairlead.cluster;

import java.util.Optional;

/**
 * Kubernetes' own rules on where a job's pods may run: tolerations, node selector and affinity.
 *
 * <p>Answers are cached, so an implementation must be a value (a record) and read only the node's name, labels,
 * taints and the ways in which its cards reach pods.
 */
public interface NodeFilter {
    NodeFilter ANY = node -> Optional.empty();

    /** Why the pods cannot run there, as words that follow the node's name: "has the taint a=b:NoSchedule". */
    Optional<String> objectionTo(Node node);
}
