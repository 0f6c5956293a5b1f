package dev.fairlead.schedule;

import dev.fairlead.backfill.Seconds;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that holds resources, from the decision to start it until its last pod has stopped. A job that was
 * requeued may be waiting, or running again, while an earlier attempt is still ending.
 *
 * @param overhead what each of its pods takes beyond the allocation
 * @param grace how long its pods may take to stop once told to
 * @param endingBy once it has been told to stop, the time by which it should be gone
 * @param starting set until its containers have started
 * @param price unset if none was fixed when it started
 * @param firstVictim it misuses what it holds, so it goes before all others, for an equal too, and with preemption off
 */
public record RunningJob(
        JobId id,
        Payer payer,
        String partition,
        Allocation allocation,
        Resources overhead,
        Instant start,
        TimeLimit timeLimit,
        Duration grace,
        @Nullable Instant endingBy,
        @Nullable StartWindow starting,
        @Nullable Price price,
        boolean firstVictim) {

    /** One that is preempted only as policy says. */
    public RunningJob(
            JobId id,
            Payer payer,
            String partition,
            Allocation allocation,
            Resources overhead,
            Instant start,
            TimeLimit timeLimit,
            Duration grace,
            @Nullable Instant endingBy,
            @Nullable StartWindow starting,
            @Nullable Price price) {
        this(id, payer, partition, allocation, overhead, start, timeLimit, grace, endingBy, starting, price, false);
    }

    /** Its own price; or, if it has none, what it would pay if it started under this policy. */
    public Price priceUnder(Policy policy) {
        return price != null
                ? price
                : Price.of(policy, payer, partition, allocation.footprint().total());
    }

    /** One whose containers have started. */
    public RunningJob(
            JobId id,
            Payer payer,
            String partition,
            Allocation allocation,
            Resources overhead,
            Instant start,
            TimeLimit timeLimit,
            Duration grace,
            @Nullable Instant endingBy) {
        this(id, payer, partition, allocation, overhead, start, timeLimit, grace, endingBy, null, null);
    }

    /** The second by which it should be gone, if it starts when it is expected to. */
    long due() {
        return due(Long.MIN_VALUE);
    }

    /** The same as seen at this time. Its end moves with the clock while its start is late, up to the end of its window. */
    long due(long now) {
        if (endingBy != null) {
            return endingBy.getEpochSecond();
        }
        long booked = Seconds.booked(timeLimit, grace.toSeconds());
        if (starting == null) {
            return start.getEpochSecond() + booked;
        }
        long end = Math.max(now, starting.expected().getEpochSecond()) + booked;
        Instant endBy = starting.endBy();
        return endBy == null ? end : Math.min(end, endBy.getEpochSecond());
    }

    public RunningJob endingBy(Instant time) {
        return new RunningJob(
                id,
                payer,
                partition,
                allocation,
                overhead,
                start,
                timeLimit,
                grace,
                time,
                starting,
                price,
                firstVictim);
    }

    /** This job while its containers have yet to start; without a window, once they have. */
    public RunningJob starting(@Nullable StartWindow window) {
        return new RunningJob(
                id,
                payer,
                partition,
                allocation,
                overhead,
                start,
                timeLimit,
                grace,
                endingBy,
                window,
                price,
                firstVictim);
    }

    public RunningJob priced(@Nullable Price fixed) {
        return new RunningJob(
                id,
                payer,
                partition,
                allocation,
                overhead,
                start,
                timeLimit,
                grace,
                endingBy,
                starting,
                fixed,
                firstVictim);
    }

    public RunningJob withFirstVictim(boolean first) {
        return new RunningJob(
                id, payer, partition, allocation, overhead, start, timeLimit, grace, endingBy, starting, price, first);
    }
}
