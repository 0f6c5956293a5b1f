package dev.fairlead.translation.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a spec that an update can change. A value is text, and an empty one unsets its field. */
public enum JobField {
    JOB_NAME("jobName", Scope.ANY_TASK),
    COMMENT("comment", Scope.ANY_TASK),
    NICE("nice", Scope.ANY_TASK),
    TIME_LIMIT("timeLimit", Scope.ANY_TASK),
    TIME_MIN("timeMin", Scope.ANY_TASK),
    ACCOUNT("account", Scope.WAITING),
    PARTITION("partition", Scope.WAITING),
    QOS("qos", Scope.WAITING),
    RESERVATION("reservation", Scope.WAITING),
    DEPENDENCY("dependency", Scope.WAITING),
    BEGIN("begin", Scope.WAITING),
    LICENSES("licenses", Scope.WAITING),
    NODES("nodes", Scope.RESOURCES),
    TASKS("tasks", Scope.RESOURCES),
    TASKS_PER_NODE("tasksPerNode", Scope.RESOURCES),
    CPUS_PER_TASK("cpusPerTask", Scope.RESOURCES),
    CPUS_PER_GPU("cpusPerGpu", Scope.RESOURCES),
    MIN_CPUS("minCpus", Scope.RESOURCES),
    /** In all. A spec has no such field, so it is stored as {@link #MIN_CPUS}. */
    CPUS("cpus", Scope.RESOURCES),
    MEMORY("memory", Scope.RESOURCES),
    MEMORY_PER_CPU("memoryPerCpu", Scope.RESOURCES),
    MEMORY_PER_GPU("memoryPerGpu", Scope.RESOURCES),
    TMP("tmp", Scope.RESOURCES),
    GRES("gres", Scope.RESOURCES),
    GPUS("gpus", Scope.RESOURCES),
    GPUS_PER_NODE("gpusPerNode", Scope.RESOURCES),
    GPUS_PER_TASK("gpusPerTask", Scope.RESOURCES),
    CONSTRAINT("constraint", Scope.RESOURCES),
    PREFER("prefer", Scope.RESOURCES),
    NODE_LIST("nodeList", Scope.RESOURCES),
    EXCLUDE("exclude", Scope.RESOURCES),
    SWITCHES("switches", Scope.RESOURCES),
    TOPOLOGY_PREFERRED("topologyPreferred", Scope.RESOURCES),
    WORKING_DIRECTORY("workingDirectory", Scope.SCRIPT),
    OUTPUT("output", Scope.SCRIPT),
    ERROR("error", Scope.SCRIPT),
    INPUT("input", Scope.SCRIPT),
    ARRAY_THROTTLE("arrayThrottle", Scope.WHOLE_JOB),
    DEADLINE("deadline", Scope.WHOLE_JOB),
    NO_REQUEUE("noRequeue", Scope.WHOLE_JOB),
    MAIL_TYPE("mailType", Scope.WHOLE_JOB),
    MAIL_USER("mailUser", Scope.WHOLE_JOB);

    /** Which tasks can take a new value. */
    enum Scope {
        /** Those that wait or run. */
        ANY_TASK,
        WAITING,
        /** Those that wait, of a job that is neither heterogeneous nor a stand-in. */
        RESOURCES,
        /** Those that wait, of a job with a script. */
        SCRIPT,
        /** All together, until the job has ended. */
        WHOLE_JOB
    }

    private final String word;
    private final Scope scope;

    JobField(String word, Scope scope) {
        this.word = word;
        this.scope = scope;
    }

    /** As a request and the status spell it. */
    public String word() {
        return word;
    }

    Scope scope() {
        return scope;
    }

    static JobField named(String word) {
        return Stream.of(values())
                .filter(field -> field.word.equals(word))
                .findFirst()
                .orElseThrow(() -> InvalidRequestException.notA(
                        "a field that can be updated", word, "timeLimit, nodes or dependency"));
    }

    /** The fields that cannot be set beside this one. */
    List<JobField> exclusiveWith() {
        return switch (this) {
            case MEMORY -> List.of(MEMORY_PER_CPU, MEMORY_PER_GPU);
            case MEMORY_PER_CPU -> List.of(MEMORY, MEMORY_PER_GPU);
            case MEMORY_PER_GPU -> List.of(MEMORY, MEMORY_PER_CPU);
            case CPUS_PER_TASK -> List.of(CPUS_PER_GPU);
            case CPUS_PER_GPU -> List.of(CPUS_PER_TASK);
            case SWITCHES -> List.of(TOPOLOGY_PREFERRED);
            case TOPOLOGY_PREFERRED -> List.of(SWITCHES);
            default -> List.of();
        };
    }

    /** What the spec says, if this is one of the fields that can be edited there too. */
    Optional<String> editedIn(BatchJobSpec spec) {
        return switch (this) {
            case TIME_LIMIT -> Optional.of(spec.timeLimit == null ? "" : String.valueOf(spec.timeLimit.getValue()));
            case PARTITION -> Optional.of(requireNonNullElse(spec.partition, ""));
            case QOS -> Optional.of(requireNonNullElse(spec.qos, ""));
            case COMMENT -> Optional.of(requireNonNullElse(spec.comment, ""));
            default -> Optional.empty();
        };
    }

    /** Takes a value that {@link FieldValues} has passed. */
    void set(BatchJobSpec spec, String value) {
        String text = value.isEmpty() ? null : value;
        IntOrString amount = value.isEmpty() ? null : new IntOrString(value);
        List<String> items = value.isEmpty() ? List.of() : List.of(value.split(",", -1));
        switch (this) {
            case JOB_NAME -> spec.jobName = text;
            case COMMENT -> spec.comment = text;
            case NICE -> spec.nice = count(value);
            case TIME_LIMIT -> spec.timeLimit = amount;
            case TIME_MIN -> spec.timeMin = amount;
            case ACCOUNT -> spec.account = text;
            case PARTITION -> spec.partition = text;
            case QOS -> spec.qos = text;
            case RESERVATION -> spec.reservation = text;
            case DEPENDENCY -> spec.dependency = text;
            case BEGIN -> spec.begin = text;
            case LICENSES -> spec.licenses = text;
            case NODES -> spec.nodes = amount;
            case TASKS -> spec.tasks = count(value);
            case TASKS_PER_NODE -> spec.tasksPerNode = count(value);
            case CPUS_PER_TASK -> spec.cpusPerTask = count(value);
            case CPUS_PER_GPU -> spec.cpusPerGpu = count(value);
            case MIN_CPUS -> spec.minCpus = count(value);
            case CPUS -> throw new IllegalStateException("cpus is never stored");
            case MEMORY -> spec.memory = amount;
            case MEMORY_PER_CPU -> spec.memoryPerCpu = amount;
            case MEMORY_PER_GPU -> spec.memoryPerGpu = amount;
            case TMP -> spec.tmp = amount;
            case GRES -> spec.gres = items;
            case GPUS -> spec.gpus = amount;
            case GPUS_PER_NODE -> spec.gpusPerNode = amount;
            case GPUS_PER_TASK -> spec.gpusPerTask = amount;
            case CONSTRAINT -> spec.constraint = text;
            case PREFER -> spec.prefer = text;
            case NODE_LIST -> spec.nodeList = text;
            case EXCLUDE -> spec.exclude = text;
            case SWITCHES -> spec.switches = amount;
            case TOPOLOGY_PREFERRED -> spec.topologyPreferred = text;
            case WORKING_DIRECTORY -> spec.workingDirectory = text;
            case OUTPUT -> spec.output = text;
            case ERROR -> spec.error = text;
            case INPUT -> spec.input = text;
            case ARRAY_THROTTLE -> spec.array = throttled(requireNonNull(spec.array), value);
            case DEADLINE -> spec.deadline = text;
            case NO_REQUEUE -> spec.noRequeue = Boolean.parseBoolean(value);
            case MAIL_TYPE ->
                spec.mailType = items.stream().map(FieldValues::mailType).toList();
            case MAIL_USER -> spec.mailUser = text;
        }
    }

    private static @Nullable Integer count(String value) {
        return value.isEmpty() ? null : Integer.valueOf(value);
    }

    private static IntOrString throttled(IntOrString array, String throttle) {
        String tasks = String.valueOf(array.getValue()).split("%", 2)[0];
        return new IntOrString(throttle.isEmpty() ? tasks : tasks + "%" + throttle);
    }
}
