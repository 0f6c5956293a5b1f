package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.step.Briefing;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what the kubelet and kube-scheduler say of one of a job's pods. */
public record PodState(Pod pod) {
    /** The init container that copies the agent, and reports the fingerprint of the pod's key. */
    public static final String SETUP = "fairlead-setup";

    /** The init container in which the pods of a gang wait for each other. */
    public static final String GATE = "fairlead-peers";

    private static final Set<String> EVICTIONS =
            Set.of("Evicted", "Preempting", "Terminated", "Shutdown", "NodeShutdown");

    /**
     * Whether none of its containers runs or ever will, so that its cards are free. A final phase alone does not prove
     * that: the out-of-service taint sets one while containers run.
     */
    public boolean hasStopped() {
        if (node() == null) {
            return pod.isMarkedForDeletion() || hasFinalPhase();
        }
        return hasFinalPhase()
                && containers()
                        .noneMatch(c -> c.getState() != null && c.getState().getRunning() != null);
    }

    /** Whether its containers have ended by themselves, so that a final phase is on its way. */
    public boolean haveContainersEnded() {
        return !status().getContainerStatuses().isEmpty()
                && status().getContainerStatuses().stream()
                        .allMatch(c -> terminated(c).isPresent());
    }

    /** Whether its kubelet has been told to stop it, by a deadline in the past. */
    public boolean isExpired() {
        return Objects.equals(pod.getSpec().getActiveDeadlineSeconds(), 1L);
    }

    /** Whether its kubelet could not start a container, and may yet. */
    boolean isBeingRetried() {
        return !hasFinalPhase()
                && ending().launchFailure()
                        .filter(cause -> cause.detail() instanceof EndCause.Passing)
                        .isPresent();
    }

    /** Whether its kubelet has rejected it or cannot start a container, for a cause that another node may not have. */
    public boolean isRefusedByItsNode() {
        return ending().rejection()
                .or(ending()::launchFailure)
                .filter(cause -> cause.detail() instanceof EndCause.Passing)
                .isPresent();
    }

    /** The node that it is bound to. */
    public @Nullable String node() {
        return pod.getSpec().getNodeName();
    }

    /** Whether any of the user's containers has started, so that there may be a log to keep. */
    public boolean hasRun() {
        return startTime().isPresent()
                || ending().exit()
                        .filter(cause -> cause.event() != Event.REFUSED)
                        .isPresent();
    }

    /** Empty if its kubelet enforces none. */
    public Optional<NodeTimeLimit> timeLimit() {
        return NodeTimeLimit.parse(pod.getMetadata().getAnnotations().getOrDefault(NodeTimeLimit.ANNOTATION, ""));
    }

    /** Of the job's container, on the node's clock. */
    public Optional<Instant> startTime() {
        return main().filter(container -> terminated(container)
                        .filter(RuntimeErrors::wasNeverCreated)
                        .isEmpty())
                .map(ContainerStatus::getState)
                .map(state -> state.getRunning() != null
                        ? state.getRunning().getStartedAt()
                        : state.getTerminated() != null ? state.getTerminated().getStartedAt() : null)
                .map(Instant::parse);
    }

    Optional<Instant> endTime() {
        return containers()
                .flatMap(container -> terminated(container).stream())
                .map(ContainerStateTerminated::getFinishedAt)
                .filter(Objects::nonNull)
                .map(Instant::parse)
                .max(Instant::compareTo);
    }

    /** Whether it waits for its peers' addresses, without which the job's container cannot start. */
    boolean isGated() {
        return pod.getSpec().getInitContainers().stream().anyMatch(init -> GATE.equals(init.getName()))
                && !pod.getMetadata().getAnnotations().containsKey(Pods.PEERS);
    }

    /** Whether its status says how it ended, as only a kubelet's does. Others can set a final phase too. */
    boolean hasKubeletsVerdict() {
        return ending().rejection().or(ending()::exit).isPresent();
    }

    /**
     * Whether its kubelet has lost track of the job's container. One that restarts may reject a pod that it had admitted,
     * and then replaces its whole status. Of a running container that has vanished it leaves a last state without times.
     */
    boolean hasLostItsStatus() {
        boolean wasAdmitted = pod.getMetadata().getAnnotations().containsKey(Pods.PEERS);
        return (wasAdmitted
                        && ending().rejection()
                                .filter(cause -> cause.event() == Event.REFUSED)
                                .isPresent())
                || main().map(ContainerStatus::getLastState)
                        .map(last -> last.getTerminated())
                        .isPresent();
    }

    /** The job's container cannot have started before this: the end of its last init container, or its binding. */
    Optional<Instant> earliestStart() {
        return endTime().or(() -> condition("PodScheduled", "True").map(c -> Instant.parse(c.getLastTransitionTime())));
    }

    Optional<Integer> exitCode() {
        return mainEnd().map(ContainerStateTerminated::getExitCode);
    }

    boolean askedToBeRequeued() {
        return mainEnd()
                .filter(end -> Briefing.REQUEUE.equals(end.getMessage()))
                .isPresent();
    }

    /** kube-scheduler's complaint, while it cannot bind the pod. */
    Optional<PodCondition> unschedulable() {
        return condition("PodScheduled", "False");
    }

    boolean wasEvictedByKubelet() {
        return EVICTIONS.contains(Objects.toString(status().getReason()));
    }

    public Optional<Instant> deletionRequested() {
        long grace = Objects.requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L);
        return Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                .map(time -> Instant.parse(time).minusSeconds(grace));
    }

    PodEnding ending() {
        return new PodEnding(this);
    }

    boolean hasFinalPhase() {
        return "Succeeded".equals(status().getPhase()) || "Failed".equals(status().getPhase());
    }

    /** The name of the job's own container, before which admission may have put a sidecar. */
    public String mainName() {
        return pod.getMetadata()
                .getAnnotations()
                .getOrDefault(
                        Fairlead.CONTAINER_ANNOTATION,
                        pod.getSpec().getContainers().getFirst().getName());
    }

    Optional<ContainerStateTerminated> mainEnd() {
        return main().flatMap(PodState::terminated);
    }

    Optional<ContainerStatus> main() {
        String name = mainName();
        return status().getContainerStatuses().stream()
                .filter(container -> name.equals(container.getName()))
                .findFirst();
    }

    Stream<ContainerStatus> containers() {
        return Stream.concat(status().getInitContainerStatuses().stream(), status().getContainerStatuses().stream());
    }

    static Optional<ContainerStateTerminated> terminated(ContainerStatus container) {
        return Optional.ofNullable(container.getState()).map(state -> state.getTerminated());
    }

    Optional<PodCondition> condition(String type, String value) {
        return status().getConditions().stream()
                .filter(c ->
                        type.equals(c.getType()) && value.equals(c.getStatus()) && c.getLastTransitionTime() != null)
                .findFirst();
    }

    PodStatus status() {
        return Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    }
}
