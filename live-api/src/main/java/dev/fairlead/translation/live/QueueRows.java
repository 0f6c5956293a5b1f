package dev.fairlead.translation.live;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.policy.Weights;
import dev.fairlead.priority.Factors;
import dev.fairlead.priority.Multifactor;
import dev.fairlead.request.HostList;
import dev.fairlead.schedule.AgeAccrual;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rows of all the jobs that the cluster holds, with what the scheduler makes of those that wait. */
public final class QueueRows {
    /** An array is shown with the start of the task that goes first. */
    private static final BinaryOperator<Decision.Forecast> EARLIER =
            BinaryOperator.minBy(Comparator.comparing(Decision.Forecast::start));

    private final Moment moment;
    private final Multifactor multifactor;
    private final Map<Long, Decision.Forecast> forecasts = new HashMap<>();

    /** From when each job's age counts, if limits can make that later than when it became eligible. */
    private final Map<Long, Instant> accruingSince = new HashMap<>();

    public QueueRows(Moment moment) {
        this.moment = moment;
        this.multifactor = moment.multifactor();
        boolean limitsAccrual = AgeAccrual.isLimitedBy(moment.rules().policy());
        for (WaitingJob job : moment.snapshot().waiting()) {
            if (limitsAccrual) {
                accruingSince.merge(job.id().number(), job.eligible(), BinaryOperator.minBy(Instant::compareTo));
            }
            moment.plan()
                    .forecast(job.id())
                    .ifPresent(forecast -> forecasts.merge(job.id().number(), forecast, EARLIER));
        }
    }

    /** Without a state in the query, what has ended is left out. */
    public List<JobRow> matching(JobQuery query) {
        RowFilter filter = new RowFilter(query);
        boolean anyState = !query.values(JobQuery.Filter.STATE).isEmpty();
        boolean detail = query.has(JobQuery.Flag.DETAIL)
                || !query.values(JobQuery.Filter.RESERVATION).isEmpty();
        boolean namesJobs = !query.values(JobQuery.Filter.JOB).isEmpty();
        return moment.jobs().stream()
                .filter(job -> filter.mayMatch(job) && (anyState || job.getStatus().endTime == null))
                .flatMap(job -> currentOf(rowsOf(job, detail), filter, namesJobs))
                .filter(row -> anyState || !row.state().hasEnded())
                .sorted(RowFilter.IN_ORDER)
                .toList();
    }

    /** A row has only some of its array's waiting tasks if those were named, or if updates have made them differ. */
    private Stream<JobRow> currentOf(JobRows job, RowFilter filter, boolean namesJobs) {
        Stream<JobRow> rows = filter.currentOf(job);
        return namesJobs || job.job().hasVariants() ? rows.map(this::withForecastOfItsTasks) : rows;
    }

    private JobRow withForecastOfItsTasks(JobRow row) {
        String tasks = row.tasks();
        if (tasks == null || !competes(row) || !forecasts.containsKey(row.id())) {
            return row;
        }
        return TaskSet.parse(tasks).stream()
                .mapToObj(task -> moment.plan().forecast(JobId.of(row.id(), task)))
                .flatMap(Optional::stream)
                .reduce(EARLIER)
                .map(first -> row.withPlan(first.start().getEpochSecond(), HostList.compress(first.nodes())))
                .orElseGet(() -> row.withPlan(null, null));
    }

    /** Whether it waits for nodes, and is not held. */
    private static boolean competes(JobRow row) {
        return row.state() == SlurmState.PENDING && row.nodeList() == null && row.priority() > 0;
    }

    /** The jobs that may match, with their details, but for those that had ended before the query's window. */
    public Stream<JobRows> since(JobQuery query) {
        RowFilter filter = new RowFilter(query);
        long since = Objects.requireNonNullElse(query.since(), 0L);
        return moment.jobs().stream()
                .filter(filter::mayMatch)
                .filter(job -> job.getStatus().endTime == null
                        || Instant.parse(job.getStatus().endTime).getEpochSecond() >= since)
                .map(job -> rowsOf(job, true));
    }

    public JobRows rowsOf(BatchJob job, boolean detail) {
        return new JobRows(
                moment.typed().apply(job),
                outlook(job, moment.reader()),
                detail ? moment.rules().policy() : null,
                variant -> outlook(variant.resource(), _ -> variant.readUnder(moment.rules())));
    }

    private JobRows.Outlook outlook(BatchJob job, Function<BatchJob, JobReading> reader) {
        if (job.getStatus().endTime == null && reader.apply(job) instanceof JobReading.Accepted read) {
            long priority = read.routes().stream()
                    .mapToLong(route -> factors(job, read, route).priority())
                    .max()
                    .orElseThrow();
            return new JobRows.Outlook(
                    read.routes().getFirst().least().total(),
                    priority,
                    forecasts.get(job.getStatus().id),
                    read.payer().association());
        }
        return JobRows.Outlook.of(job);
    }

    PriorityList priorities(JobQuery query) {
        RowFilter filter = new RowFilter(query);
        Set<Long> competing = moment.snapshot().waiting().stream()
                .map(job -> job.id().number())
                .collect(toSet());
        List<PriorityList.Row> rows = new ArrayList<>();
        for (BatchJob job : moment.jobs()) {
            if (filter.mayMatch(job) && competing.contains(job.getStatus().id)) {
                rowsOf(job, false).current().stream()
                        .filter(QueueRows::competes)
                        .flatMap(filter::apply)
                        .forEach(row -> addPriorities(rows, job, row));
            }
        }
        rows.sort(Comparator.comparing(PriorityList.Row::job, RowFilter.IN_ORDER));
        Weights weights = moment.rules().policy().weights();
        return new PriorityList(
                points(new Factors(
                        (double) weights.age(),
                        (double) weights.association(),
                        (double) weights.fairShare(),
                        (double) weights.jobSize(),
                        (double) weights.partition(),
                        (double) weights.qos(),
                        weights.tres(),
                        0)),
                rows);
    }

    private void addPriorities(List<PriorityList.Row> rows, BatchJob job, JobRow row) {
        if (moment.readingOf(job, RowFields.firstTask(row)) instanceof JobReading.Accepted read) {
            for (dev.fairlead.policy.Route route : read.routes()) {
                Factors factors = factors(job, read, route);
                rows.add(new PriorityList.Row(
                        row, route.partition().name(), factors.priority(), factors.nice(), points(factors)));
            }
        }
    }

    Factors factors(BatchJob job, JobReading.Accepted read, dev.fairlead.policy.Route route) {
        String eligible = job.getStatus().eligibleTime;
        Duration age = eligible == null
                ? Duration.ZERO
                : Duration.between(
                        accruingSince.getOrDefault(job.getStatus().id, Instant.parse(eligible)),
                        moment.snapshot().now());
        return multifactor.factors(read.payer(), route, read.nice(), age);
    }

    static PriorityList.Points points(Factors factors) {
        return new PriorityList.Points(
                factors.age(),
                factors.association(),
                factors.fairShare(),
                factors.jobSize(),
                factors.partition(),
                factors.qos(),
                factors.tres().asMap());
    }
}
