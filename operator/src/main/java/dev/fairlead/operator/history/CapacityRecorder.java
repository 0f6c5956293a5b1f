package dev.fairlead.operator.history;

import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.live.Capacity;
import java.time.Duration;
import java.time.Instant;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Looks at the nodes each minute, and tells the archive when they have changed. */
public final class CapacityRecorder {
    private static final Logger LOG = Logger.getLogger(CapacityRecorder.class);
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final Archive archive;
    private Instant looked = Instant.EPOCH;
    private @Nullable Capacity stored;

    public CapacityRecorder(Archive archive) {
        this.archive = archive;
    }

    /** The thread that stores jobs calls this. */
    public void record(Snapshot snapshot, Instant now) {
        if (now.isBefore(looked.plus(INTERVAL))) {
            return;
        }
        looked = now;
        Capacity present = Capacity.of(snapshot);
        try {
            if (!present.equals(stored)) {
                archive.storeCapacity(now, present);
                stored = present;
            }
        } catch (ArchiveException failure) {
            // The recorder of jobs warns of a database that is down.
            LOG.debugf("The nodes' capacity will be stored later: %s", failure.getMessage());
        }
    }
}
