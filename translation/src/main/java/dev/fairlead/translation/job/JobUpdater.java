package dev.fairlead.translation.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.array.TaskSet;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.slurm.Quantities;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out what an update does to a job: which tasks take it, and what is stored. */
public final class JobUpdater {
    private static final int MOST_VARIANTS = 100;

    /** Beside the largest spec and status, a Kubernetes object has room for no more text than this. */
    private static final int MOST_CHARACTERS = 65_536;

    /**
     * What is to be stored.
     *
     * @param limits the new time limits of tasks that have started
     * @param changed the unfinished tasks that took the update
     * @param tooLate the tasks that did not, since they have started
     */
    public record Result(UpdatedFields updated, Map<Integer, TimeLimit> limits, TaskSet changed, TaskSet tooLate) {}

    private final Job job;
    private final Tasks tasks;
    private final UpdateRequest request;
    private final UpdateChecks checks;
    private final Map<JobField, String> asked = new EnumMap<>(JobField.class);
    private final Map<Map<JobField, String>, TaskSet> next = new LinkedHashMap<>();
    private final Map<Integer, TimeLimit> limits = new HashMap<>();

    private JobUpdater(Job job, Tasks tasks, UpdateRequest request, UpdateChecks checks, Instant now) {
        this.job = job;
        this.tasks = tasks;
        this.request = request;
        this.checks = checks;
        request.fields().forEach((field, value) -> asked.put(field, FieldValues.checked(field, value, now)));
        request.fields().forEach((field, value) -> {
            if (!value.isEmpty()) {
                field.exclusiveWith().forEach(other -> asked.putIfAbsent(other, ""));
            }
        });
    }

    /**
     * Takes the job's tasks as they stand now.
     *
     * @throws IllegalArgumentException with a clause that says why no task takes the update
     */
    public static Result apply(UpdateRequest request, Job job, Tasks tasks, UpdateChecks checks, Instant now) {
        return new JobUpdater(job, tasks, request, checks, now).apply();
    }

    private Result apply() {
        UpdateChecks.requireApplicable(job, request);
        TaskSet named = requireNonNullElse(request.tasks(), tasks.all()).and(tasks.all());
        TaskSet unfinished = named.minus(tasks.outcomes().finished());
        if (unfinished.isEmpty()) {
            throw new IllegalArgumentException(
                    named.isEmpty() ? "the array has none of those tasks" : "the job has already finished");
        }
        Optional<JobField> needsWaiting = request.fields().keySet().stream()
                .filter(JobUpdater::needsWaiting)
                .findFirst();
        TaskSet changed = needsWaiting.isPresent() ? unfinished.and(tasks.waiting()) : unfinished;
        if (changed.isEmpty()) {
            throw new IllegalArgumentException("the job is no longer pending, and "
                    + needsWaiting.orElseThrow().word() + " can change only while it waits");
        }
        job.variants().forEach(variant -> divide(variant, changed, named));
        requireRoom(changed);
        TaskSet met = job.updated().dependencyMet();
        if (asked.containsKey(JobField.DEPENDENCY)) {
            met = job.dependencyMet().minus(changed);
        }
        return new Result(
                new UpdatedFields(job.updated().count() + 1, next, met), limits, changed, unfinished.minus(changed));
    }

    private void divide(Job variant, TaskSet changed, TaskSet named) {
        TaskSet own = variant.variantTasks();
        TaskSet waiting = own.and(changed).and(tasks.waiting());
        if (!waiting.isEmpty()) {
            Map<JobField, String> fields = merged(variant, variant.resource().getStatus().timeLimit);
            checks.spreadCpus(variant, fields);
            checks.admit(variant, fields, waiting, asked);
            next.merge(fields, waiting, TaskSet::plus);
        }
        for (Attempt attempt : tasks.attempts()) {
            if (attempt.isActive() && own.contains(attempt.taskIndex()) && changed.contains(attempt.taskIndex())) {
                updateStarted(variant, attempt);
            }
        }
        // A name is the whole job's if the whole job was named, so that singleton and mail go by it.
        keep(variant, own.minus(changed).and(named), field -> field == JobField.JOB_NAME && request.tasks() == null);
        keep(variant, own.minus(named), _ -> false);
    }

    private void updateStarted(Job variant, Attempt attempt) {
        Map<JobField, String> fields = merged(variant, attempt.timeLimit().toExactString());
        if (asked.containsKey(JobField.TIME_LIMIT)) {
            TimeLimit limit = TimeLimit.parse(requireNonNull(fields.get(JobField.TIME_LIMIT)));
            if (limit.exceeds(attempt.timeLimit()) && !request.mayExtend()) {
                throw new IllegalArgumentException(
                        "only an administrator may raise the time limit of a job that has started, which is "
                                + attempt.timeLimit());
            }
            limits.put(attempt.taskIndex(), limit);
            // A timeMin above the new limit would make the job invalid after a requeue.
            TimeLimit least = JobReader.request(variant.resource()).timeMin();
            if (least != null && least.exceeds(limit) && !asked.containsKey(JobField.TIME_MIN)) {
                fields.put(JobField.TIME_MIN, "");
            }
        }
        if (!next.containsKey(fields)) {
            checks.requireConsistent(variant, fields);
        }
        next.merge(fields, TaskSet.of(attempt.taskIndex()), TaskSet::plus);
    }

    /** These tasks take only what belongs to the whole job. */
    private void keep(Job variant, TaskSet some, Predicate<JobField> also) {
        if (!some.isEmpty()) {
            Map<JobField, String> fields = copyOf(variant);
            asked.forEach((field, value) -> {
                if (field.scope() == JobField.Scope.WHOLE_JOB || also.test(field)) {
                    fields.put(field, value);
                }
            });
            next.merge(fields, some, TaskSet::plus);
        }
    }

    private Map<JobField, String> merged(Job variant, @Nullable String currentLimit) {
        Map<JobField, String> fields = copyOf(variant);
        fields.putAll(asked);
        String change = asked.get(JobField.TIME_LIMIT);
        if (change != null && FieldValues.isRelative(change)) {
            TimeLimit current = currentLimit == null ? TimeLimit.UNLIMITED : TimeLimit.parse(currentLimit);
            if (current.isUnlimited()) {
                throw new IllegalArgumentException("the job has no time limit to add to or take from");
            }
            long span = TimeLimit.parseDuration(change.substring(1)).toSeconds();
            long seconds = current.seconds() + (change.startsWith("-") ? -span : span);
            if (seconds <= 0) {
                throw new IllegalArgumentException("that would leave nothing of the time limit, " + current);
            }
            fields.put(JobField.TIME_LIMIT, Quantities.ofTime(new TimeLimit(seconds)));
        }
        return fields;
    }

    /** If the variants would not fit in the status, finished tasks are first merged into an updated one. */
    private void requireRoom(TaskSet changed) {
        if (!hasRoom()) {
            Map<JobField, String> updated = next.entrySet().stream()
                    .filter(variant -> !variant.getValue().and(changed).isEmpty())
                    .findFirst()
                    .orElseThrow()
                    .getKey();
            TaskSet finished = tasks.outcomes().finished();
            next.replaceAll((fields, some) -> fields.equals(updated) ? some.plus(finished) : some.minus(finished));
            next.values().removeIf(TaskSet::isEmpty);
        }
        if (!hasRoom()) {
            throw new IllegalArgumentException("the tasks of an array can differ in at most " + MOST_VARIANTS
                    + " ways, which take at most " + MOST_CHARACTERS + " characters");
        }
    }

    private boolean hasRoom() {
        long characters = next.entrySet().stream()
                .mapToLong(variant -> UpdateRequest.textOf(variant.getKey()).length()
                        + variant.getValue().toString().length())
                .sum();
        return next.size() <= MOST_VARIANTS && characters <= MOST_CHARACTERS;
    }

    private static Map<JobField, String> copyOf(Job variant) {
        Map<JobField, String> fields = new EnumMap<>(JobField.class);
        fields.putAll(variant.variantFields());
        return fields;
    }

    private static boolean needsWaiting(JobField field) {
        return field.scope() != JobField.Scope.ANY_TASK && field.scope() != JobField.Scope.WHOLE_JOB;
    }
}
