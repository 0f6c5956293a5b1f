package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Request;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.Tres;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A BatchJob as core's submission. Where its spec is silent, the defaults frozen in its status stand. */
final class SubmissionReader {
    private SubmissionReader() {}

    /** Without its components or pod sets. */
    static Submission read(BatchJob job, Rulebook rules) {
        BatchJobSpec spec = job.getSpec();
        BatchJobStatus status = requireNonNullElseGet(job.getStatus(), BatchJobStatus::new);
        List<String> partitions = either(spec.partition, status.partition)
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
        // Each of several partitions has a default of its own, and a job that is moved takes that of the new one.
        boolean staysPut = partitions.size() == 1 && partitions.getFirst().equals(status.partition);
        return new Submission(
                spec.user == null ? null : rules.people().shortName(spec.user),
                requireNonNullElse(job.getMetadata().getNamespace(), "default"),
                either(spec.account, status.account).orElse(null),
                either(spec.qos, status.qos).orElse(null),
                partitions,
                request(spec, staysPut ? status.timeLimit : null),
                status.partition != null && String.join(",", partitions).equals(status.partition),
                List.of(),
                jobWide(spec));
    }

    static Request request(BatchJobSpec spec, @Nullable String frozenTimeLimit) {
        return RequestOption.read(
                options(spec, frozenTimeLimit),
                spec.workload == null ? option -> "spec." + option.field() : WorkloadReader::placeOf);
    }

    static Map<RequestOption, String> options(BatchJobSpec spec, @Nullable String frozenTimeLimit) {
        Map<RequestOption, String> values = new EnumMap<>(RequestOption.class);
        for (RequestOption option : RequestOption.values()) {
            Object value = switch (option) {
                case NODES -> spec.nodes;
                case TASKS -> spec.tasks;
                case TASKS_PER_NODE -> spec.tasksPerNode;
                case TASKS_PER_GPU -> spec.tasksPerGpu;
                case CPUS_PER_TASK -> spec.cpusPerTask;
                case CPUS_PER_GPU -> spec.cpusPerGpu;
                case MIN_CPUS -> spec.minCpus;
                case MEMORY ->
                    Fields.text(spec.memory).filter("all"::equals).isPresent()
                            ? "0"
                            : Fields.mib("memory", spec.memory).orElse(null);
                case MEMORY_PER_CPU ->
                    Fields.mib("memoryPerCpu", spec.memoryPerCpu).orElse(null);
                case MEMORY_PER_GPU ->
                    Fields.mib("memoryPerGpu", spec.memoryPerGpu).orElse(null);
                case GRES -> spec.gres.isEmpty() ? null : String.join(",", spec.gres);
                case GPUS -> spec.gpus;
                case GPUS_PER_NODE -> spec.gpusPerNode;
                case GPUS_PER_TASK -> spec.gpusPerTask;
                case EXCLUSIVE -> Boolean.TRUE.equals(spec.exclusive) ? "" : null;
                case CONSTRAINT -> spec.constraint;
                case NODE_LIST -> spec.nodeList;
                case EXCLUDE -> spec.exclude;
                case TIME_LIMIT -> spec.timeLimit == null ? frozenTimeLimit : spec.timeLimit;
                case TIME_MIN -> spec.timeMin;
                case TOPOLOGY_REQUIRED -> spec.topologyRequired;
                case TOPOLOGY_PREFERRED -> spec.topologyPreferred;
                case SWITCHES -> spec.switches;
                case SEGMENT -> spec.segment;
            };
            Fields.text(value).ifPresent(text -> values.put(option, text));
        }
        return values;
    }

    private static JobWideRequest jobWide(BatchJobSpec spec) {
        if (spec.prefer != null && (!spec.components.isEmpty() || spec.workload != null)) {
            throw new InvalidRequestException("only a job whose nodes are all alike can prefer features")
                    .at("spec.prefer");
        }
        return JobWideRequest.of(
                Fields.read("licenses", spec.licenses, Licenses::parse).orElse(Tres.NONE),
                Fields.read("prefer", spec.prefer, Constraint::parse).orElse(Constraint.NONE),
                Boolean.TRUE.equals(spec.exclusiveUser));
    }

    private static Optional<String> either(@Nullable String asked, @Nullable String frozen) {
        return Optional.ofNullable(asked == null ? frozen : asked);
    }
}
