package dev.fairlead.operator.mail;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobState;
import dev.fairlead.api.MailType;
import dev.fairlead.array.TaskSet;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the mails that a job's mail types call for. Each follows from the difference between two stored statuses,
 * or from a moment within a span of time, so none comes twice and nothing need be stored about them.
 */
final class JobMails {
    private static final List<Map.Entry<MailType, Integer>> PERCENTAGES = List.of(
            Map.entry(MailType.TIME_LIMIT_50, 50),
            Map.entry(MailType.TIME_LIMIT_80, 80),
            Map.entry(MailType.TIME_LIMIT_90, 90));

    /** They are no failure: FAIL alone is silent about them. */
    private static final Set<JobState> INTENDED_ENDS = Set.of(JobState.COMPLETED, JobState.CANCELLED);

    private final Job job;
    private final BatchJobStatus status;
    private final List<MailType> types;
    private final boolean isSummary;
    private final List<MailText> mails = new ArrayList<>();

    private JobMails(Job job) {
        this.job = job;
        this.status = job.resource().getStatus();
        this.types = job.resource().getSpec().mailType;
        this.isSummary = job.terms().array() != null && !types.contains(MailType.ARRAY_TASKS);
    }

    static List<MailText> between(Job before, Job after) {
        JobMails change = new JobMails(after);
        if (change.isSummary) {
            change.ofWholeArray(before);
        } else {
            change.ofEachTask(before);
        }
        if (invalidDependencyOf(before).isEmpty()) {
            invalidDependencyOf(after)
                    .ifPresent(why -> change.add(MailType.INVALID_DEPEND, null, "Invalid dependency", null, why));
        }
        return change.mails;
    }

    /** Why the dependency of the job, or that which an update gave some of its tasks, can no longer be met. */
    private static Optional<String> invalidDependencyOf(Job job) {
        return job.variants().stream()
                .filter(variant -> variant.reason().equals(Reason.DEPENDENCY_NEVER_SATISFIED))
                .map(variant -> requireNonNullElse(variant.resource().getStatus().message, ""))
                .findFirst();
    }

    /** For the parts of its time limit that it reached after one moment, up to and including another. */
    static List<MailText> ofTimeUsed(Job job, Instant from, Instant to) {
        JobMails span = new JobMails(job);
        for (Attempt attempt : job.attempts()) {
            if (attempt.state() instanceof Attempt.Running(Instant start)
                    && !attempt.timeLimit().isUnlimited()
                    && (!span.isSummary || job.tasks().all().countBelow(attempt.taskIndex()) == 0)) {
                for (Map.Entry<MailType, Integer> part : PERCENTAGES) {
                    Instant due = start.plusSeconds(attempt.timeLimit().seconds() * part.getValue() / 100);
                    if (due.isAfter(from) && !due.isAfter(to)) {
                        String headline =
                                "Reached " + part.getValue() + "% of time limit, Run time " + span(start, due);
                        span.add(part.getKey(), TaskSet.of(attempt.taskIndex()), headline, attempt.nodeList(), "");
                    }
                }
            }
        }
        return span.mails;
    }

    private void ofWholeArray(Job before) {
        Instant start = status.startTime == null ? null : Instant.parse(status.startTime);
        if (start != null && before.resource().getStatus().startTime == null) {
            add(MailType.BEGIN, null, "Began, Queued time " + span(job.submitted(), start), status.nodeList, "");
        }
        if (job.tasks().outcomes().totalRestarts() > 0
                && before.tasks().outcomes().totalRestarts() == 0) {
            add(MailType.REQUEUE, null, "Requeued", null, "A task was requeued. No mail tells of any further ones.");
        }
        if (job.state().isFinal() && !before.state().isFinal()) {
            if (!job.tasks().outcomes().finishedAs(JobState.TIMEOUT).isEmpty()) {
                add(MailType.TIME_LIMIT, null, "Reached time limit", null, message());
            }
            String run =
                    start == null ? "" : ", Run time " + span(start, job.end().orElse(start));
            ended(null, job.state(), run, status.exitCode, null, message());
        }
    }

    private void ofEachTask(Job before) {
        TaskSet finished = job.tasks()
                .outcomes()
                .finished()
                .minus(before.tasks().outcomes().finished());
        for (Attempt attempt : job.attempts()) {
            Optional<Attempt> earlier = before.attempts().stream()
                    .filter(each -> each.number() == attempt.number())
                    .findFirst();
            Instant start = attempt.start().orElse(null);
            if (start == null || earlier.filter(each -> !each.isActive()).isPresent()) {
                continue;
            }
            TaskSet task = TaskSet.of(attempt.taskIndex());
            if (earlier.flatMap(Attempt::start).isEmpty()) {
                String headline = "Began, Queued time " + span(job.submitted(), start);
                add(MailType.BEGIN, task, headline, attempt.nodeList(), "");
            }
            if (attempt.state() instanceof Attempt.Ended ended) {
                ended(attempt, ended.ending(), ", Run time " + span(start, ended.end()));
                // One that was requeued and cancelled in one step ends as a task that waits.
                finished = ended.ending().outcome() == JobState.PENDING ? finished : finished.minus(task);
            }
        }
        // Those that ended without running share a mail, since one cancel can end 100,000 of them.
        for (JobState state : JobState.values()) {
            TaskSet some = finished.and(job.tasks().outcomes().finishedAs(state));
            if (!some.isEmpty()) {
                ended(some, state, "", null, null, job.state().isFinal() ? message() : "");
            }
        }
        TaskSet revived = before.tasks()
                .outcomes()
                .finished()
                .minus(job.tasks().outcomes().finished());
        if (!revived.isEmpty()) {
            add(MailType.REQUEUE, revived, "Requeued", null, "");
        }
    }

    private void ended(Attempt attempt, Ending ending, String run) {
        TaskSet task = TaskSet.of(attempt.taskIndex());
        if (ending.outcome() == JobState.TIMEOUT) {
            add(MailType.TIME_LIMIT, task, "Reached time limit" + run, attempt.nodeList(), ending.message());
        }
        // A script that requeues itself at its time limit keeps the outcome of its attempt, and waits again.
        if (ending.outcome() == JobState.PENDING
                || !job.tasks().outcomes().finished().contains(attempt.taskIndex())) {
            add(MailType.REQUEUE, task, "Requeued" + run, attempt.nodeList(), ending.message());
        } else {
            ended(task, ending.outcome(), run, ending.exitCode(), attempt.nodeList(), ending.message());
        }
    }

    /** A job that fails sends one mail, whether it asks for END, for FAIL or for both. */
    private void ended(
            @Nullable TaskSet tasks,
            JobState state,
            String run,
            @Nullable Integer exitCode,
            @Nullable String nodes,
            String message) {
        boolean asFailure = !INTENDED_ENDS.contains(state) && types.contains(MailType.FAIL);
        String headline = (asFailure ? "Failed" : "Ended") + run + ", " + state.name() + describeExit(state, exitCode);
        add(asFailure ? MailType.FAIL : MailType.END, tasks, headline, nodes, message);
    }

    /** A script can outlive the process that ran out of memory and exit with 0, so that end has sacct's code. */
    private static String describeExit(JobState state, @Nullable Integer exitCode) {
        if (state == JobState.OUT_OF_MEMORY) {
            return ", ExitCode 0:125";
        }
        return exitCode == null ? "" : ", ExitCode " + exitCode;
    }

    private void add(MailType type, @Nullable TaskSet tasks, String headline, @Nullable String nodes, String message) {
        if (types.contains(type)) {
            mails.add(MailText.of(job, tasks, headline, nodes, message));
        }
    }

    private String message() {
        return requireNonNullElse(status.message, "");
    }

    /** As {@code [days-]hh:mm:ss}. */
    private static String span(Instant from, Instant to) {
        Duration time = to.isAfter(from) ? Duration.between(from, to) : Duration.ZERO;
        return (time.toDays() == 0 ? "" : time.toDays() + "-")
                + String.format(
                        Locale.ROOT, "%02d:%02d:%02d", time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart());
    }
}
