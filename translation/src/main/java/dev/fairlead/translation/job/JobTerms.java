package dev.fairlead.translation.job;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.translation.Moments;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a spec that say when and how often a job runs, as opposed to where.
 *
 * @param maxRestarts 0 under noRequeue
 * @param problem set if one of them cannot be read, which fails the job
 */
public record JobTerms(
        @Nullable JobArray array,
        @Nullable Dependency dependency,
        @Nullable Instant begin,
        @Nullable Instant deadline,
        int maxRestarts,
        @Nullable String problem) {

    private static final int DEFAULT_MAX_RESTARTS = 20;
    private static final TaskSet ONLY_TASK = TaskSet.of(0);

    static JobTerms of(BatchJobSpec spec, Instant submitted) {
        Function<String, Instant> moment = text -> Moments.parse(text, submitted);
        List<String> problems = new ArrayList<>();
        return new JobTerms(
                read("array", spec.array == null ? null : spec.array.getValue(), JobArray::parse, problems),
                read("dependency", spec.dependency, Dependency::parse, problems),
                read("begin", spec.begin, moment, problems),
                read("deadline", spec.deadline, moment, problems),
                Boolean.TRUE.equals(spec.noRequeue)
                        ? 0
                        : Objects.requireNonNullElse(spec.maxRestarts, DEFAULT_MAX_RESTARTS),
                problems.isEmpty() ? null : String.join(" ", problems));
    }

    /** With the dependency and the begin time of this spec, in which the tasks of an array can differ. */
    JobTerms withStartOf(BatchJobSpec spec, Instant submitted) {
        List<String> problems = new ArrayList<>();
        return new JobTerms(
                array,
                read("dependency", spec.dependency, Dependency::parse, problems),
                read("begin", spec.begin, text -> Moments.parse(text, submitted), problems),
                deadline,
                maxRestarts,
                problem);
    }

    /** The array's indexes. A job that is no array is treated as one with the single task 0. */
    public TaskSet tasks() {
        return array == null ? ONLY_TASK : array.tasks();
    }

    private static <T> @Nullable T read(
            String field, @Nullable Object value, Function<String, T> parser, List<String> problems) {
        try {
            return value == null ? null : parser.apply(value.toString());
        } catch (IllegalArgumentException | DateTimeException e) {
            problems.add("spec." + field + ": " + e.getMessage() + ".");
            return null;
        }
    }
}
