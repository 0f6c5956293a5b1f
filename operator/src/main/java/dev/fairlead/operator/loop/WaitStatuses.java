package dev.fairlead.operator.loop;

import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.operator.lifecycle.WaitStatus.Eligibility;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.ReasonKind;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Posts why each job waits under one version of the policy. */
final class WaitStatuses {
    private final PendingDecisions pending;
    private final Rulebook rules;
    private final Set<Job> outdated;

    /** Adds to {@code outdated} the jobs whose status a post would change. */
    WaitStatuses(PendingDecisions pending, Rulebook rules, Set<Job> outdated) {
        this.outdated = outdated;
        this.pending = pending;
        this.rules = rules;
    }

    /** Tells whether there is a reason to give. A job that is new to the waiting list has none until core answers. */
    boolean post(QueuedJob job, PreEnqueue.Result result) {
        switch (result) {
            case PreEnqueue.NotWaiting _ -> pending.withdrawWaitStatus(job.job().uid());
            case PreEnqueue.KeptOut(var eligibility, var reason, var message) ->
                post(job, eligibility, reason, message, null);
            case PreEnqueue.Offered _ -> {
                if (job.candidacy.answer().isEmpty() && !job.candidacy.offered().isEmpty()) {
                    return false;
                }
                postAnswer(job);
            }
        }
        return true;
    }

    /** Posts core's latest answer. A job that core has only ever started needs a status too, for its number and defaults. */
    void postAnswer(QueuedJob job) {
        Decision.Wait wait = job.candidacy.answer().orElse(null);
        PreemptionVetoes.Veto veto = job.candidacy.veto();
        if (wait == null) {
            post(job, Eligibility.ELIGIBLE, Reason.NONE, "It is next in the queue.", null);
        } else if (veto != null && wait.reason().kind() == ReasonKind.CAPACITY) {
            String message = "Nobody is preempted for it. " + veto.cause();
            post(job, Eligibility.ELIGIBLE, EndReason.LAUNCH_FAILURE.reason(), message, null);
        } else {
            Instant start = wait.forecast() == null ? null : wait.forecast().start();
            post(job, Eligibility.ELIGIBLE, wait.reason(), wait.sentence(), start);
        }
    }

    void postDuplicate(Job job) {
        long number = job.number().orElseThrow();
        String message = "Its number, " + number + ", is another job's; delete it and apply it again.";
        post(
                job,
                new WaitStatus(
                        job.revision(),
                        number,
                        job.ownerAmong(rules.people()),
                        null,
                        Eligibility.BLOCKED,
                        Reason.BAD_CONSTRAINTS,
                        message,
                        null,
                        WaitStatus.OfTasks.NONE));
    }

    private void post(
            QueuedJob queued, Eligibility eligibility, Reason reason, String message, @Nullable Instant start) {
        Job job = queued.job();
        WaitStatus.Defaults defaults = queued.candidacy.lastReading().orElse(null) instanceof JobReading.Accepted read
                ? new WaitStatus.Defaults(
                        read.partitions(), read.payer().account(), read.payer().qos(), read.timeLimit())
                : null;
        post(
                job,
                new WaitStatus(
                        job.revision(),
                        queued.number,
                        job.ownerAmong(rules.people()),
                        defaults,
                        eligibility,
                        reason,
                        message,
                        start,
                        queued.candidacy.ofTasks));
    }

    private void post(Job job, WaitStatus status) {
        if (pending.post(job.uid(), status)) {
            outdated.add(job);
        }
    }
}
