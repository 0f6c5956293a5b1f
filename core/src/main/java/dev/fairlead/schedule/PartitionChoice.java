package dev.fairlead.schedule;

import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.policy.Route;
import dev.fairlead.select.HostSet;
import org.jspecify.annotations.Nullable;

/**
 * One of a waiting job's routes, made ready for searching.
 *
 * @param index its place in the job's routes
 * @param obstacle why it leads nowhere for as long as the nodes and reservations stay as they are
 * @param behindOthers what to say while jobs of higher priority wait for the same nodes
 * @param preferred the same on nodes with the features that the job prefers, which is only ever tried for a start now
 * @param withPools the same with the nodes that pools could add, if any suits it; the request itself has none of them
 */
record PartitionChoice(
        int index,
        Route route,
        SlotRequest request,
        @Nullable Cause obstacle,
        Cause behindOthers,
        @Nullable PartitionChoice preferred,
        @Nullable PartitionChoice withPools) {
    /** The nodes of the right kind, absent ones too. */
    HostSet allNodes() {
        return (withPools == null ? this : withPools).request.job().nodes();
    }

    /** Whether it could never run on the nodes that there are. */
    boolean needsPools() {
        return withPools != null && request.job().obstacle().isPresent();
    }

    String partition() {
        return route.partition().name();
    }
}
