package dev.fairlead.schedule;

import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.policy.Route;
import org.jspecify.annotations.Nullable;

/**
 * One of a waiting job's routes, made ready for searching.
 *
 * @param index its place in the job's routes
 * @param obstacle why it leads nowhere for as long as the nodes and reservations stay as they are
 * @param behindOthers what to say while jobs of higher priority wait for the same nodes
 * @param preferred the same on nodes with the features that the job prefers, which is only ever tried for a start now
 */
record PartitionChoice(
        int index,
        Route route,
        SlotRequest request,
        @Nullable Cause obstacle,
        Cause behindOthers,
        @Nullable PartitionChoice preferred) {
    String partition() {
        return route.partition().name();
    }
}
