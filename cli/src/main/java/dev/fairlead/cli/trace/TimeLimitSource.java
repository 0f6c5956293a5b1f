package dev.fairlead.cli.trace;

import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Where the jobs' time limits come from. Many traces have none, and backfill cannot do without. */
public enum TimeLimitSource {
    /** The trace's, or else the partition's default. */
    TRACE,
    /** Each job's own run time: perfect foresight. */
    EXACT,
    /** The next round figure above the run time, as a careful user would ask. */
    ROUNDED;

    private static final List<TimeLimit> ROUND = Arrays.stream("15m 1h 4h 12h 1d 2d 4d 7d".split(" ", -1))
            .map(TimeLimit::parse)
            .toList();
    private static final long WEEK_SECONDS = Duration.ofDays(7).toSeconds();

    Optional<TimeLimit> forJobOf(Duration runTime) {
        long seconds = Math.max(1, runTime.toSeconds());
        return switch (this) {
            case TRACE -> Optional.empty();
            case EXACT -> Optional.of(new TimeLimit(seconds));
            case ROUNDED ->
                ROUND.stream()
                        .filter(limit -> limit.seconds() >= seconds)
                        .findFirst()
                        .or(() -> Optional.of(new TimeLimit(Math.ceilDiv(seconds, WEEK_SECONDS) * WEEK_SECONDS)));
        };
    }
}
