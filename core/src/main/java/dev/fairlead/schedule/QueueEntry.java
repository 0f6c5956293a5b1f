package dev.fairlead.schedule;

import dev.fairlead.backfill.SlotRequest;
import org.jspecify.annotations.Nullable;

/**
 * A job's place in the queue for one of its partitions. First come jobs for which others were preempted; then, as in
 * Slurm, a QOS that preempts, a reservation, the partition's tier, priority, the time of submission, and the id.
 *
 * @param request that of the choice, at hand because {@link Lookahead} reads it for every entry
 * @param preferred likewise that for the features which the job prefers, if any
 * @param rank all that comes before priority, highest first
 */
record QueueEntry(
        WaitingEntry queued,
        PartitionChoice choice,
        SlotRequest request,
        @Nullable SlotRequest preferred,
        boolean hasPreempted,
        long rank,
        long priority,
        long submitted)
        implements Comparable<QueueEntry> {

    @Override
    public int compareTo(QueueEntry other) {
        if (rank != other.rank) {
            return Long.compare(other.rank, rank);
        }
        if (priority != other.priority) {
            return Long.compare(other.priority, priority);
        }
        if (submitted != other.submitted) {
            return Long.compare(submitted, other.submitted);
        }
        int byId = queued.job.id().compareTo(other.queued.job.id());
        return byId != 0 ? byId : Integer.compare(choice.index(), other.choice.index());
    }
}
