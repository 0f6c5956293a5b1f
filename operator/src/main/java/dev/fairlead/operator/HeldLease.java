package dev.fairlead.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A lock that knows until when no rival can have taken it. A process that wakes from a long pause hears from the
 * election only later that it has been replaced, and must not write meanwhile.
 */
final class HeldLease implements Lock {
    /** After this long without a renewal, a rival takes the lease. */
    static final Duration LIFE = Duration.ofSeconds(13);

    /** Leaves room for clocks that differ, and for a write that is on its way. */
    static final Duration SAFE = Duration.ofSeconds(10);

    /** The election has one period for all. Rivals should look often, but the holder need not write as often. */
    private static final Duration FRESH = Duration.ofSeconds(2);

    private record Renewal(LeaderElectionRecord record, long askedAt) {}

    private final Lock lock;
    private final LongSupplier nanoTime;
    private volatile @Nullable Renewal latest;
    private volatile boolean givenUp;

    HeldLease(Lock lock, LongSupplier nanoTime) {
        this.lock = lock;
        this.nanoTime = nanoTime;
    }

    /** From now on it can be released, but neither taken nor renewed. */
    void giveUp() {
        givenUp = true;
    }

    void requireHeld() {
        if (renewedWithin(SAFE).isEmpty()) {
            throw new KubernetesClientException("nothing is written, since the lease was not renewed in time");
        }
    }

    @Override
    public @Nullable LeaderElectionRecord get(KubernetesClient client) {
        Optional<Renewal> fresh = renewedWithin(FRESH);
        return fresh.isPresent() ? fresh.get().record : lock.get(client);
    }

    @Override
    public void create(KubernetesClient client, LeaderElectionRecord record) {
        renew(record, () -> lock.create(client, record));
    }

    @Override
    public void update(KubernetesClient client, LeaderElectionRecord record) {
        if (!identity().equals(record.getHolderIdentity())) {
            latest = null;
            writeIfStillOurs(client, record);
        } else if (givenUp) {
            // The election runs on while the process shuts down, and would take the vacant lease again.
            throw new KubernetesClientException("the lease has been given up");
        } else if (latest == null) {
            renew(record, () -> lock.update(client, record));
        } else if (renewedWithin(FRESH).isEmpty()) {
            renew(record, () -> writeIfStillOurs(client, record));
        }
    }

    @Override
    public String identity() {
        return lock.identity();
    }

    @Override
    public String describe() {
        return lock.describe();
    }

    /** The election may have judged by a record that was fresh before a pause. */
    private void writeIfStillOurs(KubernetesClient client, LeaderElectionRecord record) {
        LeaderElectionRecord stored = lock.get(client);
        if (stored == null || !identity().equals(stored.getHolderIdentity())) {
            throw new KubernetesClientException("the lease has passed to another");
        }
        lock.update(client, record);
    }

    private void renew(LeaderElectionRecord record, Runnable write) {
        long askedAt = nanoTime.getAsLong();
        write.run();
        latest = new Renewal(record, askedAt);
    }

    private Optional<Renewal> renewedWithin(Duration time) {
        return Optional.ofNullable(latest).filter(renewal -> nanoTime.getAsLong() - renewal.askedAt < time.toNanos());
    }
}
