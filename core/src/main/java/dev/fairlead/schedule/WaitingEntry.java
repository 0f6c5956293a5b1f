package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is remembered of a waiting job from one pass to the next. */
final class WaitingEntry {
    /** What a pass has done for a job so far. */
    enum Progress {
        NO_ROOM,
        BOOKED,
        PREEMPTING,
        STARTED
    }

    final WaitingJob job;
    final List<PartitionChoice> choices;

    /** Its place in the last queue, or -1. */
    int lastPlace = -1;

    /** The version of the rules for which {@link #limited} was worked out. */
    long limitsVersion = -1;

    /** Whether any limit binds it. */
    boolean limited;

    /** Whether packing has learnt from it. */
    boolean observed;

    /** The number of the plan that was last asked about the job. To hold the plan itself would keep it long after. */
    long planNumber = -1;

    /** What that plan had, or what a pass has found since. */
    @Nullable
    Prospect found;

    /** The number of the last pass that reached it. The three fields below are of that pass. */
    long lastPass = -1;

    Progress progress = Progress.NO_ROOM;

    /** How many of its entries in the queue the pass has yet to reach. */
    int entriesLeft;

    /** The place of its decision among those of the pass; -1 while it has none. */
    int decision = -1;

    WaitingEntry(WaitingJob job, List<PartitionChoice> choices) {
        this.job = job;
        this.choices = choices;
    }

    /** Returns false if that pass has reached it before. */
    boolean enter(long pass) {
        if (lastPass == pass) {
            return false;
        }
        lastPass = pass;
        progress = Progress.NO_ROOM;
        decision = -1;
        return true;
    }

    /** The slot that it has on this route, if any, and could keep. */
    @Nullable
    Slot slotIn(PartitionChoice choice) {
        return found instanceof Prospect.Booked booked
                        && booked.route() == choice.index()
                        && booked.newNodes() == Prospect.NewNodes.NONE
                ? booked.slot()
                : null;
    }
}
