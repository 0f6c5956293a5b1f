package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import java.util.List;

/** An attempt that has started, with its job. */
public record AttemptOfJob(Job job, Attempt attempt) {

    AttemptKey key() {
        return new AttemptKey(job.uid(), attempt.number());
    }

    List<String> nodes() {
        return attempt.assignment().allocation().nodeNames();
    }
}
