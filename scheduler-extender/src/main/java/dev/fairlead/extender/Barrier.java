package dev.fairlead.extender;

import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds a gang's pods at bind until all are there at once. kube-scheduler counts a pod that is at bind as being on its
 * node, so then each has passed Kubernetes' rules beside the others. All are let through, or all are turned away.
 */
final class Barrier {
    static final Barrier OPEN = new Barrier();

    static {
        OPEN.open();
    }

    /** After this many timeouts, a barrier gives up even on a gang whose pods are still arriving. */
    private static final int MOST_TIMEOUTS = 20;

    private final CountDownLatch decided = new CountDownLatch(1);
    private final Set<Integer> ranks = new HashSet<>();
    private long firstArrival;
    private long lastArrival;
    private int pods;
    private @Nullable String refusal;

    /** False if the pods have been turned away, so that this one needs a new barrier. */
    synchronized boolean arrive(int rank, int pods) {
        this.pods = pods;
        lastArrival = System.nanoTime();
        if (ranks.isEmpty()) {
            firstArrival = lastArrival;
        }
        ranks.add(rank);
        if (ranks.size() >= pods) {
            open();
        }
        return refusal == null;
    }

    synchronized boolean isRefused() {
        return refusal != null;
    }

    void open() {
        decide(null);
    }

    void refuse(String reason) {
        decide(reason);
    }

    /** Empty if the pod may be bound, or else the reason. The timeout restarts at each arrival, for large gangs. */
    Optional<String> await(Duration timeout) throws InterruptedException {
        while (!decided.await(nanosLeft(timeout), TimeUnit.NANOSECONDS)) {
            refuseIfLate(timeout);
        }
        return refusal();
    }

    private synchronized Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    private synchronized void refuseIfLate(Duration timeout) {
        if (nanosLeft(timeout) <= 0) {
            refuse("only %d of the job's %d pods can be bound".formatted(ranks.size(), pods));
        }
    }

    private synchronized long nanosLeft(Duration timeout) {
        long now = System.nanoTime();
        return Math.min(
                timeout.toNanos() - (now - lastArrival), timeout.toNanos() * MOST_TIMEOUTS - (now - firstArrival));
    }

    private synchronized void decide(@Nullable String reason) {
        if (decided.getCount() > 0) {
            refusal = reason;
            decided.countDown();
        }
    }
}
