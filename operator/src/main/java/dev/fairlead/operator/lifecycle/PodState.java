package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.step.Briefing;
import dev.fairlead.translation.ScratchSpace;
import dev.fairlead.translation.job.EndReason;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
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
    private static final Set<Integer> STOPPED_BY_SIGNAL = Set.of(128 + 9, 128 + 15);

    /** How long a busy kubelet takes to delete a pod whose containers it has stopped. */
    private static final Duration FINAL_DELETION = Duration.ofSeconds(30);

    private static final Set<String> BAD_IMAGE = Set.of("InvalidImageName", "ErrImageNeverPull");
    private static final Set<String> FAILED_PULL = Set.of("ErrImagePull", "ImagePullBackOff");
    private static final Set<String> FAILED_CREATE = Set.of("CreateContainerConfigError", "CreateContainerError");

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
    public boolean isWindingUp() {
        return !status().getContainerStatuses().isEmpty()
                && status().getContainerStatuses().stream()
                        .allMatch(c -> terminated(c).isPresent());
    }

    /** Whether its kubelet has been told to stop it, by a deadline in the past. */
    public boolean isExpired() {
        return Objects.equals(pod.getSpec().getActiveDeadlineSeconds(), 1L);
    }

    /** Whether its kubelet could not start a container, and may yet. */
    public boolean isBeingRetried() {
        return !hasFinalPhase()
                && launchFailure()
                        .filter(cause -> cause.detail() instanceof EndCause.Passing)
                        .isPresent();
    }

    /** Whether its kubelet has rejected it or cannot start a container, for a cause that another node may not have. */
    public boolean isRefusedByItsNode() {
        return rejection()
                .or(this::launchFailure)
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
                || exit().filter(cause -> cause.event() != Event.REFUSED).isPresent();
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
        return rejection().or(this::exit).isPresent();
    }

    /**
     * Whether its kubelet has lost track of the job's container. One that restarts may reject a pod that it had admitted,
     * and then replaces its whole status. Of a running container that has vanished it leaves a last state without times.
     */
    boolean hasLostItsRecord() {
        boolean wasAdmitted = pod.getMetadata().getAnnotations().containsKey(Pods.PEERS);
        return (wasAdmitted
                        && rejection()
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
        return main().flatMap(PodState::terminated).map(ContainerStateTerminated::getExitCode);
    }

    boolean askedToBeRequeued() {
        return main().flatMap(PodState::terminated)
                .filter(end -> Briefing.REQUEUE.equals(end.getMessage()))
                .isPresent();
    }

    /** kube-scheduler's complaint, while it cannot bind the pod. */
    Optional<PodCondition> unschedulable() {
        return condition("PodScheduled", "False");
    }

    /** How the pod ended, or why it will not start; empty while all is well. */
    Optional<EndCause> ending() {
        Optional<Instant> ended = main().flatMap(PodState::terminated)
                .map(ContainerStateTerminated::getFinishedAt)
                .map(Instant::parse);
        return scratchOverflow()
                .or(() -> disruption(ended))
                .or(this::rejection)
                .or(this::overrun)
                .or(this::exit)
                .or(this::launchFailure);
    }

    /** It is the job's own doing, so to requeue it as for other evictions would only repeat it. */
    private Optional<EndCause> scratchOverflow() {
        return wasEvictedByKubelet()
                        && Objects.toString(status().getMessage()).contains("\"" + ScratchSpace.VOLUME + "\" exceeds")
                ? Optional.of(new EndCause(
                        Event.FAILED,
                        EndReason.EVICTED,
                        "The job wrote more to $TMPDIR on " + node() + " than --tmp asked for: "
                                + status().getMessage().strip()))
                : Optional.empty();
    }

    /** Its eviction or deletion, unless its work had ended by then. */
    Optional<EndCause> disruption(Optional<Instant> ended) {
        Optional<PodCondition> target = condition("DisruptionTarget", "True");
        Optional<Instant> asked =
                target.map(c -> Instant.parse(c.getLastTransitionTime())).or(this::deletionRequested);
        // The job was over by then, whatever its sidecars were doing.
        if (asked.isPresent() && ended.filter(asked.get()::isAfter).isPresent() && !wasStoppedUnwatched()) {
            return Optional.empty();
        }
        if (wasEvictedByKubelet()) {
            return Optional.of(EndCause.eviction(name() + " was evicted: " + status().getMessage()));
        }
        return asked.map(_ -> EndCause.eviction(
                name() + target.map(c -> " was evicted: " + c.getMessage()).orElse(" was deleted.")));
    }

    /**
     * A kubelet's own deletion of a pod that it has stopped overwrites the time of the first. If no operator saw that,
     * all that tells of it is a container that died of TERM or KILL just before.
     */
    private boolean wasStoppedUnwatched() {
        Instant deleted = deletionRequested().orElse(null);
        return deleted != null
                && main().flatMap(PodState::terminated)
                        .filter(end -> STOPPED_BY_SIGNAL.contains(end.getExitCode())
                                && !"OOMKilled".equals(end.getReason())
                                && end.getFinishedAt() != null
                                && Instant.parse(end.getFinishedAt())
                                        .plus(FINAL_DELETION)
                                        .isAfter(deleted))
                        .isPresent();
    }

    boolean wasEvictedByKubelet() {
        return EVICTIONS.contains(Objects.toString(status().getReason()));
    }

    public Optional<Instant> deletionRequested() {
        long grace = Objects.requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L);
        return Optional.ofNullable(pod.getMetadata().getDeletionTimestamp())
                .map(time -> Instant.parse(time).minusSeconds(grace));
    }

    Optional<EndCause> rejection() {
        String reason = status().getReason();
        if (!hasFinalPhase() || reason == null) {
            return Optional.empty();
        }
        String words = reason + ": " + status().getMessage();
        return Optional.of(
                reason.equals("DeadlineExceeded")
                        ? new EndCause(Event.TIME_LIMIT, EndReason.TIME_LIMIT, name() + " ended with " + words)
                        : EndCause.passingRefusal("The kubelet of " + node() + " refused the pod: " + words, node()));
    }

    /** Its exit code does not show that the kubelet stopped it for its time limit, since a trap can make that 0. */
    private Optional<EndCause> overrun() {
        boolean stoppedByNode = main().flatMap(PodState::terminated)
                .map(ContainerStateTerminated::getMessage)
                .filter(message -> message.strip().equals(NodeTimeLimit.VERDICT))
                .isPresent();
        // The limit may have been extended since, too late for the node.
        if (stoppedByNode) {
            return Optional.of(EndCause.TIME_LIMIT);
        }
        return main().flatMap(PodState::terminated)
                .filter(end -> !RuntimeErrors.hasVanished(end) && end.getFinishedAt() != null)
                // A container that could not be run claims to have started in 1970.
                .flatMap(end -> startTime()
                        .filter(Instant.EPOCH::isBefore)
                        .map(start -> Duration.between(start, Instant.parse(end.getFinishedAt()))))
                .filter(run ->
                        timeLimit().filter(limit -> limit.isExceededBy(run)).isPresent())
                .map(_ -> EndCause.TIME_LIMIT);
    }

    private Optional<EndCause> exit() {
        Stream<ContainerStatus> failedInit = status().getInitContainerStatuses().stream()
                .filter(c -> hasFinalPhase()
                        && terminated(c).filter(end -> end.getExitCode() != 0).isPresent());
        return Stream.concat(main().stream(), failedInit)
                .flatMap(container -> terminated(container).map(end -> exit(container.getName(), end)).stream())
                .findFirst();
    }

    private EndCause exit(String container, ContainerStateTerminated end) {
        String who = "Container " + container + " on " + node();
        EndCause.Exit code = new EndCause.Exit(end.getExitCode());
        if (RuntimeErrors.hasVanished(end)) {
            return EndCause.nodeFailure(who + " vanished, as after a reboot.");
        }
        if (RuntimeErrors.isInterruptedStart(end)) {
            String message = who + " was interrupted as it started: " + end.getMessage();
            return RuntimeErrors.wasNeverCreated(end)
                    ? EndCause.passingRefusal(message, node())
                    : EndCause.nodeFailure(message);
        }
        if ("OOMKilled".equals(end.getReason())) {
            return new EndCause(
                    Event.OUT_OF_MEMORY,
                    EndReason.OUT_OF_MEMORY,
                    who + " used more memory than the job asked for.",
                    code);
        }
        if (Briefing.OUT_OF_MEMORY.equals(end.getMessage())) {
            return new EndCause(
                    Event.OUT_OF_MEMORY,
                    EndReason.OUT_OF_MEMORY,
                    "A process of the job was killed for using more memory than the job asked for.",
                    code);
        }
        if (Briefing.REQUEUE.equals(end.getMessage())) {
            return EndCause.OWN_REQUEUE;
        }
        if (Briefing.CANCEL.equals(end.getMessage())) {
            return new EndCause(Event.CANCEL, EndReason.NONE, "The job cancelled itself.");
        }
        if (code.code() == 0) {
            return new EndCause(Event.SUCCEEDED, EndReason.NONE, "The job completed.", code);
        }
        String words = end.getMessage() == null ? "." : ": " + end.getMessage().strip();
        return new EndCause(
                Event.FAILED, EndReason.NON_ZERO_EXIT_CODE, who + " exited with code " + code.code() + words, code);
    }

    private Optional<EndCause> launchFailure() {
        return containers()
                .filter(container ->
                        container.getState() != null && container.getState().getWaiting() != null)
                .flatMap(container ->
                        launchFailure(container.getName(), container.getState().getWaiting()).stream())
                .findFirst();
    }

    private Optional<EndCause> launchFailure(String container, ContainerStateWaiting waiting) {
        // The other ranks may be running by now, and a restart of the plugin is not to cost them their run.
        if (RuntimeErrors.awaitsDevicePlugin(waiting)) {
            return Optional.empty();
        }
        String reason = Objects.toString(waiting.getReason());
        String words = reason + ": " + waiting.getMessage();
        if (hasAgentsImage(container) && (BAD_IMAGE.contains(reason) || FAILED_PULL.contains(reason))) {
            // It is no fault of the job's, and once it is mended nobody should have to release every job.
            return Optional.of(EndCause.passingRefusal(
                    "Node " + node()
                            + " cannot get Fairlead's own agent image; an administrator should check the chart's"
                            + " images.registry, images.pullSecrets and images.jobPullSecrets. " + words,
                    node()));
        }
        String message = "The pod on " + node() + " cannot start: " + words;
        if (BAD_IMAGE.contains(reason) || (FAILED_PULL.contains(reason) && PullErrors.isRegistrysRefusal(words))) {
            return Optional.of(EndCause.lastingRefusal(message));
        }
        return FAILED_PULL.contains(reason) || FAILED_CREATE.contains(reason)
                ? Optional.of(EndCause.passingRefusal(message, node()))
                : Optional.empty();
    }

    /** After a setup, which has brought the agent in, the gate runs in the job's own image. */
    private boolean hasAgentsImage(String container) {
        return container.equals(SETUP)
                || (container.equals(GATE)
                        && status().getInitContainerStatuses().stream()
                                .noneMatch(init -> SETUP.equals(init.getName())));
    }

    private boolean hasFinalPhase() {
        return "Succeeded".equals(status().getPhase()) || "Failed".equals(status().getPhase());
    }

    private Optional<ContainerStatus> main() {
        String name = pod.getMetadata()
                .getAnnotations()
                .getOrDefault(
                        Fairlead.CONTAINER_ANNOTATION,
                        pod.getSpec().getContainers().getFirst().getName());
        return status().getContainerStatuses().stream()
                .filter(container -> name.equals(container.getName()))
                .findFirst();
    }

    private Stream<ContainerStatus> containers() {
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

    private String name() {
        return "Pod " + pod.getMetadata().getName();
    }
}
