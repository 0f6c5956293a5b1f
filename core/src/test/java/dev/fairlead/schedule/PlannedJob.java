package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.policy.Route;
import dev.fairlead.schedule.Prospect.Booked;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a fresh plan has for a waiting job, to be held against a {@link SlowPlanner}.
 *
 * @param slot null if it has none, and then so is the allocation
 */
record PlannedJob(WaitingJob job, Slot slot, Allocation allocation) {
    /** Every waiting job, in the order of the snapshot, which in a {@link TestCluster} is that of the queue. */
    static List<PlannedJob> allIn(Snapshot snapshot, Plan plan) {
        PassCache cache = new PassCache();
        PassInput input = cache.input(snapshot, plan);
        List<PlannedJob> planned = new ArrayList<>();
        for (WaitingEntry queued : cache.rankedQueue(input, Preemptors.NONE).jobs()) {
            input.plan().applyTo(queued);
            Slot slot = queued.found instanceof Booked booked ? booked.slot() : null;
            Allocation allocation = slot == null
                    ? null
                    : queued.choices.getFirst().request().job().allocation(slot.claims());
            planned.add(new PlannedJob(queued.job, slot, allocation));
        }
        return planned;
    }

    static List<PlannedJob> allIn(Snapshot snapshot) {
        return allIn(snapshot, new Scheduler().plan(snapshot, Plan.NONE, Duration.ofDays(1)));
    }

    Route route() {
        return job.routes().getFirst();
    }

    void assertStartsAt(OptionalLong earliest) {
        assertThat(slot == null ? OptionalLong.empty() : OptionalLong.of(slot.start()))
                .as("the start of job %s, %s, %s", job.id(), route().demand(), route().podSets())
                .isEqualTo(earliest);
    }

    /** Books its pods one by one, each of which must fit beside all that the slow planner has. */
    void assertFitsAndBookIn(SlowPlanner slow) {
        for (NodeShare share : allocation.nodes()) {
            Allocation pod = new Allocation(List.of(share));
            assertThat(slow.admits(pod, slot.start(), slot.end()))
                    .as("%s of %s fits", share, allocation)
                    .isTrue();
            slow.book(pod, slot.start(), slot.end());
        }
    }
}
