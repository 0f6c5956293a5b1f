package dev.fairlead.translation.job;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Refuses an update that leads to a job which sbatch would refuse. Each refusal is an IllegalArgumentException.
 *
 * @param trial what would become of these tasks of a job, were they submitted now
 */
public record UpdateChecks(Rulebook rules, BiFunction<BatchJob, TaskSet, Trial> trial) {
    /** Whether a job of this kind has the fields at all. */
    static void requireApplicable(Job job, UpdateRequest request) {
        BatchJobSpec spec = job.resource().getSpec();
        if (job.terms().array() == null && request.tasks() != null) {
            throw new IllegalArgumentException("it names tasks, and the job is not an array");
        }
        for (JobField field : request.fields().keySet()) {
            String objection = switch (field.scope()) {
                case RESOURCES ->
                    spec.workload != null
                            ? "comes from the pods of " + spec.workload.kind() + " " + spec.workload.name()
                            : spec.components.isEmpty() ? null : "cannot change in a heterogeneous job";
                case SCRIPT -> job.isScript() ? null : "can change only in a job with a script";
                case WHOLE_JOB ->
                    request.tasks() != null
                            ? "belongs to the whole array; name no tasks"
                            : field == JobField.ARRAY_THROTTLE && job.terms().array() == null
                                    ? "is for arrays, and the job is none"
                                    : null;
                case ANY_TASK, WAITING -> null;
            };
            if (field == JobField.INPUT && Boolean.TRUE.equals(spec.stdin)) {
                objection = "cannot be set for a job that reads its input from srun";
            }
            if (objection != null) {
                throw new IllegalArgumentException(field.word() + " " + objection);
            }
        }
    }

    /** Returns the job with these fields, unless it contradicts itself. */
    BatchJob requireConsistent(Job variant, Map<JobField, String> fields) {
        BatchJob changed = UpdatedFields.applied(
                fields, variant.resource(), variant.resource().getStatus());
        if (JobReader.read(changed, rules) instanceof JobReading.Refused refused && refused.lasting()) {
            throw refusal(refused.sentence(), refused.reason().word());
        }
        return changed;
    }

    /**
     * For tasks that wait. An objection that they met before, too, is no fault of the update. A job that moves without
     * a time limit of its own gets that of its new partition, which is added to the fields.
     */
    void admit(Job variant, Map<JobField, String> fields, TaskSet tasks, Map<JobField, String> asked) {
        requireNoDependencyOnItself(variant, asked.getOrDefault(JobField.DEPENDENCY, ""));
        BatchJob changed = requireConsistent(variant, fields);
        Trial after = trial.apply(changed, tasks);
        if (after.refused() && !trial.apply(variant.resource(), tasks).reason().equals(after.reason())) {
            throw refusal(after.message(), after.reason());
        }
        if (asked.containsKey(JobField.PARTITION)
                && changed.getSpec().timeLimit == null
                && JobReader.read(changed, rules) instanceof JobReading.Accepted read
                && read.routes().size() == 1) {
            fields.put(JobField.TIME_LIMIT, read.timeLimit());
        }
    }

    /** Turns a total of CPUs into a minimum for each node, unless the job has that total already. */
    void spreadCpus(Job variant, Map<JobField, String> fields) {
        String cpus = fields.remove(JobField.CPUS);
        if (cpus == null) {
            return;
        }
        long wanted = Long.parseLong(cpus);
        Tres before = leastOf(variant, fields);
        if ((long) before.get(Tres.CPU) != wanted) {
            long nodes = (long) before.get(Tres.NODE);
            fields.put(JobField.MIN_CPUS, Long.toString(Math.ceilDiv(wanted, nodes)));
            long after = (long) leastOf(variant, fields).get(Tres.CPU);
            if (after != wanted) {
                throw new IllegalArgumentException("its nodes and tasks would take " + after + " CPUs, and not "
                        + wanted + "; change their number, or the CPUs of a task, too");
            }
        }
    }

    private Tres leastOf(Job variant, Map<JobField, String> fields) {
        return switch (JobReader.read(requireConsistent(variant, fields), rules)) {
            case JobReading.Accepted read -> read.routes().getFirst().least().total();
            case JobReading.Refused refused ->
                throw refusal(refused.sentence(), refused.reason().word());
        };
    }

    private static void requireNoDependencyOnItself(Job job, String dependency) {
        Set<String> own =
                new HashSet<>(List.of(job.name(), Long.toString(job.number().orElse(0))));
        if (Dependency.parse(dependency).terms().stream()
                .anyMatch(term -> term.task().isEmpty() && own.contains(term.job()))) {
            throw new IllegalArgumentException("a job cannot depend on itself");
        }
    }

    private static IllegalArgumentException refusal(String sentence, String reason) {
        return new IllegalArgumentException(sentence.replaceFirst("\\.$", "") + " (" + reason + ")");
    }
}
