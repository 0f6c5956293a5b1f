package dev.fairlead.operator.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.live.JobDetail;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.measured.AttemptOfJob;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.translation.live.BadQueryException;
import dev.fairlead.translation.live.Capacity;
import dev.fairlead.translation.live.JobRows;
import dev.fairlead.translation.live.Moment;
import dev.fairlead.translation.live.QueueRows;
import dev.fairlead.translation.live.RowFilter;
import dev.fairlead.translation.live.UsageSums;
import dev.fairlead.translation.live.UtilizationSums;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Answers from the archive and the cluster's jobs together. Of a job that both know, the cluster has the last word,
 * except on attempts from before a restore, whose true ends only the archive can know. What an attempt used comes from
 * the archive once that has it, and until then from the collector.
 */
public final class HistoryQueries {
    private static final int MOST_ROWS = 50_000;
    private static final int MOST_STEPS = 200_000;

    /** The nodes are asked afresh for a query that names jobs, if those have at most so many pods between them. */
    private static final int MOST_PODS_TO_REFRESH = 32;

    private final Archive archive;
    private final HistoryRecorder recorder;
    private final UsageCollector collector;

    public HistoryQueries(Archive archive, HistoryRecorder recorder, UsageCollector collector) {
        this.archive = archive;
        this.recorder = recorder;
        this.collector = collector;
    }

    public JobList jobs(JobQuery query, Moment moment) {
        List<String> warnings = new ArrayList<>();
        Map<String, List<JobRow>> byJob = new HashMap<>();
        AtomicInteger count = new AtomicInteger();
        AtomicLong steps = new AtomicLong();
        RowFilter filter = new RowFilter(query);
        List<JobRows> inCluster = new QueueRows(moment).since(query).toList();
        // Before the archive is read, since the collector forgets an attempt once that has it.
        Map<String, MeasuredUsage> unrecorded = unrecordedUsage(inCluster, query, moment);
        visit(inCluster, query, moment, warnings, found -> {
            JobRow row = found.withMeasured(found.measured().orElse(unrecorded.get(keyOf(found))));
            boolean keepsSteps = query.has(JobQuery.Flag.STEPS)
                    && filter.apply(row).findAny().isPresent()
                    && steps.addAndGet(Archive.stepsOf(row)) <= MOST_STEPS;
            if (count.incrementAndGet() > MOST_ROWS) {
                throw new BadQueryException(
                        "more than " + MOST_ROWS + " records match; ask for a shorter time or fewer users");
            }
            byJob.computeIfAbsent(detailOf(row).uid(), _ -> new ArrayList<>())
                    .add(keepsSteps ? row : withoutSteps(row));
        });
        boolean tooManySteps = steps.get() > MOST_STEPS;
        if (tooManySteps) {
            warnings.add("more than " + MOST_STEPS + " steps match, so those of srun are left out; ask for fewer jobs");
        }
        Map<String, JobRows> byUid = new HashMap<>();
        inCluster.forEach(job -> byUid.put(job.uid(), job));
        List<JobRow> rows = byJob.entrySet().stream()
                .flatMap(each -> {
                    Stream<JobRow> all = merged(each.getValue(), query.has(JobQuery.Flag.DUPLICATES));
                    JobRows job = byUid.get(each.getKey());
                    return job == null ? all.flatMap(filter::apply) : filter.cutDown(all, job);
                })
                .map(row -> tooManySteps ? withoutSteps(row) : row)
                .sorted(RowFilter.IN_ORDER)
                .toList();
        return new JobList(moment.snapshot().now().getEpochSecond(), rows, warnings);
    }

    public UsageReport usage(JobQuery query, Moment moment) {
        UsageSums sums = new UsageSums(query, moment.snapshot().now());
        return sums.report(visitMatching(query, moment, sums::add));
    }

    public Utilization utilization(JobQuery query, Moment moment) {
        Instant now = moment.snapshot().now();
        UtilizationSums sums = new UtilizationSums(query, now);
        List<String> warnings = visitMatching(query, moment, sums::add);
        try {
            archive.capacities(query, (time, capacity) -> sums.add(time.getEpochSecond(), capacity));
        } catch (ArchiveException failure) {
            warnings.add("the record of the nodes cannot be read just now: " + failure.getMessage());
        }
        return sums.finish(now, Capacity.of(moment.snapshot()), warnings);
    }

    /** Returns the warnings. */
    private List<String> visitMatching(JobQuery query, Moment moment, Consumer<JobRow> visitor) {
        RowFilter filter = new RowFilter(query);
        List<String> warnings = new ArrayList<>();
        visit(
                new QueueRows(moment).since(query).toList(),
                query,
                moment,
                warnings,
                found -> filter.apply(found).forEach(visitor));
        return warnings;
    }

    private Map<String, MeasuredUsage> unrecordedUsage(List<JobRows> inCluster, JobQuery query, Moment moment) {
        RowFilter filter = new RowFilter(query);
        boolean named = !query.values(JobQuery.Filter.JOB).isEmpty();
        List<AttemptOfJob> attempts = inCluster.stream()
                .flatMap(rows -> rows.job().attempts().stream()
                        .filter(attempt -> !recorder.holds(rows.job().uid(), attempt))
                        .filter(attempt -> !named
                                || filter.apply(rows.of(attempt)).findAny().isPresent())
                        .map(attempt -> new AttemptOfJob(rows.job(), attempt)))
                .toList();
        if (named
                && attempts.stream().mapToInt(it -> it.attempt().nodes().size()).sum() <= MOST_PODS_TO_REFRESH) {
            collector.refresh(attempts, moment.snapshot().now());
        }
        Map<String, MeasuredUsage> byKey = new HashMap<>();
        attempts.forEach(each -> collector
                .summary(each)
                .ifPresent(measured ->
                        byKey.put(keyOf(each.job().originalUid(), each.attempt().number()), measured)));
        return byKey;
    }

    /** Shows each attempt once, and each job's unstarted tasks once. */
    private void visit(
            List<JobRows> inCluster, JobQuery query, Moment moment, List<String> warnings, Consumer<JobRow> visitor) {
        Set<String> shown = new HashSet<>();
        Map<String, JobRow> unlessArchived = new HashMap<>();
        Map<String, JobRow> lackingFigures = new HashMap<>();
        inCluster.forEach(job -> {
            Consumer<JobRow> once = row -> {
                int attempt = detailOf(row).attempt();
                if (attempt > 0 && attempt <= job.lastAttemptBeforeRestore()) {
                    unlessArchived.put(keyOf(row), row);
                } else if (attempt == 0) {
                    visitor.accept(row);
                } else if (shown.add(keyOf(row))) {
                    lackingFigures.put(keyOf(row), row);
                }
            };
            shown.add(keyOf(job.uid(), 0));
            job.current().forEach(once);
            job.startedAttempts().forEach(once);
        });
        List<JobRow> removed = recorder.ofRemovedJobs(
                moment.rules().policy(), moment.snapshot().now());
        removed.stream().filter(row -> !shown.contains(keyOf(row))).forEach(visitor);
        removed.forEach(row -> shown.add(keyOf(row)));
        try {
            archive.search(query, row -> {
                JobRow current = lackingFigures.remove(keyOf(row));
                if (current != null) {
                    visitor.accept(current.withMeasured(row.measured().orElse(null)));
                } else if (!shown.contains(keyOf(row))) {
                    unlessArchived.remove(keyOf(row));
                    visitor.accept(row);
                }
            });
        } catch (ArchiveException failure) {
            warnings.add("job history cannot be read just now, so only jobs that are still in the cluster are shown: "
                    + failure.getMessage());
        }
        lackingFigures.values().forEach(visitor);
        unlessArchived.values().forEach(visitor);
    }

    /** One job's rows, with each task once: as its latest attempt, unless it has waited or ended otherwise since. */
    private static Stream<JobRow> merged(List<JobRow> rows, boolean everyAttempt) {
        List<JobRow> attempts = rows.stream()
                .filter(row -> detailOf(row).attempt() > 0)
                .sorted(Comparator.comparingInt(row -> detailOf(row).attempt()))
                .toList();
        Map<Integer, JobRow> latest = new HashMap<>();
        attempts.forEach(row -> latest.put(Integer.parseInt(requireNonNullElse(row.tasks(), "0")), row));

        List<JobRow> unstarted = new ArrayList<>();
        for (JobRow row : rows) {
            if (detailOf(row).attempt() == 0) {
                TaskSet others = TaskSet.of(TaskSet.parse(requireNonNullElse(row.tasks(), "0")).stream()
                        .filter(task ->
                                !latest.containsKey(task) || latest.get(task).state() != row.state())
                        .toArray());
                others.stream().forEach(latest::remove);
                if (!others.isEmpty()) {
                    unstarted.add(row.tasks() == null ? row : row.withTasks(others.toString(), row.rawId()));
                }
            }
        }
        return Stream.concat((everyAttempt ? attempts : latest.values()).stream(), unstarted.stream());
    }

    private static JobRow withoutSteps(JobRow row) {
        return row.measured()
                .map(measured -> row.withMeasured(measured.withSteps(List.of())))
                .orElse(row);
    }

    private static String keyOf(JobRow row) {
        return keyOf(detailOf(row).uid(), detailOf(row).attempt());
    }

    private static String keyOf(String jobUid, int attempt) {
        return jobUid + "/" + attempt;
    }

    private static JobDetail detailOf(JobRow row) {
        return requireNonNull(row.detail());
    }
}
