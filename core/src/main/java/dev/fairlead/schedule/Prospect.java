package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.schedule.Decision.Forecast;
import org.jspecify.annotations.Nullable;

/** What a search found for a waiting job. An interface's records are public, so these keep their released names. */
sealed interface Prospect {
    /** Whether a slot was laid out on absent nodes. One that was holds room, but is never kept as it is. */
    enum NewNodes {
        NONE,
        /** It has some, but waits for something else too. */
        USED,
        /** It waits only for them to come. */
        AWAITED
    }

    /**
     * It has a slot.
     *
     * @param route its place in the job's routes
     * @param forecast null if the slot lies behind a job that has no time limit
     * @param preempts the slot is there only if running jobs are stopped
     */
    record Booked(int route, Slot slot, @Nullable Forecast forecast, boolean preempts, NewNodes newNodes)
            implements Prospect {}

    /**
     * There will be no room that it may have, however long it waits for the jobs ahead.
     *
     * @param byLimit there would be, but for a limit
     */
    record Blocked(Cause cause, boolean byLimit) implements Prospect {}
}
