package dev.fairlead.translation.job;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.JobState;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.array.TaskNumbers;
import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.dependency.Predecessor;
import dev.fairlead.policy.Member;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.People;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.Rulebook;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One version of a BatchJob, read once. Code that schedules, charges or stores knows a job in this form alone. */
public final class Job {
    private final BatchJob resource;
    private final BatchJobStatus status;
    private final Instant submitted;
    private final JobTerms terms;
    private final Tasks tasks;
    private final TaskSet heldByAdministrator;
    private final @Nullable Instant eligible;
    private final @Nullable Instant start;
    private final @Nullable Instant end;
    private final @Nullable Backoff backoff;

    private final BatchJobSpec submittedSpec;
    private final @Nullable UpdatedFields updated;
    private final Map<JobField, String> variantFields;
    private final TaskSet variantTasks;

    /** Empty unless its tasks differ. */
    private final List<Job> variants;

    private Job(BatchJob stored) {
        this.status = Objects.requireNonNullElseGet(stored.getStatus(), BatchJobStatus::new);
        this.submittedSpec = stored.getSpec();
        this.updated = status.updates == null ? null : UpdatedFields.read(status.updates, submittedSpec);
        this.variantFields = updated == null ? Map.of() : updated.common();
        this.resource = updated == null ? stored : UpdatedFields.applied(variantFields, stored, status);
        this.submitted = Instant.parse(
                status.origin == null ? resource.getMetadata().getCreationTimestamp() : status.origin.submitTime);
        this.terms = JobTerms.of(resource.getSpec(), submitted);
        this.tasks = new Tasks(
                terms.tasks(),
                held(),
                TaskOutcomes.of(status, terms.tasks()),
                List.copyOf(status.attempts.stream().map(AttemptCodec::read).toList()));
        this.heldByAdministrator = status.hold == null || status.hold.adminTasks == null
                ? TaskSet.NONE
                : TaskSet.parse(status.hold.adminTasks);
        this.eligible = instant(status.eligibleTime);
        this.start = instant(status.startTime);
        this.end = instant(status.endTime);
        this.backoff = status.refusal == null ? null : Backoff.of(status.refusal);
        this.variantTasks = tasks.all();
        this.variants = updated == null || updated.tasksByFields().size() == 1
                ? List.of()
                : updated.tasksByFields().entrySet().stream()
                        .map(variant -> new Job(this, variant.getKey(), variant.getValue()))
                        .toList();
    }

    private Job(Job whole, Map<JobField, String> fields, TaskSet some) {
        this.status = UpdatedFields.statusOf(fields, some, whole.status);
        this.resource = UpdatedFields.applied(fields, whole.resource, status);
        this.submitted = whole.submitted;
        this.terms = whole.terms.withStartOf(resource.getSpec(), submitted);
        this.tasks = whole.tasks;
        this.heldByAdministrator = whole.heldByAdministrator;
        this.eligible = whole.eligible;
        this.start = whole.start;
        this.end = whole.end;
        this.backoff = whole.backoff;
        this.submittedSpec = whole.submittedSpec;
        this.updated = whole.updated;
        this.variantFields = fields;
        this.variantTasks = some;
        this.variants = List.of();
    }

    /** The resource must not change afterwards. Throws if its status is not one that the operator could have written. */
    public static Job of(BatchJob resource) {
        return new Job(resource);
    }

    /** For the code that writes to the job, makes its pods or shows its spec, which has the updates of all its tasks. */
    public BatchJob resource() {
        return resource;
    }

    /** The spec as it is stored, without updates. */
    public BatchJobSpec submittedSpec() {
        return submittedSpec;
    }

    public UpdatedFields updated() {
        return updated == null ? new UpdatedFields(0, Map.of(Map.of(), tasks.all()), null) : updated;
    }

    /** Whether updates have made some of its tasks differ from others. */
    public boolean hasVariants() {
        return !variants.isEmpty();
    }

    /** The job as each set of tasks with the same updates has it. They differ only in spec, defaults and reason. */
    public List<Job> variants() {
        return variants.isEmpty() ? List.of(this) : variants;
    }

    public Job variantOf(int task) {
        for (Job variant : variants) {
            if (variant.variantTasks.contains(task)) {
                return variant;
            }
        }
        return this;
    }

    /** The tasks that this variant is about, or else all. */
    public TaskSet variantTasks() {
        return variantTasks;
    }

    /** The updates that those tasks have. */
    Map<JobField, String> variantFields() {
        return variantFields;
    }

    /** Whether its dependency, or that of a task, has ever been updated. */
    public boolean hasUpdatedDependency() {
        return updated != null && updated.dependencyMet() != null;
    }

    /** A dependency that was met stays met, whatever becomes of the other jobs. Only aftercorr is met task by task. */
    public TaskSet dependencyMet() {
        if (updated != null && updated.dependencyMet() != null) {
            return updated.dependencyMet();
        }
        Dependency dependency = terms.dependency();
        boolean met = dependency == null
                || ((eligible != null || lastAttempt() > 0)
                        && dependency.terms().stream().noneMatch(term -> term.type() == Dependency.Type.AFTERCORR));
        return met ? tasks.all() : TaskSet.NONE;
    }

    /** It rises with each edit of the spec and each update. A decision holds for the revision that it was made for. */
    public long revision() {
        return generation() + (updated == null ? 0 : updated.count());
    }

    public String uid() {
        return resource.getMetadata().getUid();
    }

    /** The uid under which history knows it, which a restore from a backup does not change. */
    public String originalUid() {
        return status.origin == null ? uid() : status.origin.uid;
    }

    /** Attempts up to this number were made before it was restored from a backup, and some may be in history alone. */
    public int lastAttemptBeforeRestore() {
        return status.origin == null ? 0 : status.origin.lastAttempt;
    }

    public String namespace() {
        return resource.getMetadata().getNamespace();
    }

    public String name() {
        return resource.getMetadata().getName();
    }

    public long generation() {
        return Objects.requireNonNullElse(resource.getMetadata().getGeneration(), 0L);
    }

    /** The resourceVersions of one kind are rising integers. */
    public long version() {
        return Long.parseLong(resource.getMetadata().getResourceVersion());
    }

    public boolean isDeleted() {
        return resource.isMarkedForDeletion();
    }

    /** Empty until its first status is stored. */
    public OptionalLong number() {
        return status.id == null ? OptionalLong.empty() : OptionalLong.of(status.id);
    }

    /** Of a job that has, or is about to store, this number. */
    public TaskNumbers taskNumbers(long number) {
        return status.id == null
                ? TaskNumbers.ofNewJob(number, tasks.all())
                : new TaskNumbers(Objects.requireNonNullElse(status.firstTaskId, number), tasks.all());
    }

    /** Of a job that has its number. */
    public TaskNumbers taskNumbers() {
        return taskNumbers(number().orElseThrow());
    }

    /** The name that Slurm's commands show. */
    public String jobName() {
        return Objects.requireNonNullElse(resource.getSpec().jobName, name());
    }

    /** Its user, by the short name once the status has that, or else its namespace. */
    public Member owner() {
        String user = resource.getSpec().user;
        return user == null
                ? Member.namespace(namespace())
                : Member.user(Objects.requireNonNullElse(status.user, user));
    }

    /** Null if it belongs to its namespace. */
    public @Nullable Person ownerAmong(People people) {
        return people.owner(resource.getSpec());
    }

    /** The pod of another job from which it was submitted. */
    public Optional<String> parentPod() {
        return Optional.ofNullable(resource.getSpec().parentPod);
    }

    public Optional<String> reservation() {
        return Optional.ofNullable(resource.getSpec().reservation);
    }

    /** Whether the agent runs a script for it, as opposed to the kubelet running its command. */
    public boolean isScript() {
        return resource.getSpec().command.isEmpty() && resource.getSpec().workload == null;
    }

    /** The pods of another controller that it stands in for. */
    public Optional<WorkloadSpec> workload() {
        return Optional.ofNullable(resource.getSpec().workload);
    }

    public JobTerms terms() {
        return terms;
    }

    public Tasks tasks() {
        return tasks;
    }

    /** Those of its held tasks that its owner cannot release. */
    public TaskSet heldByAdministrator() {
        return heldByAdministrator;
    }

    public List<Attempt> attempts() {
        return tasks.attempts();
    }

    /** The highest number that an attempt of it has had, or 0. */
    public int lastAttempt() {
        return Objects.requireNonNullElse(status.lastAttempt, 0);
    }

    public boolean isActive() {
        return attempts().stream().anyMatch(Attempt::isActive);
    }

    public JobState state() {
        return Objects.requireNonNullElse(status.state, JobState.PENDING);
    }

    public Reason reason() {
        return status.reason == null ? Reason.NONE : new Reason(status.reason);
    }

    /** The first of the partitions that its status names. */
    public Optional<String> firstPartition() {
        return Optional.ofNullable(status.partition).map(names -> names.split(",", -1)[0]);
    }

    public Instant submitted() {
        return submitted;
    }

    /** Since when its age accrues. */
    public Optional<Instant> eligible() {
        return Optional.ofNullable(eligible);
    }

    public Optional<Instant> end() {
        return Optional.ofNullable(end);
    }

    public Optional<Backoff> backoff() {
        return Optional.ofNullable(backoff);
    }

    /** Reads it under the rules. This is costly. */
    public JobReading readUnder(Rulebook rules) {
        return JobReader.read(resource, rules);
    }

    /** Whether {@link #readUnder} gives the same for this and another version of the job. */
    public boolean readsAs(Job other) {
        return revision() == other.revision()
                && Objects.equals(status.partition, other.status.partition)
                && Objects.equals(status.account, other.status.account)
                && Objects.equals(status.qos, other.status.qos)
                && Objects.equals(status.timeLimit, other.status.timeLimit);
    }

    public Predecessor asPredecessor() {
        TaskSet succeeded = tasks.outcomes().finishedAs(JobState.COMPLETED);
        return new Predecessor(
                terms.array() != null,
                tasks.all(),
                tasks.unstarted(),
                succeeded,
                tasks.outcomes().finished().minus(succeeded),
                start == null ? end : start);
    }

    @Override
    public String toString() {
        return namespace() + "/" + name();
    }

    private TaskSet held() {
        if (status.hold == null) {
            return status.id == null && Boolean.TRUE.equals(resource.getSpec().hold) ? terms.tasks() : TaskSet.NONE;
        }
        return status.hold.tasks == null ? terms.tasks() : TaskSet.parse(status.hold.tasks);
    }

    private static @Nullable Instant instant(@Nullable String time) {
        return time == null ? null : Instant.parse(time);
    }
}
