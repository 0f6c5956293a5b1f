package dev.fairlead.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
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
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.schedule.Reason;
import dev.fairlead.usage.Usage;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a BatchJob under the policy: whether it may queue, and if so with which routes and pods. */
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
            // Only short fields can change later.
            if (isNew(job)) {
                requireRoomForStatus(job.getSpec());
            }
            submission = TopologyReader.withoutIgnoredSegments(
                    Components.addedTo(SubmissionReader.read(job, rules), job),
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
                case Refusal refusal -> refused(refusal, false);
                case Admitted admitted ->
                    denial(job, rules.policy(), admitted)
                            .map(limit -> refused(limit, true))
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
        rules.people().setRunAsUser(template.getSpec(), job.getSpec(), defaults);
        return template;
    }

    /** What the job asks for, whatever the policy. */
    public static Request request(BatchJob job) {
        return SubmissionReader.request(job.getSpec(), null);
    }

    /** The spec's resources in sbatch's spelling. */
    public static Map<RequestOption, String> options(BatchJobSpec spec, @Nullable String frozenTimeLimit) {
        return SubmissionReader.options(spec, frozenTimeLimit);
    }

    /** A job gets its partition in its status when it is first accepted. */
    private static boolean isNew(BatchJob job) {
        return job.getStatus() == null || job.getStatus().partition == null;
    }

    /** Kubernetes stores at most 1.5 MB, as JSON in which an angle bracket or ampersand takes six bytes. */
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

    /** Under DenyOnLimit, the limit that a new job breaks by itself in each of its partitions. */
    private static Optional<Refusal> denial(BatchJob job, Policy policy, Admitted admitted) {
        Optional<Refusal> denial = Optional.empty();
        if (isNew(job)) {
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

    static JobReading refused(Refusal refusal, boolean lasting) {
        return new JobReading.Refused(new Reason(refusal.reason()), refusal.sentence(), lasting);
    }

    static JobReading refused(InvalidRequestException invalid, boolean lasting) {
        return new JobReading.Refused(
                Reason.BAD_CONSTRAINTS, "The request cannot be met: " + invalid.getMessage() + ".", lasting);
    }
}
