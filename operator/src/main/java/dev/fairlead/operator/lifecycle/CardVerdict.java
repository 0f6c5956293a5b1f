package dev.fairlead.operator.lifecycle;

import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.CardWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is to change for a running attempt, because of how it uses its cards.
 *
 * @param before the warnings that it had when it was judged. With any others, the verdict is out of date.
 * @param expired the warning whose grace has run out
 */
public record CardVerdict(
        List<CardWarning> before,
        List<CardWarning> after,
        @Nullable CardWarning expired) {

    void applyTo(StatusDraft draft, Attempt attempt) {
        if (!(attempt.state() instanceof Attempt.Running) || !attempt.warnings().equals(before)) {
            return;
        }
        if (expired != null) {
            draft.stop(
                    attempt,
                    new EndCause(
                            Event.CANCEL,
                            expired.reason(),
                            "It was cancelled after this warning: " + expired.finding()));
            return;
        }
        draft.warn(attempt, after);
        for (CardWarning warning : after) {
            String reason = warning.reason().word();
            // The tasks of an array that are warned together have one Event.
            if (!before.contains(warning)
                    && draft.events.stream().noneMatch(event -> event.reason().equals(reason))) {
                String task = attempt.task().isPresent() ? "Task " + attempt.taskIndex() + ": " : "";
                draft.events.add(new JobEvent(true, reason, task + warning.describe()));
            }
        }
    }
}
