package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.select.JobShape;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a slot that the job's limits allow. Only a slot tells what a job comes to: which type of card, what fraction of
 * it, how many nodes and how much time. Where that is refused and the request leaves a choice, it asks again for less.
 */
final class LimitFitter {
    /** One way of finding a slot, which keeps to the former one if that is as good. */
    interface Search {
        @Nullable
        Slot find(SlotRequest request, @Nullable Slot former);
    }

    /**
     * @param limit if there is no slot, the first limit that refused one
     * @param isFinal nothing smaller could be asked for, so more room would not help
     */
    record Fit(@Nullable Slot slot, @Nullable Cause limit, boolean isFinal) {
        private static final Fit NO_ROOM = new Fit(null, null, false);
    }

    private record Reduction(JobShape shape, TimeLimit time) {}

    private final PreparedNodes nodes;
    private final EligibilityCheck eligibility;

    LimitFitter(PreparedNodes nodes, EligibilityCheck eligibility) {
        this.nodes = nodes;
        this.eligibility = eligibility;
    }

    Fit fit(WaitingEntry queued, PartitionChoice choice, Search search) {
        WaitingJob job = queued.job;
        Slot former = queued.slotIn(choice);
        Slot slot = search.find(choice.request(), former);
        if (slot == null) {
            return Fit.NO_ROOM;
        }
        Cause limit = eligibility.objectionTo(job, choice, slot);
        if (limit == null) {
            return new Fit(slot, null, false);
        }
        Slot kept = former != null && eligibility.objectionTo(job, choice, former) == null ? former : null;
        Reduction reduction =
                new Reduction(choice.request().job(), choice.route().timeLimit());
        do {
            reduction = lesser(job, choice, reduction, slot);
            if (reduction == null) {
                return new Fit(null, limit, true);
            }
            slot = search.find(
                    nodes.request(
                            job,
                            reduction.shape(),
                            reduction.time(),
                            choice.route().minTime()),
                    kept);
        } while (slot != null && eligibility.objectionTo(job, choice, slot) != null);
        return new Fit(slot, slot == null ? limit : null, false);
    }

    /** Less time, else other types of card, else fewer nodes or less on each; null if none of these would help. */
    private @Nullable Reduction lesser(WaitingJob job, PartitionChoice choice, Reduction reduction, Slot refused) {
        JobShape shape = reduction.shape();
        Allocation allocation = choice.request().job().allocation(refused.claims());
        Footprint footprint = allocation.footprint();
        TimeLimit least = choice.route().minTime().min(refused.limit());
        if (eligibility.allows(job, choice, footprint, least)) {
            long minutes = Narrowing.largest(
                    least.seconds() / 60,
                    refused.limit().seconds() / 60,
                    tried -> eligibility.allows(job, choice, footprint, TimeLimit.ofMinutes(tried)));
            return new Reduction(shape, new TimeLimit(Math.max(least.seconds(), 60 * minutes)));
        }

        Set<String> barred = new HashSet<>(shape.largest().ask().barredTypes());
        if (barred.addAll(eligibility.typesAtFault(job, choice, allocation, least))) {
            return new Reduction(shape.barring(Set.copyOf(barred)), reduction.time());
        }

        JobShape narrower = new Narrowing(
                        nodes.fleet, allocation, tried -> eligibility.allows(job, choice, tried, least))
                .of(shape);
        return narrower == null ? null : new Reduction(narrower, reduction.time());
    }
}
