package dev.fairlead.operator.loop;

import dev.fairlead.operator.loop.PendingDecisions.Proposal;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.List;

/**
 * What the scheduling thread is told about jobs. All changes pass through one queue, so it hears of a status that
 * holds a start before it hears that the start is no longer pending.
 */
sealed interface JobChange {
    record Stored(Job job) implements JobChange {}

    record Removed(String uid) implements JobChange {}

    /** The waiting pods of this stand-in have changed. */
    record MembersChanged(String uid) implements JobChange {}

    /** The job has been reconciled, and its stored status either includes these starts or rules them out. */
    record Settled(String uid, List<Proposal> starts) implements JobChange {}

    /** The job's status cannot be stored, so these starts are taken back. */
    record SetAside(String uid, List<Proposal> starts, Instant until) implements JobChange {}
}
