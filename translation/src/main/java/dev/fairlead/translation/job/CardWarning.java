package dev.fairlead.translation.job;

import dev.fairlead.api.CardAction;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * That a running attempt leaves its cards idle, or takes more than its part of one's memory.
 *
 * @param finding what was measured, as a sentence. It is short, since each task of an array may store one.
 * @param cancelTime set exactly if the action is to cancel
 */
public record CardWarning(
        EndReason reason,
        String finding,
        CardAction action,
        @Nullable Instant cancelTime) {

    /** The finding, and what follows from it. */
    public String describe() {
        return finding
                + switch (action) {
                    case REPORT -> "";
                    case PREEMPT -> " While that lasts, it is the first to be preempted for a job that waits.";
                    case CANCEL -> " If that lasts, it will be cancelled at " + cancelTime + ".";
                };
    }
}
