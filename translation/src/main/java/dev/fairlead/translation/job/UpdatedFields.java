package dev.fairlead.translation.job;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobUpdates;
import dev.fairlead.array.TaskSet;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What updates have changed in a job, as {@code status.updates} stores it.
 *
 * @param tasksByFields each set of changes, with the tasks that have just those; together they are all tasks
 * @param dependencyMet null until a dependency is updated
 */
public record UpdatedFields(
        int count,
        Map<Map<JobField, String>, TaskSet> tasksByFields,
        @Nullable TaskSet dependencyMet) {
    /** Leaves out the fields that have been edited in the spec since. */
    static UpdatedFields read(JobUpdates stored, BatchJobSpec spec) {
        Map<Map<JobField, String>, TaskSet> tasksByFields = new LinkedHashMap<>();
        for (JobUpdates.Variant variant : stored.variants) {
            Map<JobField, String> fields = new EnumMap<>(JobField.class);
            variant.fields.forEach((word, value) -> {
                JobField field = JobField.named(word);
                if (field.editedIn(spec).equals(Optional.ofNullable(stored.replaced.get(word)))) {
                    fields.put(field, value);
                }
            });
            tasksByFields.merge(fields, TaskSet.parse(variant.tasks), TaskSet::plus);
        }
        return new UpdatedFields(
                stored.count, tasksByFields, stored.dependencyMet == null ? null : TaskSet.parse(stored.dependencyMet));
    }

    /** Its maps are sorted as the API server returns them, so that an unchanged status compares equal. */
    public JobUpdates toStatus(BatchJobSpec submitted) {
        JobUpdates stored = new JobUpdates();
        stored.count = count;
        stored.dependencyMet = dependencyMet == null ? null : dependencyMet.toString();
        stored.replaced = new TreeMap<>();
        stored.variants = new ArrayList<>();
        tasksByFields.forEach((fields, tasks) -> {
            JobUpdates.Variant variant = new JobUpdates.Variant();
            variant.tasks = tasks.toString();
            variant.fields = new TreeMap<>();
            fields.forEach((field, value) -> {
                variant.fields.put(field.word(), value);
                field.editedIn(submitted).ifPresent(text -> stored.replaced.put(field.word(), text));
            });
            stored.variants.add(variant);
        });
        return stored;
    }

    /** The changes that all tasks have. */
    public Map<JobField, String> common() {
        Map<JobField, String> common = new EnumMap<>(JobField.class);
        tasksByFields.keySet().stream().findFirst().ifPresent(common::putAll);
        tasksByFields.keySet().forEach(fields -> common.entrySet().retainAll(fields.entrySet()));
        return common;
    }

    /** Puts those of the fields that a status repeats into it. */
    public static void repeatIn(BatchJobStatus status, Map<JobField, String> fields) {
        status.partition = fields.getOrDefault(JobField.PARTITION, status.partition);
        status.account = fields.getOrDefault(JobField.ACCOUNT, status.account);
        status.qos = fields.getOrDefault(JobField.QOS, status.qos);
        status.timeLimit = fields.getOrDefault(JobField.TIME_LIMIT, status.timeLimit);
    }

    /** The status as it is for these tasks alone. */
    static BatchJobStatus statusOf(Map<JobField, String> fields, TaskSet tasks, BatchJobStatus whole) {
        BatchJobStatus status = whole.copy();
        repeatIn(status, fields);
        String ranges = tasks.toString();
        for (JobUpdates.Variant stored : Objects.requireNonNull(whole.updates).variants) {
            if (stored.reason != null && stored.tasks.equals(ranges)) {
                status.reason = stored.reason;
                status.message = stored.message;
                status.plannedStartTime = null;
            }
        }
        return status;
    }

    /** The job with these changes in its spec, and this status. It is for reading, and must not be stored. */
    static BatchJob applied(Map<JobField, String> fields, BatchJob job, BatchJobStatus status) {
        BatchJobSpec spec = job.getSpec().copy();
        fields.forEach((field, value) -> field.set(spec, value));
        BatchJob changed = new BatchJob();
        changed.setMetadata(job.getMetadata());
        changed.setSpec(spec);
        changed.setStatus(status);
        return changed;
    }
}
