package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobQuery.Filter;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.array.TaskNumbers;
import dev.fairlead.array.TaskSet;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Applies a {@link JobQuery} to rows. */
public final class RowFilter {
    public static final Comparator<JobRow> IN_ORDER = Comparator.comparingLong(JobRow::id)
            .thenComparingInt(RowFields::firstTask)
            .thenComparingInt(RowFields::attemptOrder);

    private static final Pattern JOB = Pattern.compile("(\\d{1,17})(?:_\\[?([\\d,:-]+)(?:%\\d+)?]?)?");

    private final JobQuery query;
    private final Set<Long> wholeJobs = new HashSet<>();
    private final Map<Long, TaskSet> someTasks = new HashMap<>();
    private final Set<String> nodes = new HashSet<>();

    public RowFilter(JobQuery query) {
        this.query = query;
        for (String job : query.values(Filter.JOB)) {
            Matcher form = JOB.matcher(job);
            if (!form.matches()) {
                throw InvalidRequestException.notA("a job id", job, "12, 12_3 or 12_[3-5]");
            } else if (form.group(2) == null) {
                wholeJobs.add(Long.valueOf(form.group(1)));
            } else {
                someTasks.merge(Long.valueOf(form.group(1)), TaskSet.parse(form.group(2)), TaskSet::plus);
            }
        }
        query.values(Filter.NODE).forEach(list -> nodes.addAll(HostList.expand(list)));
    }

    /** The numbers of the jobs and tasks that are named; empty if any will do. */
    public Set<Long> numbers() {
        return Stream.concat(wholeJobs.stream(), someTasks.keySet().stream()).collect(toSet());
    }

    /** A quick test that spares making the rows of most other jobs. */
    public boolean mayMatch(BatchJob job) {
        BatchJobStatus status = job.getStatus();
        Long id = status.id;
        return id != null
                && allows(
                        Filter.USER,
                        requireNonNullElse(status.user, job.getMetadata().getNamespace()))
                && (query.values(Filter.JOB).isEmpty() || wholeJobs.contains(id) || status.array != null);
    }

    /** The row, cut down to the tasks that are named; or nothing. */
    public Stream<JobRow> apply(JobRow row) {
        return apply(row, TaskSet.NONE);
    }

    /** The job's current rows. A task is found by its own number, even while it shares a row with others. */
    public Stream<JobRow> currentOf(JobRows job) {
        return cutDown(job.current().stream(), job);
    }

    /** The same for any rows of the job. */
    public Stream<JobRow> cutDown(Stream<JobRow> rows, JobRows job) {
        if (wholeJobs.isEmpty()) {
            return rows.flatMap(this::apply);
        }
        TaskNumbers numbers = job.job().taskNumbers();
        TaskSet numbered = TaskSet.of(wholeJobs.stream()
                .flatMapToInt(number -> numbers.taskOf(number).stream())
                .toArray());
        return rows.flatMap(row -> apply(row, numbered))
                .map(row -> row.tasks() != null && numbered.contains(onlyTaskOf(row.tasks()))
                        ? row.withTasks(row.tasks(), numbers.numberOf(onlyTaskOf(row.tasks())))
                        : row);
    }

    /** An index that no task has, if these are several. */
    private static int onlyTaskOf(String tasks) {
        return tasks.matches("\\d+") ? Integer.parseInt(tasks) : Integer.MAX_VALUE;
    }

    private Stream<JobRow> apply(JobRow row, TaskSet numbered) {
        if (!matches(row)) {
            return Stream.empty();
        }
        if (query.values(Filter.JOB).isEmpty() || wholeJobs.contains(row.id()) || wholeJobs.contains(row.rawId())) {
            return Stream.of(row);
        }
        TaskSet named = TaskSet.parse(requireNonNullElse(row.tasks(), ""))
                .and(someTasks.getOrDefault(row.id(), TaskSet.NONE).plus(numbered));
        return named.isEmpty() ? Stream.empty() : Stream.of(row.withTasks(named.toString(), row.rawId()));
    }

    private boolean matches(JobRow row) {
        return allows(Filter.USER, row.owner())
                && allows(Filter.NAMESPACE, row.namespace())
                && allows(Filter.ACCOUNT, row.account())
                && allows(Filter.QOS, row.qos())
                && allowsName(row.name())
                && allows(Filter.STATE, row.state().name())
                && allows(
                        Filter.RESERVATION,
                        row.detail() == null ? "" : row.detail().options().getOrDefault("reservation", ""))
                && (query.values(Filter.PARTITION).isEmpty()
                        || Stream.of(row.partition().split(",", -1)).anyMatch(query.values(Filter.PARTITION)::contains))
                && (nodes.isEmpty()
                        || HostList.expand(requireNonNullElse(row.nodeList(), "")).stream()
                                .anyMatch(nodes::contains))
                && (query.since() == null || row.end() == null || row.end() >= query.since())
                && (query.until() == null || row.submit() <= query.until());
    }

    private boolean allowsName(String name) {
        return allows(Filter.NAME, name)
                || (query.has(JobQuery.Flag.ANY_CASE)
                        && query.values(Filter.NAME).stream().anyMatch(name::equalsIgnoreCase));
    }

    private boolean allows(Filter filter, String value) {
        Set<String> values = query.values(filter);
        return values.isEmpty() || values.contains(value);
    }
}
