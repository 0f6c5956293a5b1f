package dev.fairlead.operator.pool;

import java.time.Instant;

/**
 * One object that asks an autoscaler for nodes: a placeholder pod for one, or a ProvisioningRequest for several.
 *
 * @param lacking how many of its nodes have yet to arrive
 */
record NodeRequest(Kind kind, String pool, String name, Instant made, int lacking) {
    enum Kind {
        PLACEHOLDER,
        PROVISIONING_REQUEST
    }

    NodeRequest less(int arrived) {
        return new NodeRequest(kind, pool, name, made, lacking - arrived);
    }
}
