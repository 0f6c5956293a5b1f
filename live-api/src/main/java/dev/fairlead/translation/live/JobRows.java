package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.JobHold;
import dev.fairlead.api.JobState;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.PodSetReader;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.TaskOutcomes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One BatchJob, which has a number, as rows of squeue and sacct. */
public final class JobRows {
    /** What the scheduler makes of the job's waiting tasks. */
    public record Outlook(
            Tres requested,
            long priority,
            Decision.@Nullable Forecast forecast,
            @Nullable Association association) {

        public Outlook(Tres requested, long priority, Decision.@Nullable Forecast forecast) {
            this(requested, priority, forecast, null);
        }

        /** From the spec alone, without the defaults of its partition. */
        public static Outlook of(BatchJob job) {
            try {
                WorkloadSpec workload = job.getSpec().workload;
                if (workload != null) {
                    return new Outlook(PodSetReader.least(workload), 0, null);
                }
                return new Outlook(Components.least(job), 0, null);
            } catch (InvalidRequestException contradiction) {
                return new Outlook(Tres.NONE, 0, null);
            }
        }
    }

    private final Job job;
    private final Outlook outlook;
    private final @Nullable Policy policy;

    /** Empty unless updates have made the tasks of an array differ. */
    private final List<JobRows> variants;

    /** The rows have their details only if there is a policy, since those include billing. */
    public JobRows(BatchJob job, Outlook outlook, @Nullable Policy policy) {
        this(Job.of(job), outlook, policy);
    }

    /** The rows for history, which has no use for priorities and forecasts. */
    public JobRows(Job job, Policy policy) {
        this(job, Outlook.of(job.resource()), policy);
    }

    JobRows(Job job, Outlook outlook, @Nullable Policy policy) {
        this(job, outlook, policy, variant -> Outlook.of(variant.resource()));
    }

    JobRows(Job job, Outlook outlook, @Nullable Policy policy, Function<Job, Outlook> ofVariant) {
        this.variants = job.hasVariants()
                ? job.variants().stream()
                        .map(variant -> new JobRows(variant, ofVariant.apply(variant), policy))
                        .toList()
                : List.of();
        this.job = job;
        this.outlook = outlook;
        this.policy = policy;
    }

    /** Puts first the row that best sums up an array: tasks that wait, else that run, else that ended worst. */
    public static Comparator<JobRow> mostTellingFirst() {
        return Comparator.comparingInt(row -> {
            if (!row.state().hasEnded()) {
                return row.state() == SlurmState.PENDING && row.nodeList() == null ? -2 : -1;
            }
            return row.state() == SlurmState.REQUEUED
                    ? Integer.MAX_VALUE
                    : TaskOutcomes.worstFirst()
                            .indexOf(JobState.valueOf(row.state().name()));
        });
    }

    public Job job() {
        return job;
    }

    public String uid() {
        return job.originalUid();
    }

    /** See {@link Job#lastAttemptBeforeRestore}. */
    public int lastAttemptBeforeRestore() {
        return job.lastAttemptBeforeRestore();
    }

    /** A row for each attempt in the status that has started. */
    public List<JobRow> startedAttempts() {
        return job.attempts().stream()
                .filter(attempt -> attempt.start().isPresent())
                .map(this::of)
                .toList();
    }

    /** A row for each task's latest attempt in the status, and one for the other tasks of each state. */
    public List<JobRow> current() {
        List<JobRow> rows = new ArrayList<>();
        Map<SlurmState, TaskSet> rest = new EnumMap<>(SlurmState.class);
        job.tasks().byState().forEach((state, tasks) -> rest.put(SlurmState.valueOf(state.name()), tasks));
        Map<Integer, Attempt> latest = new LinkedHashMap<>();
        job.attempts().forEach(attempt -> latest.put(attempt.taskIndex(), attempt));
        Map<SlurmState, List<Integer>> shown = new EnumMap<>(SlurmState.class);
        latest.forEach((task, attempt) -> {
            SlurmState state = AttemptRow.stateOf(attempt);
            if (attempt.isActive()
                    || (attempt.start().isPresent()
                            && rest.getOrDefault(state, TaskSet.NONE).contains(task))) {
                rows.add(of(attempt));
                shown.computeIfAbsent(state, _ -> new ArrayList<>()).add(task);
            }
        });
        JobHold hold = job.resource().getStatus().hold;
        rest.forEach((state, tasks) -> {
            TaskSet others = tasks.minus(TaskSet.of(shown.getOrDefault(state, List.of()).stream()
                    .mapToInt(Integer::intValue)
                    .toArray()));
            TaskSet held = state == SlurmState.PENDING ? others.and(job.tasks().held()) : TaskSet.NONE;
            addTaskSet(rows, state, others.minus(held), null);
            addTaskSet(rows, state, held.minus(job.heldByAdministrator()), hold);
            addTaskSet(rows, state, held.and(job.heldByAdministrator()), administratorsHold(hold));
        });
        return rows;
    }

    public JobRow of(JobAttempt attempt) {
        return of(AttemptCodec.read(attempt));
    }

    public JobRow of(Attempt attempt) {
        for (JobRows variant : variants) {
            if (variant.job.variantTasks().contains(attempt.taskIndex())) {
                return variant.of(attempt);
            }
        }
        return AttemptRow.of(job, attempt).build(outlook.requested, policy);
    }

    private static JobHold administratorsHold(@Nullable JobHold stored) {
        JobHold hold = new JobHold();
        hold.reason = Reason.JOB_HELD_ADMIN.word();
        hold.message = requireNonNullElse(stored, hold).administratorsMessage();
        return hold;
    }

    private void addTaskSet(List<JobRow> rows, SlurmState state, TaskSet tasks, @Nullable JobHold hold) {
        if (tasks.isEmpty()) {
            return;
        }
        if (!variants.isEmpty()) {
            variants.forEach(variant -> variant.addTaskSet(rows, state, tasks.and(variant.job.variantTasks()), hold));
            return;
        }
        rows.add(TaskSetRow.of(job, tasks, state, hold, outlook).build(outlook.requested, policy));
    }
}
