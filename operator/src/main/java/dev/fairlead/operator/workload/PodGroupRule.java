package dev.fairlead.operator.workload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.WorkloadLabels;
import java.util.List;
import java.util.Optional;

/** A scheduler-plugins PodGroup starts minMember pods together, less those that its owner makes only once they run. */
final class PodGroupRule {
    private static final String API_VERSION = "scheduling.x-k8s.io/v1alpha1";

    private PodGroupRule() {}

    static Group read(List<WaitingPod> pods, Owners owners) {
        String name = pods.getFirst().pod().getMetadata().getLabels().getOrDefault(WorkloadLabels.POD_GROUP, "");
        Owner podGroup = owners.named(OwnerKind.POD_GROUP, API_VERSION, name);
        int size = Math.max(1, podGroup.at("/spec/minMember").asInt());
        Optional<Owner> owner = podGroup.parent().flatMap(owners::suspendable).or(() -> owners.commonTo(pods));
        if (owner.isPresent()) {
            return Group.of(owner.get(), false, parts(owner.get(), pods, size));
        }
        return new Group(
                OwnerKind.POD_GROUP.kind,
                name,
                null,
                GroupRules.haveControllers(pods),
                false,
                List.of(new Group.Mixed(pods, size)));
    }

    private static List<Group.Part> parts(Owner owner, List<WaitingPod> pods, int size) {
        return switch (owner.kind()) {
            case MPI_JOB -> mpi(owner, pods, size);
            // The submitter comes once the cluster is ready, and then stands alone.
            case RAY_JOB -> ray(owner.at("/spec/rayClusterSpec"), pods, size);
            case RAY_CLUSTER -> ray(owner.at("/spec"), pods, size);
            default -> List.of(new Group.Mixed(pods, size));
        };
    }

    private static List<Group.Part> mpi(Owner job, List<WaitingPod> pods, int size) {
        if (!job.at("/spec/launcherCreationPolicy").asText().equals("WaitForWorkersReady")
                || pods.getFirst().shape().role().equals(WorkloadLabels.LAUNCHER)) {
            return List.of(new Group.Mixed(pods, size));
        }
        int workers = job.at("/spec/mpiReplicaSpecs/Worker/replicas").asInt(1);
        JsonNode launcher = job.at("/spec/mpiReplicaSpecs/Launcher/template");
        return List.of(
                new Group.Alike(pods, Math.clamp(workers, 1, size)),
                Group.Absent.of(job, WorkloadLabels.LAUNCHER, launcher, 1, true));
    }

    /** KubeRay does not lower minMember when a cluster shrinks. */
    private static List<Group.Part> ray(JsonNode cluster, List<WaitingPod> pods, int size) {
        long workers = cluster.path("workerGroupSpecs")
                .valueStream()
                .filter(group -> !group.path("suspend").asBoolean())
                .mapToLong(group -> group.path("numOfHosts").asLong(1)
                        * Math.max(
                                group.path("replicas").asLong(),
                                group.path("minReplicas").asLong()))
                .sum();
        return List.of(new Group.Mixed(pods, Math.clamp(1 + workers, 1, size)));
    }
}
