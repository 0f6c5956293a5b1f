package dev.fairlead.operator.loop;

import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.translation.job.Job;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The queue of changes. Any thread adds to it, and the scheduling thread takes from it. */
public final class JobChanges implements Jobs.JobListener {
    private final ConcurrentLinkedQueue<JobChange> changes = new ConcurrentLinkedQueue<>();
    private final Wakeup scheduler;

    public JobChanges(Wakeup scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void changed(Job job, boolean removed) {
        add(removed ? new JobChange.Removed(job.uid()) : new JobChange.Stored(job));
    }

    /** The waiting pods of this stand-in have changed. */
    public void membersChanged(Job job) {
        add(new JobChange.MembersChanged(job.uid()));
    }

    void add(JobChange change) {
        changes.add(change);
        // Most reconciliations settle no start, and can wait for the next pass.
        if (!(change instanceof JobChange.Settled settled && settled.starts().isEmpty())) {
            scheduler.raise();
        }
    }

    void drainTo(Consumer<JobChange> consumer) {
        for (JobChange change = changes.poll(); change != null; change = changes.poll()) {
            consumer.accept(change);
        }
    }
}
