package dev.fairlead.schedule;

import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotFinder;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.select.Compactness;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells the jobs that wait only for nodes close together what that costs them. */
final class CompactnessCost {
    /** Its figures change often, and each change is a write, so only so many jobs get the sentence in one pass. */
    private static final int MOST_TOLD = 32;

    /** @param wanted the job as it is waiting to be placed */
    record Alternative(PartitionChoice choice, Compactness wanted, Slot slot, boolean isRequired) {}

    private final SlotFinder finder;
    private final CompactSlotSearch compactSearch;
    private final long now;
    private int searches;

    CompactnessCost(SlotFinder finder, CompactSlotSearch compactSearch, long now) {
        this.finder = finder;
        this.compactSearch = compactSearch;
        this.now = now;
    }

    /** Where the job could start now had it asked nothing. To be asked before its own slot is booked. */
    @Nullable
    Alternative alternativeOf(WaitingJob job, PartitionChoice choice) {
        SlotRequest request = choice.request();
        if (!request.asksOfTopology() || searches == MOST_TOLD) {
            return null;
        }
        Compactness asked = request.job().compactness();
        SlotRequest compact = compactSearch.insisting(job, request);
        if (compact == null && !asked.binds()) {
            return null;
        }
        SlotRequest anywhere = request.as(asked.waived(), Seconds.NEVER);
        if (!finder.mightFitNow(anywhere)) {
            return null;
        }
        searches++;
        Slot slot = finder.now(anywhere, null);
        if (slot == null) {
            return null;
        }
        boolean isRequired = compact == null || finder.now(request, null) == null;
        return new Alternative(
                choice, compact == null || isRequired ? asked : compact.job().compactness(), slot, isRequired);
    }

    /**
     * In place of a cause that speaks of busy nodes or of jobs ahead. The time is rounded up to a minute, since a slot
     * behind an overdue job moves with the clock.
     */
    Cause explain(Cause usual, @Nullable Alternative alternative, Prospect.Booked booked) {
        if (alternative == null) {
            return usual;
        }
        long start = booked.slot().start();
        if (alternative.choice.index() != booked.route()
                || booked.newNodes() == Prospect.NewNodes.AWAITED
                || !(usual.reason().equals(Reason.RESOURCES) || usual.reason().equals(Reason.PRIORITY))
                || !Seconds.isForeseeable(start, now)) {
            return usual;
        }
        Instant minute = Instant.ofEpochSecond(Math.ceilDiv(start, 60) * 60);
        return alternative
                .wanted
                .shortfallOf(alternative.slot.claims())
                .map(shortfall -> new Cause(
                        Reason.RESOURCES,
                        "It could start now " + shortfall.spread() + ", or at " + minute + " " + shortfall.wanted()
                                + (alternative.isRequired ? ", as it requires." : ", as it prefers.")))
                .orElse(usual);
    }
}
