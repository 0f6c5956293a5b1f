package dev.fairlead.operator.lifecycle;

import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.StartWindow;
import dev.fairlead.translation.job.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of an attempt that starts later than its {@link StartWindow} expects. */
final class LateStart {
    private LateStart() {}

    /** It gives way as if it had been refused: uncharged, and without a restart. Its nodes are not at fault. */
    static Optional<EndCause> givingWay(Attempt attempt, Instant now) {
        StartWindow window = attempt.assignment().startWindow();
        if (window == null
                || attempt.tooLateAt().filter(time -> !time.isAfter(now)).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(EndCause.interruptedStart(
                "It gave way, since its pods were too slow to start for it to end by " + window.endBy()
                        + ", when a job ahead or a reservation needs its nodes.",
                null));
    }

    /** The attempt as it runs from this time, with as much of its limit as its window leaves. */
    static Attempt shortened(Attempt attempt, Instant start) {
        StartWindow window = attempt.assignment().startWindow();
        return window == null
                ? attempt
                : attempt.withTimeLimit(window.limitFrom(start, attempt.timeLimit(), attempt.timeToLeave()))
                        .withoutStartWindow();
    }

    /** The attempt as it runs from this time, with no more of its limit than fits before the job's deadline. */
    static Attempt endingBy(@Nullable Instant deadline, Attempt attempt, Instant start) {
        if (deadline == null) {
            return attempt;
        }
        long left = Math.max(1, Duration.between(start, deadline).toSeconds());
        return attempt.withTimeLimit(attempt.timeLimit().min(new TimeLimit(left)));
    }

    static String describeShortening(Attempt shortened) {
        return "Its pods were slow to start, so its time limit is now " + shortened.timeLimit() + ".";
    }
}
