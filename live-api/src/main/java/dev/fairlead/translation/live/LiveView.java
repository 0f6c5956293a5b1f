package dev.fairlead.translation.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PersonRow;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.translation.Moments;
import dev.fairlead.translation.StrictJson;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the routes of the live API that need no history. Any thread may call it. */
public final class LiveView {
    private final Trials trials = new Trials();
    private final Function<BatchJobSpec, List<String>> warnings;

    public LiveView() {
        this(_ -> List.of());
    }

    /** The function returns a sentence for each option of a job that this cluster would accept but not honour. */
    public LiveView(Function<BatchJobSpec, List<String>> warnings) {
        this.warnings = warnings;
    }

    /**
     * The answer for a path with its query.
     *
     * @throws BadQueryException for a bad query
     * @throws NotFoundException if there is no such route or job
     */
    public Object answer(String path, String query, Moment moment) {
        return switch (path) {
            case LiveApi.JOBS ->
                new JobList(moment.now(), new QueueRows(moment).matching(jobQuery(query, moment)), List.of());
            case LiveApi.CLUSTER -> ClusterRows.of(moment.snapshot());
            case LiveApi.OCCUPANCY -> OccupancyRows.of(moment, List.of());
            case LiveApi.USAGE -> Reports.usage(jobQuery(query, moment), moment);
            case LiveApi.UTILIZATION -> Reports.utilization(jobQuery(query, moment), moment);
            case LiveApi.DIAGNOSTICS -> Reports.diagnostics(moment);
            case LiveApi.SHARES -> new ShareRows(moment.snapshot()).tree();
            case LiveApi.PRIORITIES -> new QueueRows(moment).priorities(jobQuery(query, moment));
            case LiveApi.WHY -> new Explainer(moment, trials).explain(jobQuery(query, moment));
            case LiveApi.TRIAL -> {
                BatchJob job = manifest(query, moment);
                yield trials.admit(job, moment)
                        .withWarnings(Stream.concat(
                                        warnings.apply(job.getSpec()).stream(),
                                        Trials.ignoredTopology(job, moment).stream())
                                .toList());
            }
            case LiveApi.FORECAST -> trials.forecast(manifest(query, moment), moment);
            case LiveApi.PERSON -> new PersonRow(moment.rules().people().shortName(parameter("user", query)));
            default -> throw new NotFoundException("there is no route " + path);
        };
    }

    /** Whether these tasks would be admitted, were they submitted now as this job. */
    public Trial tryOut(BatchJob job, TaskSet tasks, Moment moment) {
        return trials.admit(job, tasks, moment);
    }

    /** The query, in which users may go by any of their names. */
    public static JobQuery jobQuery(String text, Moment moment) {
        JobQuery query = readInput(() -> JobQuery.parse(text));
        // Job ids and host lists are read here first, since a failure among the rows is the operator's fault.
        var _ = readInput(() -> new RowFilter(query));
        return query.with(
                JobQuery.Filter.USER,
                query.values(JobQuery.Filter.USER).stream()
                        .map(moment.rules().people()::shortName)
                        .toList());
    }

    private static BatchJob manifest(String query, Moment moment) {
        String text = parameter("manifest", query);
        BatchJob job = readInput(() -> StrictJson.read(text, BatchJob.class));
        if (job == null || job.getSpec() == null) {
            throw new BadQueryException("manifest: it needs a spec");
        }
        var array = job.getSpec().array;
        if (array != null) {
            var _ = readInput(() -> JobArray.parse(String.valueOf(array.getValue())));
        }
        requireTime("spec.begin", job.getSpec().begin, moment.snapshot().now());
        requireTime("spec.deadline", job.getSpec().deadline, moment.snapshot().now());
        return job;
    }

    /** The API server checks these fields of a stored job, but it has not seen this one. */
    private static void requireTime(String field, @Nullable String text, Instant now) {
        try {
            if (text != null) {
                var _ = Moments.parse(text, now);
            }
        } catch (DateTimeException | ArithmeticException | NumberFormatException unreadable) {
            throw new BadQueryException(
                    InvalidRequestException.notA("a time", String.valueOf(text), "2030-01-01T09:00:00Z or now+1h")
                            .at(field));
        }
    }

    private static String parameter(String name, String query) {
        if (!query.startsWith(name + "=")) {
            throw new BadQueryException("the parameter " + name + " is missing");
        }
        return readInput(() -> URLDecoder.decode(query.substring(name.length() + 1), UTF_8));
    }

    /** The reader must look at nothing but what the caller sent. */
    private static <T> T readInput(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException unreadable) {
            throw new BadQueryException(unreadable);
        }
    }
}
