package dev.fairlead.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.Resources;
import dev.fairlead.limit.Limiter;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.NodeSet;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Request;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Reason;
import dev.fairlead.usage.Usage;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a BatchJob under the policy. Where its spec is silent, the defaults frozen in its status stand. */
public final class JobReader {
    private static final long MOST_GRACE_SECONDS = 600;
    private static final int MOST_SPEC_BYTES = 512 << 10;

    private JobReader() {}

    public static JobReading read(BatchJob job, Rulebook rules) {
        if (job.getSpec().workload != null) {
            return WorkloadReader.read(job, job.getSpec().workload, rules);
        }
        Submission submission;
        try {
            // A job with defaults has passed this, and only short fields can change.
            if (job.getStatus() == null || job.getStatus().partition == null) {
                requireRoomForStatus(job.getSpec());
            }
            submission = TopologyReader.fitted(
                    Components.addedTo(submission(job, rules), job),
                    rules.policy().topology());
            submission.request().resolve(ResourceRules.DEFAULT);
            var _ = ScratchSpace.size(job.getSpec());
            if (job.getSpec().template != null) {
                PodTemplates.read(job.getSpec().template);
            }
        } catch (InvalidRequestException invalid) {
            return refused(invalid, true);
        }
        try {
            return switch (rules.policy().admit(submission)) {
                case Refusal refusal -> new JobReading.Refused(new Reason(refusal.reason()), refusal.sentence(), false);
                case Admitted admitted ->
                    denial(job, rules.policy(), admitted)
                            .<JobReading>map(
                                    limit -> new JobReading.Refused(new Reason(limit.reason()), limit.sentence(), true))
                            .orElseGet(() -> submission.podSets().isEmpty()
                                    ? accepted(job, rules, submission, admitted)
                                    : Components.accepted(job, rules, submission, admitted));
            };
        } catch (InvalidRequestException invalid) {
            return refused(invalid, false);
        }
    }

    /**
     * The partition's pod template with the job's laid over it: a new one, whose first container has a name and image.
     *
     * @throws InvalidRequestException with the field at fault
     */
    public static PodTemplateSpec template(BatchJob job, String partition, Rulebook rules) {
        return template(job, partition, rules, request(job));
    }

    /** The same for the pods of one component, which asks for this. */
    public static PodTemplateSpec template(BatchJob job, String partition, Rulebook rules, Request request) {
        PodDefaults defaults = rules.podDefaults(partition);
        PodTemplateSpec template = defaults.under(job.getSpec(), GpuTaint.admits(request));
        rules.people().confine(template.getSpec(), job.getSpec(), defaults);
        return template;
    }

    /** What the job asks for, whatever the policy. */
    public static Request request(BatchJob job) {
        return request(job.getSpec(), null);
    }

    /** Kubernetes stores 1.5 MB, as JSON in which each of three signs takes six bytes. */
    private static void requireRoomForStatus(BatchJobSpec spec) {
        String json = Serialization.asJson(spec);
        long bytes = json.getBytes(UTF_8).length
                + 5 * json.chars().filter(c -> c == '<' || c == '>' || c == '&').count();
        if (bytes > MOST_SPEC_BYTES) {
            throw new InvalidRequestException(
                            "it takes " + (bytes >> 10) + " KiB, and the most is " + (MOST_SPEC_BYTES >> 10))
                    .at("spec");
        }
    }

    static Submission submission(BatchJob job, Rulebook rules) {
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

    /** Under DenyOnLimit, the limit that a new job breaks by itself in each of its partitions. */
    private static Optional<Refusal> denial(BatchJob job, Policy policy, Admitted admitted) {
        Optional<Refusal> denial = Optional.empty();
        if (job.getStatus() == null || job.getStatus().partition == null) {
            for (Route route : admitted.routes()) {
                boolean denies = policy
                        .qosInForce(admitted.payer(), route.partition().name())
                        .stream()
                        .anyMatch(qos -> qos.has(QosFlag.DENY_ON_LIMIT));
                denial = denies ? new Limiter(policy, Usage.NONE).check(admitted.payer(), route) : Optional.empty();
                if (denial.isEmpty()) {
                    break;
                }
            }
        }
        return denial;
    }

    private static Request request(BatchJobSpec spec, @Nullable String frozenTimeLimit) {
        return RequestOption.read(
                options(spec, frozenTimeLimit),
                spec.workload == null ? option -> "spec." + option.field() : WorkloadReader::placeOf);
    }

    /** The spec's resources in sbatch's spelling. */
    public static Map<RequestOption, String> options(BatchJobSpec spec, @Nullable String frozenTimeLimit) {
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

    private static JobReading accepted(BatchJob job, Rulebook rules, Submission submission, Admitted admitted) {
        Map<NodeSet, List<PodPlacement>> placements = new LinkedHashMap<>();
        Resources overhead = Resources.NONE;
        long grace = 0;
        boolean asksForCards = GpuTaint.admits(submission.request());
        for (Route route : admitted.routes()) {
            PodNeeds pod = rules.podNeeds(route.partition().name(), job.getSpec(), asksForCards);
            placements
                    .computeIfAbsent(route.partition().nodes(), _ -> new ArrayList<>())
                    .add(pod.placement());
            overhead = larger(overhead, pod.overhead());
            requireBoundedGrace(
                    pod.graceSeconds(),
                    route.partition().name(),
                    rules,
                    "spec.template.spec.terminationGracePeriodSeconds");
            grace = Math.max(grace, pod.graceSeconds());
        }
        List<PodPlacement> distinct =
                placements.values().stream().flatMap(List::stream).distinct().toList();
        NodeFilter filter = distinct.size() == 1 ? distinct.getFirst() : new PodPlacement.ByPartition(placements);
        return accepted(
                job, submission, admitted, filter, overhead, Duration.ofSeconds(Math.min(grace, Integer.MAX_VALUE)));
    }

    static JobReading accepted(
            BatchJob job,
            Submission submission,
            Admitted admitted,
            NodeFilter filter,
            Resources overhead,
            Duration grace) {
        Route first = admitted.routes().getFirst();
        return new JobReading.Accepted(
                admitted.payer(),
                admitted.routes(),
                submission.partitions().isEmpty()
                        ? first.partition().name()
                        : String.join(",", submission.partitions()),
                first.timeLimit().toExactString(),
                Math.max(0, requireNonNullElse(job.getSpec().nice, 0)),
                filter,
                overhead,
                grace);
    }

    /** Without a bound, a job that ignores TERM could outstay any time limit and any preemptor. */
    static void requireBoundedGrace(long grace, String partition, Rulebook rules, String place) {
        long most = Math.max(MOST_GRACE_SECONDS, rules.podDefaults(partition).graceSeconds());
        if (grace > most) {
            throw new InvalidRequestException("partition " + partition + " allows " + most + " at most").at(place);
        }
    }

    private static Resources larger(Resources a, Resources b) {
        if (a.equals(Resources.NONE)) {
            return b;
        }
        Map<String, Long> extended = new HashMap<>(a.extended());
        b.extended().forEach((name, amount) -> extended.merge(name, amount, Math::max));
        return new Resources(
                Math.max(a.cpuMillis(), b.cpuMillis()), Math.max(a.memoryMiB(), b.memoryMiB()), 1, extended);
    }

    private static JobReading refused(InvalidRequestException invalid, boolean lasting) {
        return new JobReading.Refused(
                Reason.BAD_CONSTRAINTS, "The request cannot be met: " + invalid.getMessage() + ".", lasting);
    }

    private static Optional<String> either(@Nullable String asked, @Nullable String frozen) {
        return Optional.ofNullable(asked == null ? frozen : asked);
    }
}
