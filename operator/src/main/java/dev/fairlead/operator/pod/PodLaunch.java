package dev.fairlead.operator.pod;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.JobFiles;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank of an attempt that has been committed to its job's status.
 *
 * @param domains those that its node is in, coarsest first
 */
record PodLaunch(
        Job job, Attempt attempt, int rank, @Nullable Person owner, JobFiles files, List<String> domains) {
    PodLaunch(Job job, Attempt attempt, int rank, @Nullable Person owner, JobFiles files) {
        this(job, attempt, rank, owner, files, List.of());
    }

    BatchJobSpec spec() {
        return job.resource().getSpec();
    }

    BatchJobStatus status() {
        return job.resource().getStatus();
    }

    NodeShare node() {
        return attempt.nodes().get(rank);
    }

    /** That of this rank; 0 if the job is not heterogeneous. */
    int component() {
        return Components.of(node(), spec());
    }

    long jobId() {
        return job.number().orElseThrow();
    }

    /** As in Slurm, each task of an array has a number of its own, which scripts use to keep their files apart. */
    long ownId() {
        return job.taskNumbers().numberOf(attempt.taskIndex());
    }

    int restarts() {
        return job.tasks().outcomes().restartsOf(attempt.taskIndex());
    }

    Person.@Nullable Login login() {
        return owner == null ? null : owner.login();
    }
}
