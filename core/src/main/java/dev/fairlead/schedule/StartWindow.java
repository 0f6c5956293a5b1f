package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.policy.Route;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How much time the containers of a job have to start. Its time limit counts from then, so a late start would push its
 * end into what is booked next. It is shortened instead, and gives way if less than its minimum time would be left.
 *
 * @param expected when the plan expects them to have started
 * @param endBy when a job ahead or a reservation needs its nodes, or its own reservation closes; null if never
 * @param minTime the least to which {@code endBy} may shorten its limit
 */
public record StartWindow(Instant expected, @Nullable Instant endBy, TimeLimit minTime) {
    /** Nothing needs the job's nodes, so it may start as late as it does. */
    static StartWindow open(Instant expected) {
        return new StartWindow(expected, null, new TimeLimit(0));
    }

    /** The calendar has only the jobs ahead yet, so those behind wait for a late start and never cut it short. */
    static StartWindow of(WaitingJob job, PartitionChoice choice, Slot slot, BookingCalendar calendar) {
        Route route = choice.route();
        long closes = choice.request().window().end();
        long licensed = calendar.licenses().nextUseFrom(choice.request().licenses(), slot.end());
        long endBy = Math.min(Math.min(closes, licensed), calendar.nextUseAfter(slot));
        boolean isCutAnyway = endBy == closes && !route.timeLimit().exceeds(route.minTime());
        Instant expected = Instant.ofEpochSecond(slot.start()).plus(job.startAllowance());
        return Seconds.isForeseeable(endBy, calendar.now())
                ? new StartWindow(
                        expected,
                        Instant.ofEpochSecond(endBy),
                        isCutAnyway ? new TimeLimit(1) : route.minTime().min(slot.limit()))
                : open(expected);
    }

    /** The last second in which it may start, given the time that it may take to stop. */
    public Optional<Instant> startBy(Duration grace) {
        return Optional.ofNullable(endBy).map(end -> end.minus(grace).minusSeconds(minTime.seconds()));
    }

    /** What is left of the limit after a start at this time. One that has started keeps its minimum time, however late. */
    public TimeLimit limitFrom(Instant start, TimeLimit limit, Duration grace) {
        if (endBy == null) {
            return limit;
        }
        long left = Duration.between(start, endBy).minus(grace).toSeconds();
        return limit.min(new TimeLimit(Math.max(left, minTime.seconds())));
    }
}
