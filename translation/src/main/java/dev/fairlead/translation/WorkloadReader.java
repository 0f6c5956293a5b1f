package dev.fairlead.translation;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.api.WorkloadAnnotations;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Route;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.RequestOption;
import io.fabric8.kubernetes.api.model.Toleration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads a stand-in under the policy. Its pods exist already, so of a partition's pod template only the tolerations,
 * node selector and node affinity apply. No refusal lasts, since the pods may be changed or replaced.
 */
public final class WorkloadReader {
    /** A node must suit the pods, their partition and the name by which they ask for GPUs. */
    private record Placement(PodPlacement own, PodPlacement partitions, GpuResourceFilter resource)
            implements NodeFilter {
        @Override
        public Optional<String> objectionTo(Node node) {
            return own.objectionTo(node).or(() -> partitions.objectionTo(node)).or(() -> resource.objectionTo(node));
        }
    }

    private WorkloadReader() {}

    /** The tolerations with which the set's pods are planned in this partition, less those that a pod has. */
    public static List<Toleration> tolerationsToAdd(
            PodSetSpec set, String partition, Rulebook rules, List<Toleration> present) {
        return Stream.concat(
                        placementIn(partition, set, rules).tolerations().stream(), Stream.of(QueueTaint.toleration()))
                .distinct()
                .filter(toleration -> !present.contains(toleration))
                .toList();
    }

    static JobReading read(BatchJob job, WorkloadSpec workload, Rulebook rules) {
        try {
            Submission submission = SubmissionReader.read(job, rules).withPodSets(PodSetReader.of(workload));
            return switch (rules.policy().admit(submission)) {
                case Refusal refusal -> JobReader.refused(refusal, false);
                case Admitted admitted -> {
                    List<Route> routes = admitted.routes().stream()
                            .map(route -> placed(route, workload.podSets(), rules))
                            .toList();
                    yield JobReader.accepted(
                            job,
                            submission,
                            new Admitted(admitted.payer(), routes),
                            NodeFilter.ANY,
                            Resources.ONE_POD,
                            grace(workload, routes, rules));
                }
            };
        } catch (InvalidRequestException invalid) {
            return JobReader.refused(invalid, false);
        }
    }

    /** Where the author of the pods wrote the option. */
    static String placeOf(RequestOption option) {
        return switch (option) {
            case TIME_LIMIT -> "the annotation " + WorkloadAnnotations.TIME;
            case CONSTRAINT -> "the annotation " + WorkloadAnnotations.CONSTRAINT;
            case TOPOLOGY_REQUIRED -> "the annotation " + WorkloadAnnotations.TOPOLOGY_REQUIRED;
            case TOPOLOGY_PREFERRED -> "the annotation " + WorkloadAnnotations.TOPOLOGY_PREFERRED;
            default -> "spec." + option.field();
        };
    }

    private static Route placed(Route route, List<PodSetSpec> sets, Rulebook rules) {
        String partition = route.partition().name();
        Route placed = route;
        for (int index = 0; index < sets.size(); index++) {
            PodSetSpec set = sets.get(index);
            PodPlacement partitions = placementIn(partition, set, rules);
            List<Toleration> tolerations = Stream.concat(
                            set.tolerations().stream(),
                            tolerationsToAdd(set, partition, rules, set.tolerations()).stream())
                    .toList();
            placed = placed.withFilter(
                    index,
                    new Placement(
                            new PodPlacement(tolerations, new TreeMap<>(set.nodeSelector()), set.nodeAffinity()),
                            new PodPlacement(tolerations, partitions.selector(), partitions.affinity()),
                            resourceFilter(set)));
        }
        return placed;
    }

    /** The placement of a job in this partition that has no template, and asks for GPUs if the set does. */
    private static PodPlacement placementIn(String partition, PodSetSpec set, Rulebook rules) {
        BatchJobSpec plain = new BatchJobSpec();
        plain.image = "any";
        return rules.podNeeds(partition, plain, resourceFilter(set) != GpuResourceFilter.NONE)
                .placement();
    }

    private static GpuResourceFilter resourceFilter(PodSetSpec set) {
        return GpuResourceFilter.of(PodSetReader.gpuResources(set), !set.needsNvidiaPlugin());
    }

    private static Duration grace(WorkloadSpec workload, List<Route> routes, Rulebook rules) {
        long grace = workload.podSets().stream()
                .mapToLong(PodSetSpec::graceSeconds)
                .max()
                .orElse(0);
        for (Route route : routes) {
            JobReader.requireBoundedGrace(
                    grace, route.partition().name(), rules, "the pods' terminationGracePeriodSeconds");
        }
        return Duration.ofSeconds(Math.clamp(grace, 0, Integer.MAX_VALUE));
    }
}
