package dev.fairlead.translation.live;

import dev.fairlead.api.JobState;
import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.job.Assignment;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The row of one attempt, which shows what it was given. */
final class AttemptRow {
    private AttemptRow() {}

    static RowBuilder of(Job job, Attempt attempt) {
        Assignment given = attempt.assignment();
        Optional<Ending> ending = attempt.ending();
        Tres held = given.allocation().footprint().total();
        SlurmState state = stateOf(attempt);
        RowBuilder row = new RowBuilder(job, TaskSet.of(attempt.taskIndex()), state);
        row.account = given.account();
        row.association = given.payer(job).association();
        row.partition = given.partition();
        row.qos = given.qos();
        row.reason = ending.map(each -> each.reason().word()).orElse(state == SlurmState.PENDING ? "Starting" : "None");
        row.message = messageOf(attempt, job.resource().getStatus().refusal);
        row.priority = given.priority();
        row.size = held;
        row.nodeList = attempt.nodeList();
        row.timeLimit = attempt.timeLimit();
        row.start = attempt.start().map(Instant::getEpochSecond).orElse(null);
        row.end = attempt.end().map(Instant::getEpochSecond).orElse(null);
        row.attempt = attempt.number();
        row.allocated = given.price() == null ? held : given.price().addedTo(held);
        row.shares = shares(given, !job.resource().getSpec().components.isEmpty());
        row.backfilled = given.backfilled();
        row.exitCode = ending.map(Ending::exitCode).orElse(null);
        return row;
    }

    static SlurmState stateOf(Attempt attempt) {
        return switch (attempt.state()) {
            case Attempt.Starting _ -> SlurmState.PENDING;
            case Attempt.Running _ -> SlurmState.RUNNING;
            case Attempt.Stopping _ -> SlurmState.COMPLETING;
            case Attempt.Ended ended when ended.ending().outcome() == JobState.PENDING -> SlurmState.REQUEUED;
            case Attempt.Ended ended ->
                SlurmState.valueOf(ended.ending().outcome().name());
        };
    }

    private static String messageOf(Attempt attempt, @Nullable LaunchRefusal refusal) {
        return attempt.state() instanceof Attempt.Starting && refusal != null
                ? refusal.appendedTo("Its pods are starting.")
                : attempt.ending().map(Ending::message).orElseGet(attempt::describeWarnings);
    }

    private static List<JobDetail.Share> shares(Assignment given, boolean heterogeneous) {
        return Grants.byNode(Grants.of(given.allocation())).stream()
                .map(node -> new JobDetail.Share(
                        node.name,
                        node.tasks,
                        node.cpus,
                        node.memoryMiB,
                        Grants.cards(node),
                        heterogeneous ? node.podSet : null))
                .toList();
    }
}
