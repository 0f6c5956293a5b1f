package dev.fairlead.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** When and why a job is stopped before its script ends. The first cause stands. Several threads call this. */
final class JobEnding {
    /** The operator counts the time limit from a moment before this process starts. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(3);

    /** @param cause how Slurm's last line in the output names it */
    record Stop(String cause, Instant termAt, Instant killAt) {}

    private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();
    private volatile Instant limit = Instant.MAX;

    /** Null while nothing has stopped the job. */
    @Nullable
    Stop stop() {
        return stop.get();
    }

    /** False if the job is being stopped already. */
    boolean schedule(Stop first) {
        return stop.compareAndSet(null, first);
    }

    /** For a kubelet's TERM, which does not say why. It also brings forward a stop that was scheduled. */
    void stopNow() {
        Instant now = Instant.now();
        String cause = now.plus(CLOCK_SLACK).isAfter(limit) ? " DUE TO TIME LIMIT" : "";
        stop.updateAndGet(earlier ->
                earlier == null ? new Stop(cause, now, Instant.MAX) : new Stop(earlier.cause, now, earlier.killAt));
    }

    boolean isDue() {
        Stop scheduled = stop.get();
        return scheduled != null && !Instant.now().isBefore(scheduled.termAt);
    }

    /** When the job's time limit is reached. */
    Instant limit() {
        return limit;
    }

    void setLimit(Instant reachedAt) {
        limit = reachedAt;
    }
}
