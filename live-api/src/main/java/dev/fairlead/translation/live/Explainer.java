package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.priority.Factors;
import dev.fairlead.schedule.Reason;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.job.Job;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out why one job waits: who is ahead and why, what is in its way, and what smaller request would start now. */
final class Explainer {
    private static final int MOST_SHOWN = 5;

    private final Moment moment;
    private final Trials trials;
    private final QueueRows rows;
    private final Map<Long, BatchJob> byNumber = new HashMap<>();

    Explainer(Moment moment, Trials trials) {
        this.moment = moment;
        this.trials = trials;
        this.rows = new QueueRows(moment);
        moment.jobs().forEach(job -> Optional.ofNullable(job.getStatus().id).ifPresent(id -> byNumber.put(id, job)));
    }

    Explanation explain(JobQuery query) {
        if (query.values(JobQuery.Filter.JOB).size() != 1) {
            throw new BadQueryException("job: name one job");
        }
        JobRow row = rows.matching(query.inAnyState().with(JobQuery.Flag.DETAIL)).stream()
                .min(JobRows.mostTellingFirst())
                .orElseThrow(() ->
                        new NotFoundException("there is no job " + String.join("", query.values(JobQuery.Filter.JOB))));
        BatchJob whole = byNumber.get(row.id());
        int task = RowFields.firstTask(row);
        Job variant = whole == null ? null : moment.typed().apply(whole).variantOf(task);
        WaitingJob waiting = moment.snapshot().waiting().stream()
                .filter(each -> each.id().number() == row.id())
                .filter(each -> variant != null
                        && variant.variantTasks().contains(each.id().task().orElse(0)))
                .min(Comparator.comparing(WaitingJob::id))
                .orElse(null);
        if (whole == null
                || variant == null
                || waiting == null
                || row.state() != SlurmState.PENDING
                || !(moment.readingOf(whole, task) instanceof JobReading.Accepted read)) {
            return new Explanation(moment.now(), row, null, List.of(), 0, List.of(), List.of(), List.of());
        }
        BatchJob job = variant.resource();

        Set<String> partitions =
                read.routes().stream().map(route -> route.partition().name()).collect(toSet());
        Set<Long> rivals = moment.snapshot().waiting().stream()
                .filter(other -> other.routes().stream()
                        .anyMatch(route -> partitions.contains(route.partition().name())))
                .map(other -> other.id().number())
                .collect(toSet());
        List<Long> ahead = trials.queue(moment).stream()
                .map(decision -> decision.job().number())
                .takeWhile(number -> number != row.id())
                .filter(rivals::contains)
                .distinct()
                .toList();
        return new Explanation(
                moment.now(),
                row,
                QueueRows.points(factors(job, read)),
                moment.snapshot().fairShare().explain(read.payer().association()),
                ahead.size(),
                ahead.stream()
                        .limit(MOST_SHOWN)
                        .flatMap(number -> rival(byNumber.get(number), job, read))
                        .toList(),
                new Reason(row.reason()).equals(Reason.LICENSES) ? licenseHolders(waiting) : inTheWay(row),
                new Alternatives(job, waiting, moment, trials).find());
    }

    private Stream<Explanation.Rival> rival(@Nullable BatchJob other, BatchJob job, JobReading.Accepted read) {
        if (other == null || !(moment.reader().apply(other) instanceof JobReading.Accepted theirs)) {
            return Stream.empty();
        }
        String because = new WhyAhead(moment).sentence(theirs, factors(other, theirs), read, factors(job, read));
        return rows.rowsOf(other, false).current().stream()
                .filter(row -> row.state() == SlurmState.PENDING)
                .limit(1)
                .map(row -> new Explanation.Rival(row, because));
    }

    private List<JobRow> licenseHolders(WaitingJob job) {
        Set<String> wanted =
                job.routes().getFirst().jobWide().licenses().asMap().keySet();
        return moment.snapshot().running().stream()
                .filter(other -> wanted.stream().anyMatch(other.allocation().licenses()::has))
                .sorted(Comparator.comparing(RunningJob::id))
                .limit(MOST_SHOWN)
                .flatMap(other -> rows
                        .matching(JobQuery.ALL.with(
                                JobQuery.Filter.JOB, other.id().toString()))
                        .stream())
                .filter(other -> other.nodeList() != null)
                .toList();
    }

    private List<JobRow> inTheWay(JobRow row) {
        if (row.plannedNodes() == null) {
            return List.of();
        }
        long planned = requireNonNullElse(row.start(), Long.MAX_VALUE);
        ToLongFunction<JobRow> end = other ->
                other.start() == null || other.timeLimit() == null ? Long.MAX_VALUE : other.start() + other.timeLimit();
        return rows.matching(JobQuery.ALL.with(JobQuery.Filter.NODE, row.plannedNodes())).stream()
                .filter(other -> end.applyAsLong(other) <= planned)
                .sorted(Comparator.comparingLong(end).reversed())
                .limit(MOST_SHOWN)
                .toList();
    }

    private Factors factors(BatchJob job, JobReading.Accepted read) {
        return rows.factors(job, read, read.routes().getFirst());
    }
}
