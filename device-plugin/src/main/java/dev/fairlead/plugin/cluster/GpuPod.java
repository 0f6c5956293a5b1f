package dev.fairlead.plugin.cluster;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.CardRules;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod on this node that asks for GPUs, Fairlead's or NVIDIA's, reduced to what the plugin needs of it.
 *
 * @param name {@code namespace/name}
 * @param pending it has not started, and is not being deleted
 * @param killedAt when the kubelet will send SIGKILL, if the pod is being deleted or has a deadline
 */
public record GpuPod(
        String uid,
        String name,
        @Nullable PodAllocation allocation,
        Set<String> resources,
        Traits traits,
        boolean pending,
        boolean running,
        Duration grace,
        @Nullable Instant killedAt) {

    /**
     * What about the container that holds the cards changes how they must be handed over.
     *
     * @param hidesFromNvidiasRuntime it sets NVIDIA_VISIBLE_DEVICES to void itself, which no plugin can override
     */
    public record Traits(
            boolean privileged, boolean ownSharedMemory, boolean ownRuntimeClass, boolean hidesFromNvidiasRuntime) {}

    static Optional<GpuPod> of(Pod pod, @Nullable GpuPod before, Instant now) {
        long graceSeconds = Objects.requireNonNullElse(pod.getSpec().getTerminationGracePeriodSeconds(), 30L);
        Duration grace = Duration.ofSeconds(Math.clamp(graceSeconds, 0, Integer.MAX_VALUE));
        Optional<Instant> deleted =
                Optional.ofNullable(pod.getMetadata().getDeletionTimestamp()).map(Instant::parse);
        Optional<Instant> killedAt = Stream.of(
                        deleted,
                        expiry(pod, now).map(term -> term.plus(grace)),
                        Optional.ofNullable(before).map(GpuPod::killedAt))
                .flatMap(Optional::stream)
                .min(Instant::compareTo);
        return Stream.concat(pod.getSpec().getContainers().stream(), pod.getSpec().getInitContainers().stream())
                .filter(container -> !gpuResources(container).isEmpty())
                .findFirst()
                .map(holder -> new GpuPod(
                        pod.getMetadata().getUid(),
                        nameOf(pod),
                        PodAllocation.of(pod).orElse(null),
                        gpuResources(holder),
                        traits(pod, holder),
                        deleted.isEmpty()
                                && (pod.getStatus() == null
                                        || "Pending".equals(pod.getStatus().getPhase())),
                        CardRules.runsContainers(pod),
                        grace,
                        killedAt.orElse(null)));
    }

    /** The operator stops a pod by giving it a deadline that has passed, which the kubelet acts on as it sees it. */
    private static Optional<Instant> expiry(Pod pod, Instant now) {
        Long seconds = pod.getSpec().getActiveDeadlineSeconds();
        if (seconds == null || pod.getStatus() == null || pod.getStatus().getStartTime() == null) {
            return Optional.empty();
        }
        Instant deadline = Instant.parse(pod.getStatus().getStartTime()).plusSeconds(seconds);
        return Optional.of(deadline.isAfter(now) ? deadline : now);
    }

    static String nameOf(Pod pod) {
        return pod.getMetadata().getNamespace() + "/" + pod.getMetadata().getName();
    }

    public List<CardGrant> grants() {
        return allocation == null ? List.of() : allocation.cards();
    }

    /** One that was granted cards gets them from this plugin, under whatever name it asks. */
    public boolean usesNvidiasPlugin() {
        return grants().isEmpty() && resources.stream().anyMatch(NvidiaPlugin::owns);
    }

    private static boolean isGpu(String resource) {
        return NvidiaPlugin.owns(resource)
                || resource.equals(Fairlead.HEALTH_CHECK_RESOURCE)
                || Stream.of(GpuMode.values()).anyMatch(mode -> mode.resource().equals(resource));
    }

    /** Charts often ask for zero GPUs by name. */
    private static Set<String> gpuResources(Container container) {
        if (container.getResources() == null) {
            return Set.of();
        }
        return Set.copyOf(container.getResources().getLimits().entrySet().stream()
                .filter(limit -> isGpu(limit.getKey())
                        && limit.getValue().getNumericalAmount().signum() > 0)
                .map(limit -> limit.getKey())
                .toList());
    }

    private static Traits traits(Pod pod, Container holder) {
        return new Traits(
                holder.getSecurityContext() != null
                        && Objects.equals(holder.getSecurityContext().getPrivileged(), true),
                holder.getVolumeMounts().stream()
                        .anyMatch(mount -> mount.getMountPath().matches("/dev/shm/*")),
                pod.getSpec().getRuntimeClassName() != null,
                holder.getEnv().contains(new EnvVar("NVIDIA_VISIBLE_DEVICES", "void", null)));
    }
}
