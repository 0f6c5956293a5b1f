package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.schedule.BootWindows.Boot;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is said of a slot with absent nodes. No sentence counts or names them, so none changes as they come. */
record PoolCauses(BootWindows boots) {
    /** For a slot that waits for nothing but its new nodes; null if all of those have come. */
    @Nullable
    Cause causeOfWait(Slot slot) {
        List<Boot> absent = boots.of(slot);
        for (Boot boot : absent) {
            NodePool.Backoff backoff = boot.pool().backoff();
            if (boot.backsOff() && backoff != null) {
                return new Cause(
                        Reason.REQ_NODE_NOT_AVAIL,
                        "It needs new nodes of pool " + boot.pool().name() + ", but " + backoff.cause()
                                + ". They will be asked for again at "
                                + backoff.until().truncatedTo(ChronoUnit.SECONDS) + ".");
            }
        }
        return absent.isEmpty() ? null : new Cause(Reason.RESOURCES, "It waits for " + newNodes(absent) + ".");
    }

    private static String newNodes(List<Boot> absent) {
        List<String> pools =
                absent.stream().map(boot -> boot.pool().name()).distinct().toList();
        return "new nodes of " + (pools.size() == 1 ? "pool " : "pools ") + String.join(" and ", pools);
    }
}
