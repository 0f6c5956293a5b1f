package dev.fairlead.operator.server;

import java.time.Duration;
import java.time.Instant;

/** Allows so many writes at once, and then one in each interval. */
public final class TokenBucket {
    private final Duration interval;
    private final Duration burst;

    /** When the bucket was, or would have been, empty. */
    private Instant emptyAt = Instant.EPOCH;

    public TokenBucket(int atOnce, Duration interval) {
        this.interval = interval;
        this.burst = interval.multipliedBy(atOnce);
    }

    public boolean hasToken(Instant now) {
        return !emptyAt.plus(interval).isAfter(now);
    }

    public synchronized boolean tryTake(Instant now) {
        boolean allowed = hasToken(now);
        if (allowed) {
            take(now);
        }
        return allowed;
    }

    public void take(Instant now) {
        Instant full = now.minus(burst);
        emptyAt = (emptyAt.isBefore(full) ? full : emptyAt).plus(interval);
    }
}
