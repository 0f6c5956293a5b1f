package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.JobHold;
import dev.fairlead.api.JobState;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.Reason;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.Grants;
import dev.fairlead.translation.PodSetReader;
import dev.fairlead.translation.job.Assignment;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.AttemptCodec;
import dev.fairlead.translation.job.Ending;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.TaskOutcomes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One BatchJob, which has a number, as rows of squeue and sacct. */
public final class JobRows {
    private static final Pattern CANCELLER = Pattern.compile("cancel.*#by=(\\S+).*");

    /** What the scheduler makes of the job's waiting tasks. */
    public record Outlook(Tres requested, long priority, Decision.@Nullable Forecast forecast) {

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
    private final BatchJobSpec spec;
    private final BatchJobStatus status;
    private final long id;
    private final @Nullable JobArray array;
    private final Outlook outlook;
    private final @Nullable Policy policy;

    /** Empty unless updates have made the tasks of an array differ. */
    private final List<JobRows> variants;

    /** With a policy, which prices them, the rows have their details. */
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
        this.spec = job.resource().getSpec();
        this.status = job.resource().getStatus();
        this.id = job.number().orElseThrow();
        this.array = job.terms().array();
        this.outlook = outlook;
        this.policy = policy;
    }

    /** Of the rows of an array, the one that speaks for it: tasks that wait, else that run, else that ended worst. */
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

    /** A row for each task that has, or ended with, an attempt in the status; and one for the others of each state. */
    public List<JobRow> current() {
        List<JobRow> rows = new ArrayList<>();
        Map<SlurmState, TaskSet> rest = new EnumMap<>(SlurmState.class);
        job.tasks().byState().forEach((state, tasks) -> rest.put(SlurmState.valueOf(state.name()), tasks));
        Map<Integer, Attempt> latest = new LinkedHashMap<>();
        job.attempts().forEach(attempt -> latest.put(attempt.taskIndex(), attempt));
        Map<SlurmState, List<Integer>> shown = new EnumMap<>(SlurmState.class);
        latest.forEach((task, attempt) -> {
            SlurmState state = stateOf(attempt);
            if (attempt.isActive()
                    || (attempt.start().isPresent()
                            && rest.getOrDefault(state, TaskSet.NONE).contains(task))) {
                rows.add(of(attempt));
                shown.computeIfAbsent(state, _ -> new ArrayList<>()).add(task);
            }
        });
        rest.forEach((state, tasks) -> {
            TaskSet others = tasks.minus(TaskSet.of(shown.getOrDefault(state, List.of()).stream()
                    .mapToInt(Integer::intValue)
                    .toArray()));
            TaskSet held = state == SlurmState.PENDING ? others.and(job.tasks().held()) : TaskSet.NONE;
            addUnstarted(rows, state, others.minus(held), null);
            addUnstarted(rows, state, held.minus(job.heldByAdministrator()), status.hold);
            addUnstarted(rows, state, held.and(job.heldByAdministrator()), administratorsHold());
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
        Assignment given = attempt.assignment();
        Optional<Ending> ending = attempt.ending();
        Tres held = given.allocation().footprint().total();
        SlurmState state = stateOf(attempt);
        List<JobDetail.Share> shares = Grants.byNode(Grants.of(given.allocation())).stream()
                .map(node -> new JobDetail.Share(
                        node.name,
                        node.tasks,
                        node.cpus,
                        node.memoryMiB,
                        Grants.cards(node),
                        spec.components.isEmpty() ? null : node.podSet))
                .toList();
        JobDetail detail = detail(
                attempt.number(),
                attempt.taskIndex(),
                messageOf(attempt),
                given.partition(),
                given.price() == null ? held : given.price().addedTo(held),
                shares,
                given.backfilled(),
                ending.map(Ending::exitCode).orElse(null),
                state);
        return row(
                TaskSet.of(attempt.taskIndex()),
                given.account(),
                given.partition(),
                given.qos(),
                state,
                ending.map(each -> each.reason().word()).orElse(state == SlurmState.PENDING ? "Starting" : "None"),
                given.priority(),
                held,
                attempt.nodeList(),
                null,
                seconds(attempt.timeLimit()),
                attempt.start().map(Instant::getEpochSecond).orElse(null),
                attempt.end().map(Instant::getEpochSecond).orElse(null),
                detail);
    }

    private String messageOf(Attempt attempt) {
        return attempt.state() instanceof Attempt.Starting && status.refusal != null
                ? status.refusal.appendedTo("Its pods are starting.")
                : attempt.ending().map(Ending::message).orElseGet(attempt::describeWarnings);
    }

    private JobHold administratorsHold() {
        JobHold hold = new JobHold();
        hold.reason = Reason.JOB_HELD_ADMIN.word();
        hold.message = requireNonNullElse(status.hold, hold).administratorsMessage();
        return hold;
    }

    private void addUnstarted(List<JobRow> rows, SlurmState state, TaskSet tasks, @Nullable JobHold hold) {
        if (tasks.isEmpty()) {
            return;
        }
        if (!variants.isEmpty()) {
            variants.forEach(variant -> variant.addUnstarted(rows, state, tasks.and(variant.job.variantTasks()), hold));
            return;
        }
        boolean speaksForIt = array == null || state == SlurmState.PENDING;
        String reason = hold != null ? hold.reason : speaksForIt ? requireNonNullElse(status.reason, "None") : "None";
        String message = hold != null ? hold.message : speaksForIt ? requireNonNullElse(status.message, "") : "";
        boolean competes = state == SlurmState.PENDING && hold == null;
        Decision.Forecast forecast = competes ? outlook.forecast : null;
        String partition = requireNonNullElse(status.partition, requireNonNullElse(spec.partition, ""));
        TimeLimit limit = status.timeLimit == null ? TimeLimit.UNLIMITED : TimeLimit.parse(status.timeLimit);
        JobDetail detail = detail(
                0,
                tasks.stream().findFirst().orElseThrow(),
                message,
                partition,
                Tres.NONE,
                List.of(),
                false,
                null,
                state);
        rows.add(row(
                tasks,
                requireNonNullElse(status.account, requireNonNullElse(spec.account, "")),
                partition,
                requireNonNullElse(status.qos, ""),
                state,
                reason,
                competes ? outlook.priority : 0,
                outlook.requested,
                null,
                forecast == null ? null : HostList.compress(forecast.nodes()),
                seconds(limit),
                forecast == null
                        ? seconds(competes ? status.plannedStartTime : null)
                        : Long.valueOf(forecast.start().getEpochSecond()),
                state.hasEnded() ? seconds(status.endTime) : null,
                detail));
    }

    private JobRow row(
            TaskSet tasks,
            String account,
            String partition,
            String qos,
            SlurmState state,
            String reason,
            long priority,
            Tres size,
            @Nullable String nodeList,
            @Nullable String plannedNodes,
            @Nullable Long timeLimit,
            @Nullable Long start,
            @Nullable Long end,
            @Nullable JobDetail detail) {

        long rawId = array != null && tasks.size() == 1
                ? job.taskNumbers().numberOf(tasks.stream().sum())
                : id;
        Integer throttle = array == null || array.throttle().isEmpty()
                ? null
                : Integer.valueOf(array.throttle().getAsInt());
        return new JobRow(
                id,
                array == null ? null : tasks.toString(),
                rawId,
                throttle,
                job.jobName(),
                job.namespace(),
                job.name(),
                status.user,
                account,
                partition,
                qos,
                state,
                reason,
                priority,
                (int) size.get(Tres.NODE),
                wholeCpus(size),
                (long) size.get(Tres.MEMORY),
                size.get(Tres.GPU),
                nodeList,
                plannedNodes,
                timeLimit,
                job.submitted().getEpochSecond(),
                start,
                end,
                detail,
                spec.workload == null ? null : spec.workload.kind() + "/" + spec.workload.name());
    }

    private @Nullable JobDetail detail(
            int attempt,
            int task,
            String message,
            String partition,
            Tres held,
            List<JobDetail.Share> shares,
            boolean backfilled,
            @Nullable Integer exitCode,
            SlurmState state) {
        if (policy == null) {
            return null;
        }
        Billing billing = policy.billingOf(partition);
        Matcher canceller =
                CANCELLER.matcher(status.request == null || state != SlurmState.CANCELLED ? "" : status.request.value);
        int taskCount = shares.isEmpty()
                ? tasksAskedFor()
                : shares.stream().mapToInt(JobDetail.Share::tasks).sum();
        return new JobDetail(
                job.originalUid(),
                attempt,
                job.tasks().outcomes().restartsOf(task),
                message,
                seconds(status.eligibleTime),
                taskCount,
                billing.addedTo(outlook.requested).asMap(),
                held.isEmpty() ? Map.of() : billing.addedTo(held).asMap(),
                shares,
                backfilled,
                exitCode,
                exitCode == null
                        ? null
                        : PosixSignal.behind(exitCode).map(PosixSignal::number).orElse(null),
                canceller.matches() ? canceller.group(1) : null,
                SpecOptions.of(job, !outlook.requested.isEmpty()));
    }

    /** Each pod of a workload counts as one. */
    private int tasksAskedFor() {
        if (!spec.components.isEmpty() && !outlook.requested.isEmpty()) {
            return Components.tasks(job.resource());
        }
        return spec.workload != null
                ? spec.workload.podSets().stream().mapToInt(PodSetSpec::count).sum()
                : requireNonNullElse(
                        spec.tasks,
                        ((int) outlook.requested.get(Tres.NODE)) * requireNonNullElse(spec.tasksPerNode, 1));
    }

    /** Rounded up. Thousandths are added as doubles, so ten tenths may come to a little more than one. */
    static int wholeCpus(Tres size) {
        return (int) Math.ceilDiv(Math.round(size.get(Tres.CPU) * 1000), 1000);
    }

    private static SlurmState stateOf(Attempt attempt) {
        return switch (attempt.state()) {
            case Attempt.Starting _ -> SlurmState.PENDING;
            case Attempt.Running _ -> SlurmState.RUNNING;
            case Attempt.Stopping _ -> SlurmState.COMPLETING;
            case Attempt.Ended ended when ended.ending().outcome() == JobState.PENDING -> SlurmState.REQUEUED;
            case Attempt.Ended ended ->
                SlurmState.valueOf(ended.ending().outcome().name());
        };
    }

    private static @Nullable Long seconds(TimeLimit limit) {
        return limit.isUnlimited() ? null : Long.valueOf(limit.seconds());
    }

    private static @Nullable Long seconds(@Nullable String time) {
        return time == null ? null : Long.valueOf(Instant.parse(time).getEpochSecond());
    }
}
