package dev.fairlead.translation.job;

import dev.fairlead.api.AttemptPrice;
import dev.fairlead.api.AttemptWarning;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.policy.Price;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.StartWindow;
import dev.fairlead.step.Orders;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.StoredGrants;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An attempt as a status stores it, and back. */
public final class AttemptCodec {
    private AttemptCodec() {}

    public static Attempt read(JobAttempt stored) {
        var assignment = new Assignment(
                Instant.parse(stored.scheduledTime),
                stored.partition,
                stored.account,
                stored.chargedUser,
                stored.qos,
                Objects.requireNonNullElse(stored.priority, 0L),
                Boolean.TRUE.equals(stored.backfilled),
                Grants.allocation(stored),
                Grants.overhead(stored.overhead),
                readStartWindow(stored),
                stored.price == null
                        ? null
                        : new Price(stored.price.billing, stored.price.usageFactor, stored.price.qos),
                Boolean.TRUE.equals(stored.chargedByPartition));
        return new Attempt(
                stored.number,
                stored.task == null ? OptionalInt.empty() : OptionalInt.of(stored.task),
                assignment,
                stored.timeLimitSeconds == null ? TimeLimit.UNLIMITED : new TimeLimit(stored.timeLimitSeconds),
                Duration.ofSeconds(stored.graceSeconds),
                stored.signals.stream().map(Orders.Delivery::parse).toList(),
                readState(stored),
                readPrograms(stored),
                stored.warnings.stream().map(AttemptCodec::readWarning).toList());
    }

    public static JobAttempt write(Attempt attempt) {
        Assignment assignment = attempt.assignment();
        JobAttempt stored = new JobAttempt();
        stored.number = attempt.number();
        attempt.task().ifPresent(task -> stored.task = task);
        stored.scheduledTime = assignment.time().toString();
        stored.partition = assignment.partition();
        stored.account = assignment.account();
        stored.chargedUser = assignment.chargedUser();
        stored.qos = assignment.qos();
        stored.price = assignment.price() == null ? null : write(assignment.price());
        stored.priority = assignment.priority();
        stored.backfilled = flag(assignment.backfilled());
        stored.chargedByPartition = flag(assignment.chargedByPartition());
        StoredGrants.write(assignment.allocation(), stored);
        if (!assignment.allocation().licenses().isEmpty()) {
            stored.licenses = Licenses.format(assignment.allocation().licenses());
        }
        stored.exclusiveUser = flag(assignment.allocation().exclusiveUser());
        stored.overhead = Grants.of(assignment.overhead());
        if (!attempt.timeLimit().isUnlimited()) {
            stored.timeLimitSeconds = attempt.timeLimit().seconds();
        }
        stored.graceSeconds = attempt.grace().toSeconds();
        Optional.ofNullable(assignment.startWindow()).ifPresent(window -> write(window, stored));
        stored.signals = attempt.signals().stream().map(Object::toString).toList();
        write(attempt.programs(), stored);
        stored.warnings =
                attempt.warnings().stream().map(AttemptCodec::writeWarning).toList();
        attempt.start().ifPresent(start -> stored.startTime = start.toString());
        attempt.end().ifPresent(end -> stored.endTime = end.toString());
        attempt.ending().ifPresent(ending -> {
            stored.outcome = ending.outcome();
            stored.reason = ending.reason().word();
            stored.message = ending.message();
            stored.stopTime = ending.time().toString();
            stored.exitCode = ending.exitCode();
            stored.cancelled = flag(ending.cancelled());
        });
        return stored;
    }

    /** The state is not stored by name, but as which of three fields are set. */
    private static Attempt.State readState(JobAttempt stored) {
        Instant start = stored.startTime == null ? null : Instant.parse(stored.startTime);
        if (stored.outcome == null) {
            if (stored.endTime != null) {
                throw new IllegalArgumentException("attempt " + stored.number + " has an endTime but no outcome");
            }
            return start == null ? new Attempt.Starting() : new Attempt.Running(start);
        }
        var ending = new Ending(
                stored.outcome,
                stored.reason == null ? EndReason.NONE : EndReason.parse(stored.reason),
                Objects.requireNonNullElse(stored.message, ""),
                Instant.parse(Objects.requireNonNullElse(stored.stopTime, stored.scheduledTime)),
                stored.exitCode,
                Boolean.TRUE.equals(stored.cancelled));
        return stored.endTime == null
                ? new Attempt.Stopping(start, ending)
                : new Attempt.Ended(start, ending, Instant.parse(stored.endTime));
    }

    private static @Nullable StartWindow readStartWindow(JobAttempt stored) {
        return stored.expectedStartTime == null
                ? null
                : new StartWindow(
                        Instant.parse(stored.expectedStartTime),
                        stored.endBy == null ? null : Instant.parse(stored.endBy),
                        new TimeLimit(Objects.requireNonNullElse(stored.minTimeSeconds, 0L)));
    }

    private static void write(StartWindow window, JobAttempt stored) {
        stored.expectedStartTime = window.expected().toString();
        if (window.endBy() != null) {
            stored.endBy = window.endBy().toString();
            stored.minTimeSeconds = window.minTime().seconds();
        }
    }

    private static ProgramProgress readPrograms(JobAttempt stored) {
        var progress = new ProgramProgress(
                stored.prologNodes,
                stored.prologEndTime == null ? null : Instant.parse(stored.prologEndTime),
                stored.epilogNodes,
                stored.epilogStartTime == null ? null : Instant.parse(stored.epilogStartTime),
                Duration.ofSeconds(Objects.requireNonNullElse(stored.epilogSeconds, 0L)));
        return progress.equals(ProgramProgress.NONE) ? ProgramProgress.NONE : progress;
    }

    private static void write(ProgramProgress progress, JobAttempt stored) {
        stored.prologNodes = progress.prologNodes();
        stored.prologEndTime = Objects.toString(progress.prologEnd(), null);
        stored.epilogNodes = progress.epilogNodes();
        stored.epilogStartTime = Objects.toString(progress.epilogStart(), null);
        if (!progress.epilogTime().isZero()) {
            stored.epilogSeconds = progress.epilogTime().toSeconds();
        }
    }

    private static CardWarning readWarning(AttemptWarning stored) {
        return new CardWarning(
                EndReason.parse(stored.reason),
                stored.message,
                stored.action,
                stored.cancelTime == null ? null : Instant.parse(stored.cancelTime));
    }

    private static AttemptWarning writeWarning(CardWarning warning) {
        AttemptWarning stored = new AttemptWarning();
        stored.reason = warning.reason().word();
        stored.message = warning.finding();
        stored.action = warning.action();
        stored.cancelTime = Objects.toString(warning.cancelTime(), null);
        return stored;
    }

    private static AttemptPrice write(Price price) {
        AttemptPrice stored = new AttemptPrice();
        stored.billing = price.billing();
        stored.usageFactor = price.usageFactor();
        stored.qos = price.qos();
        return stored;
    }

    private static @Nullable Boolean flag(boolean set) {
        return set ? Boolean.TRUE : null;
    }
}
