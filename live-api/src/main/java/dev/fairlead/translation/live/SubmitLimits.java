package dev.fairlead.translation.live;

import dev.fairlead.api.BatchJob;
import dev.fairlead.array.TaskSet;
import dev.fairlead.limit.Limiter;
import dev.fairlead.policy.Refusal;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.job.Assignment;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import dev.fairlead.usage.Usage;
import java.util.Optional;

/** The limits on how many jobs may be submitted. As in Slurm, each task counts until it ends, even if it cannot start. */
final class SubmitLimits {
    private SubmitLimits() {}

    /** The limit that these tasks would exceed. If the cluster has the tasks already, they do not count twice. */
    static Optional<Refusal> check(BatchJob job, TaskSet tasks, JobReading.Accepted read, Moment moment) {
        Limiter limiter = new Limiter(moment.rules().policy(), Usage.NONE);
        if (!limiter.limitsSubmissions(read.payer(), partitionOf(read))) {
            return Optional.empty();
        }
        for (BatchJob other : moment.jobs()) {
            if (other.getStatus().endTime == null) {
                boolean isSame = other.getMetadata().getUid() != null
                        && other.getMetadata().getUid().equals(job.getMetadata().getUid());
                count(other, isSame ? tasks : TaskSet.NONE, limiter, moment);
            }
        }
        return tasks.stream()
                .mapToObj(_ -> limiter.submit(read.payer(), partitionOf(read)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static void count(BatchJob resource, TaskSet except, Limiter limiter, Moment moment) {
        Job job = moment.typed().apply(resource);
        for (Attempt attempt : job.attempts()) {
            if (attempt.isActive()) {
                Assignment given = attempt.assignment();
                limiter.count(given.payer(job), given.partition(), Tres.NONE, attempt.timeLimit());
            }
        }
        TaskSet waiting = job.tasks().waiting().minus(except);
        for (Job variant : job.variants()) {
            int[] tasks = waiting.and(variant.variantTasks()).stream().toArray();
            if (tasks.length > 0
                    && moment.readingOf(resource, tasks[0]) instanceof JobReading.Accepted read
                    && !limiter.isFree(read.payer(), partitionOf(read))) {
                for (int _ : tasks) {
                    limiter.count(read.payer(), partitionOf(read), Tres.NONE, new TimeLimit(0));
                }
            }
        }
    }

    /** As the scheduler counts it. */
    private static String partitionOf(JobReading.Accepted read) {
        return read.routes().getFirst().partition().name();
    }
}
