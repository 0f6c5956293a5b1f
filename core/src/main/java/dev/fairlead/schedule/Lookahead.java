package dev.fairlead.schedule;

import dev.fairlead.backfill.SlotFinder;
import java.util.List;

/**
 * Tells a pass when the rest of the queue can neither start nor preempt.
 *
 * <p>Until somebody is preempted, a pass only takes room away and only adds to what limits count. An entry that could
 * not act now thus cannot when its turn comes, so entries are ruled out from the back of the queue, each once.
 */
final class Lookahead {
    private final List<QueueEntry> queue;
    private final SlotFinder finder;
    private final EligibilityCheck eligibility;
    private final SlotBooker booker;
    private final boolean preemptionIsOn;

    /** The entries from here on are ruled out. */
    private int end;

    Lookahead(List<QueueEntry> queue, SlotFinder finder, EligibilityCheck eligibility, SlotBooker booker) {
        this.queue = queue;
        this.finder = finder;
        this.eligibility = eligibility;
        this.booker = booker;
        preemptionIsOn = booker.preemptionIsOn();
        end = queue.size();
    }

    boolean rulesOutAllFrom(int place) {
        while (end > place && !mightAct(queue.get(end - 1))) {
            end--;
        }
        return end <= place;
    }

    /** A job that has preempted keeps its place at the head only if each pass reports on it. */
    private boolean mightAct(QueueEntry entry) {
        if (entry.hasPreempted()) {
            return true;
        }
        return (finder.mightFitNow(entry.request())
                        || (entry.preferred() != null && finder.mightFitNow(entry.preferred()))
                        || (preemptionIsOn && booker.mightPreempt(entry.queued(), entry.choice())))
                && eligibility.objectionTo(entry.queued(), entry.choice()) == null;
    }
}
