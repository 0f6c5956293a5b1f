package dev.fairlead.cli.queue;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Occupancy;
import dev.fairlead.api.live.Occupancy.PlannedTask;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.session.ClusterSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** What only some of squeue's options and fields need, from other routes than that of the jobs. */
final class QueueLookups {
    /** So many ids fit a URL. */
    private static final int IDS_AT_ONCE = 200;

    private final ClusterSession session;
    private final Map<Long, Integer> stepExitCodes = new HashMap<>();

    QueueLookups(ClusterSession session) {
        this.session = session;
    }

    /** A line for each partition of a job that waits, with its priority there. */
    Stream<QueueLine> byPartition(List<JobFacts> jobs, JobQuery query) {
        Map<Long, List<PriorityList.Row>> priorities =
                session.ask(query.on(LiveApi.PRIORITIES), PriorityList.class).jobs().stream()
                        .collect(groupingBy(each -> each.job().id()));
        Map<String, Integer> tiers = session.ask(LiveApi.CLUSTER, ClusterView.class).partitions().stream()
                .collect(toMap(PartitionRow::name, PartitionRow::priorityTier));
        return jobs.stream()
                .flatMap(job -> CommaList.of(job.row().partition()).stream()
                        .map(partition -> new QueueLine(
                                job,
                                partition,
                                priorityIn(partition, job.row(), priorities),
                                tiers.getOrDefault(partition, 0))));
    }

    private static long priorityIn(String partition, JobRow row, Map<Long, List<PriorityList.Row>> priorities) {
        return priorities.getOrDefault(row.id(), List.of()).stream()
                .filter(each -> each.partition().equals(partition) && shareTasks(each.job(), row))
                .mapToLong(PriorityList.Row::priority)
                .findFirst()
                .orElse(row.priority());
    }

    private static boolean shareTasks(JobRow one, JobRow other) {
        return one.tasks() == null
                || other.tasks() == null
                || !TaskSet.parse(one.tasks()).and(TaskSet.parse(other.tasks())).isEmpty();
    }

    /** A line for each task, with its own planned start and nodes. */
    List<JobFacts> unfoldedWithPlans(List<JobFacts> jobs) {
        Map<String, PlannedTask> plans = jobs.stream().anyMatch(QueueLookups::foldsPlans) ? plannedTasks() : Map.of();
        return jobs.stream()
                .flatMap(job -> foldsPlans(job) && !plans.isEmpty()
                        ? job.unfolded().map(task -> withPlan(task, plans))
                        : job.unfolded())
                .toList();
    }

    /** Whether it is several tasks, and shows the earliest of their plans. That need not be the first task's. */
    private static boolean foldsPlans(JobFacts job) {
        return job.row().plannedNodes() != null && job.row().tasks() != null && !job.isOneTask();
    }

    private static JobFacts withPlan(JobFacts task, Map<String, PlannedTask> plans) {
        PlannedTask plan = plans.get(task.row().label());
        JobRow row =
                plan == null ? task.row().withPlan(null, null) : task.row().withPlan(plan.start(), plan.nodeList());
        return new JobFacts(row, task.now(), task.spelling());
    }

    /** Empty from an older operator, which lacks the route. */
    private Map<String, PlannedTask> plannedTasks() {
        try {
            return session.ask(LiveApi.OCCUPANCY, Occupancy.class).plannedTasks().stream()
                    .collect(toMap(PlannedTask::job, task -> task));
        } catch (KubeException failure) {
            if (failure.isNotFound()) {
                return Map.of();
            }
            throw failure;
        }
    }

    /** Only history knows steps. */
    void readStepExitCodes(List<JobFacts> jobs) {
        stepExitCodes.clear();
        jobs.stream()
                .filter(JobFacts::hasStarted)
                .map(job -> Long.toString(job.row().id()))
                .distinct()
                .gather(Gatherers.windowFixed(IDS_AT_ONCE))
                .map(ids -> session.jobs(LiveApi.HISTORY, JobQuery.ALL.with(JobQuery.Filter.JOB, ids)))
                .flatMap(list -> list.jobs().stream())
                .forEach(row -> row.measured()
                        .map(MeasuredUsage::highestStepExitCode)
                        .ifPresent(code -> stepExitCodes.put(row.rawId(), code)));
    }

    int highestStepExitCode(JobRow row) {
        return row.nodeList() == null ? 0 : stepExitCodes.getOrDefault(row.rawId(), 0);
    }
}
