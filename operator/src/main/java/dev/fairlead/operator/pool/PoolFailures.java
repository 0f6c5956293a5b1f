package dev.fairlead.operator.pool;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.NodeProfileStatus;
import dev.fairlead.cluster.NodePool;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** How often in a row a pool's nodes did not come, and the back-off after the last time. */
record PoolFailures(long count, NodePool.@Nullable Backoff last) {
    static final PoolFailures NONE = new PoolFailures(0, null);

    private static final int MOST_DOUBLINGS = 5;

    /** Those in the profile's status. An edit of the profile may have mended the cause, and so ends them. */
    static PoolFailures storedIn(NodeProfile profile) {
        if (!(profile.getStatus() instanceof NodeProfileStatus status)) {
            return NONE;
        }
        NodeProfileStatus.Pool pool = status.pool;
        if (pool == null
                || pool.retryTime() == null
                || pool.lastFailure() == null
                || !Long.valueOf(status.observedGeneration)
                        .equals(profile.getMetadata().getGeneration())) {
            return NONE;
        }
        try {
            return new PoolFailures(
                    pool.failures(), new NodePool.Backoff(Instant.parse(pool.retryTime()), pool.lastFailure()));
        } catch (DateTimeParseException _) {
            return NONE;
        }
    }

    PoolFailures plus(String cause, Duration firstBackoff, Instant now) {
        Duration pause = firstBackoff.multipliedBy(1L << Math.clamp(count, 0, MOST_DOUBLINGS));
        return new PoolFailures(
                count + 1, new NodePool.Backoff(now.plus(pause).truncatedTo(ChronoUnit.SECONDS), cause));
    }

    NodePool.@Nullable Backoff backoffAt(Instant now) {
        return last != null && last.until().isAfter(now) ? last : null;
    }

    NodeProfileStatus.Pool status(int nodes, int coming) {
        return last == null
                ? new NodeProfileStatus.Pool(nodes, coming, count, null, null)
                : new NodeProfileStatus.Pool(
                        nodes, coming, count, last.cause(), last.until().toString());
    }
}
