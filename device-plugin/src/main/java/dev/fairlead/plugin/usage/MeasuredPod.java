package dev.fairlead.plugin.usage;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.api.measured.NodeUsage;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod with an allocation, reduced to what measuring needs of it.
 *
 * @param name {@code namespace/name}
 * @param containerIds the runtime's ids of the containers that are the job, as far as the kubelet has told them
 * @param running one of those containers runs
 * @param oomKilled the kubelet says that one of them was
 */
record MeasuredPod(
        String uid,
        String name,
        PodAllocation allocation,
        boolean hasAgent,
        boolean hasInitContainers,
        Set<String> containerIds,
        boolean running,
        boolean oomKilled,
        @Nullable String simulatedUsage) {

    private static final String AGENT_VOLUME = "fairlead-agent";

    static Optional<MeasuredPod> of(Pod pod) {
        return PodAllocation.of(pod).map(allocation -> of(pod, allocation));
    }

    private static MeasuredPod of(Pod pod, PodAllocation allocation) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        boolean adopted = annotations.containsKey(PodAllocation.ADOPTED_ANNOTATION);
        List<Container> containers = pod.getSpec().getContainers();
        String main = annotations.getOrDefault(
                Fairlead.CONTAINER_ANNOTATION, containers.getFirst().getName());
        // A workload does not say which of its containers does the work, and is charged for them all.
        List<ContainerStatus> statuses = Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getContainerStatuses().stream())
                .filter(status -> adopted || status.getName().equals(main))
                .toList();
        List<ContainerStateTerminated> ends = statuses.stream()
                .flatMap(status -> Stream.concat(end(status.getState()), end(status.getLastState())))
                .toList();
        Set<String> ids = new HashSet<>();
        Stream.concat(
                        statuses.stream().flatMap(status -> Stream.ofNullable(status.getContainerID())),
                        ends.stream().flatMap(end -> Stream.ofNullable(end.getContainerID())))
                .map(id -> id.substring(id.lastIndexOf('/') + 1))
                .filter(id -> !id.isEmpty())
                .forEach(ids::add);
        return new MeasuredPod(
                pod.getMetadata().getUid(),
                pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName(),
                allocation,
                !adopted
                        && pod.getSpec().getVolumes().stream()
                                .anyMatch(volume -> AGENT_VOLUME.equals(volume.getName())),
                !pod.getSpec().getInitContainers().isEmpty(),
                ids,
                statuses.stream()
                        .anyMatch(status ->
                                status.getState() != null && status.getState().getRunning() != null),
                ends.stream().anyMatch(end -> "OOMKilled".equals(end.getReason())),
                annotations.get(NodeUsage.SIMULATED_ANNOTATION));
    }

    /** Runtimes name a cgroup ID, cri-containerd-ID.scope, crio-ID or the like. CRI-O's monitor has one beside it. */
    boolean isJobs(String cgroup) {
        return !cgroup.contains("conmon") && containerIds.stream().anyMatch(cgroup::contains);
    }

    private static Stream<ContainerStateTerminated> end(@Nullable ContainerState state) {
        return state == null ? Stream.empty() : Stream.ofNullable(state.getTerminated());
    }
}
