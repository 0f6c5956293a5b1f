package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.step.PosixSignal;
import dev.fairlead.translation.Components;
import dev.fairlead.translation.job.Job;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the fields in which the rows of one job differ, and adds those that they share. */
final class RowBuilder {
    private static final Pattern CANCELLER = Pattern.compile("cancel.*#by=(\\S+).*");

    private final Job job;
    private final BatchJobSpec spec;
    private final BatchJobStatus status;
    private final TaskSet tasks;
    private final SlurmState state;

    String account = "";
    String partition = "";
    String qos = "";
    String reason = "None";
    long priority;
    Tres size = Tres.NONE;
    TimeLimit timeLimit = TimeLimit.UNLIMITED;

    @Nullable
    String nodeList;

    @Nullable
    String plannedNodes;

    @Nullable
    Long start;

    @Nullable
    Long end;

    // The rest is shown only in the detail.
    String message = "";
    int attempt;
    Tres allocated = Tres.NONE;
    List<JobDetail.Share> shares = List.of();
    boolean backfilled;

    @Nullable
    Integer exitCode;

    @Nullable
    Association association;

    RowBuilder(Job job, TaskSet tasks, SlurmState state) {
        this.job = job;
        this.spec = job.resource().getSpec();
        this.status = job.resource().getStatus();
        this.tasks = tasks;
        this.state = state;
    }

    /** Without a policy, the row has no detail. */
    JobRow build(Tres requested, @Nullable Policy policy) {
        long id = job.number().orElseThrow();
        JobArray array = job.terms().array();
        long rawId = array != null && tasks.size() == 1 ? job.taskNumbers().numberOf(firstTask()) : id;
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
                RowFields.wholeCpus(size),
                (long) size.get(Tres.MEMORY),
                size.get(Tres.GPU),
                nodeList,
                plannedNodes,
                RowFields.seconds(timeLimit),
                job.submitted().getEpochSecond(),
                start,
                end,
                policy == null ? null : detail(requested, policy.billingOf(partition)),
                spec.workload == null ? null : spec.workload.kind() + "/" + spec.workload.name());
    }

    private JobDetail detail(Tres requested, Billing billing) {
        Matcher canceller =
                CANCELLER.matcher(status.request == null || state != SlurmState.CANCELLED ? "" : status.request.value);
        int taskCount = shares.isEmpty()
                ? tasksAskedFor(requested)
                : shares.stream().mapToInt(JobDetail.Share::tasks).sum();
        return new JobDetail(
                job.originalUid(),
                attempt,
                job.tasks().outcomes().restartsOf(firstTask()),
                message,
                RowFields.epochSecond(status.eligibleTime),
                taskCount,
                billing.addedTo(requested).asMap(),
                allocated.isEmpty() ? Map.of() : billing.addedTo(allocated).asMap(),
                shares,
                backfilled,
                exitCode,
                exitCode == null
                        ? null
                        : PosixSignal.behind(exitCode).map(PosixSignal::number).orElse(null),
                canceller.matches() ? canceller.group(1) : null,
                SpecOptions.of(job, !requested.isEmpty()),
                null,
                membership());
    }

    private JobDetail.@Nullable Membership membership() {
        if (association == null) {
            return null;
        }
        boolean ofNamespace = association.member().kind() == Member.Kind.NAMESPACE;
        boolean isOwners = ofNamespace == (status.user == null);
        return isOwners && association.partition() == null
                ? null
                : new JobDetail.Membership(ofNamespace, association.partition());
    }

    private int firstTask() {
        return tasks.stream().findFirst().orElseThrow();
    }

    /** Each pod of a workload counts as one. */
    private int tasksAskedFor(Tres requested) {
        if (!spec.components.isEmpty() && !requested.isEmpty()) {
            return Components.tasks(job.resource());
        }
        return spec.workload != null
                ? spec.workload.podSets().stream().mapToInt(PodSetSpec::count).sum()
                : requireNonNullElse(
                        spec.tasks, ((int) requested.get(Tres.NODE)) * requireNonNullElse(spec.tasksPerNode, 1));
    }
}
