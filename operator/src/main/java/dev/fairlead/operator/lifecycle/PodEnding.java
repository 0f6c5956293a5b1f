package dev.fairlead.operator.lifecycle;

import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.step.Briefing;
import dev.fairlead.translation.ScratchSpace;
import dev.fairlead.translation.job.EndReason;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out why a pod has ended or cannot start, and puts that in the words of its job's status. */
record PodEnding(PodState state) {
    private static final Set<Integer> STOPPED_BY_SIGNAL = Set.of(128 + 9, 128 + 15);

    /** How long a busy kubelet takes to delete a pod whose containers it has stopped. */
    private static final Duration FINAL_DELETION = Duration.ofSeconds(30);

    private static final Set<String> BAD_IMAGE = Set.of("InvalidImageName", "ErrImageNeverPull");
    private static final Set<String> FAILED_PULL = Set.of("ErrImagePull", "ImagePullBackOff");
    private static final Set<String> FAILED_CREATE = Set.of("CreateContainerConfigError", "CreateContainerError");

    /** How the pod ended, or why it will not start; empty while all is well. */
    Optional<EndCause> cause() {
        Optional<Instant> ended =
                state.mainEnd().map(ContainerStateTerminated::getFinishedAt).map(Instant::parse);
        return scratchOverflow()
                .or(() -> disruption(ended))
                .or(this::rejection)
                .or(this::overrun)
                .or(this::exit)
                .or(this::launchFailure);
    }

    /** It is the job's own doing, so to requeue it as for other evictions would only repeat it. */
    private Optional<EndCause> scratchOverflow() {
        return state.wasEvictedByKubelet()
                        && Objects.toString(state.status().getMessage())
                                .contains("\"" + ScratchSpace.VOLUME + "\" exceeds")
                ? Optional.of(new EndCause(
                        Event.FAILED,
                        EndReason.EVICTED,
                        "The job wrote more to $TMPDIR on " + state.node() + " than --tmp asked for: "
                                + state.status().getMessage().strip()))
                : Optional.empty();
    }

    /** Its eviction or deletion, unless its work had ended by then. */
    Optional<EndCause> disruption(Optional<Instant> ended) {
        Optional<PodCondition> target = state.condition("DisruptionTarget", "True");
        Optional<Instant> asked =
                target.map(c -> Instant.parse(c.getLastTransitionTime())).or(state::deletionRequested);
        // The job was over by then, whatever its sidecars were doing.
        if (asked.isPresent() && ended.filter(asked.get()::isAfter).isPresent() && !wasStoppedUnwatched()) {
            return Optional.empty();
        }
        if (state.wasEvictedByKubelet()) {
            return Optional.of(
                    EndCause.eviction(name() + " was evicted: " + state.status().getMessage()));
        }
        return asked.map(_ -> EndCause.eviction(
                name() + target.map(c -> " was evicted: " + c.getMessage()).orElse(" was deleted.")));
    }

    /**
     * A kubelet's own deletion of a pod that it has stopped overwrites the time of the first. If no operator saw that,
     * all that tells of it is a container that died of TERM or KILL just before.
     */
    private boolean wasStoppedUnwatched() {
        Instant deleted = state.deletionRequested().orElse(null);
        return deleted != null
                && state.mainEnd()
                        .filter(end -> STOPPED_BY_SIGNAL.contains(end.getExitCode())
                                && !"OOMKilled".equals(end.getReason())
                                && end.getFinishedAt() != null
                                && Instant.parse(end.getFinishedAt())
                                        .plus(FINAL_DELETION)
                                        .isAfter(deleted))
                        .isPresent();
    }

    Optional<EndCause> rejection() {
        String reason = state.status().getReason();
        if (!state.hasFinalPhase() || reason == null) {
            return Optional.empty();
        }
        String words = reason + ": " + state.status().getMessage();
        return Optional.of(
                reason.equals("DeadlineExceeded")
                        ? new EndCause(Event.TIME_LIMIT, EndReason.TIME_LIMIT, name() + " ended with " + words)
                        : EndCause.passingRefusal(
                                "The kubelet of " + state.node() + " refused the pod: " + words, state.node()));
    }

    /** Its exit code does not show that the kubelet stopped it for its time limit, since a trap can make that 0. */
    private Optional<EndCause> overrun() {
        boolean stoppedByNode = state.mainEnd()
                .map(ContainerStateTerminated::getMessage)
                .filter(message -> message.strip().equals(NodeTimeLimit.VERDICT))
                .isPresent();
        // The limit may have been extended since, too late for the node.
        if (stoppedByNode) {
            return Optional.of(EndCause.TIME_LIMIT);
        }
        return state.mainEnd()
                .filter(end -> !RuntimeErrors.hasVanished(end) && end.getFinishedAt() != null)
                // A container that could not be run claims to have started in 1970.
                .flatMap(end -> state.startTime()
                        .filter(Instant.EPOCH::isBefore)
                        .map(start -> Duration.between(start, Instant.parse(end.getFinishedAt()))))
                .filter(run -> state.timeLimit()
                        .filter(limit -> limit.isExceededBy(run))
                        .isPresent())
                .map(_ -> EndCause.TIME_LIMIT);
    }

    Optional<EndCause> exit() {
        Stream<ContainerStatus> failedInit = state.status().getInitContainerStatuses().stream()
                .filter(c -> state.hasFinalPhase()
                        && PodState.terminated(c)
                                .filter(end -> end.getExitCode() != 0)
                                .isPresent());
        return Stream.concat(state.main().stream(), failedInit)
                .flatMap(
                        container -> PodState.terminated(container).map(end -> exit(container.getName(), end)).stream())
                .findFirst();
    }

    private EndCause exit(String container, ContainerStateTerminated end) {
        String who = "Container " + container + " on " + state.node();
        EndCause.Exit code = new EndCause.Exit(end.getExitCode());
        if (RuntimeErrors.hasVanished(end)) {
            return EndCause.nodeFailure(who + " vanished, as after a reboot.");
        }
        if (RuntimeErrors.isInterruptedStart(end)) {
            String message = who + " was interrupted as it started: " + end.getMessage();
            return RuntimeErrors.wasNeverCreated(end)
                    ? EndCause.passingRefusal(message, state.node())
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

    Optional<EndCause> launchFailure() {
        return state.containers()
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
                    "Node " + state.node()
                            + " cannot get Fairlead's own agent image; an administrator should check the chart's"
                            + " images.registry, images.pullSecrets and images.jobPullSecrets. " + words,
                    state.node()));
        }
        String message = "The pod on " + state.node() + " cannot start: " + words;
        if (BAD_IMAGE.contains(reason) || (FAILED_PULL.contains(reason) && PullErrors.isRegistrysRefusal(words))) {
            return Optional.of(EndCause.lastingRefusal(message));
        }
        return FAILED_PULL.contains(reason) || FAILED_CREATE.contains(reason)
                ? Optional.of(EndCause.passingRefusal(message, state.node()))
                : Optional.empty();
    }

    /** After a setup, which has brought the agent in, the gate runs in the job's own image. */
    private boolean hasAgentsImage(String container) {
        return container.equals(PodState.SETUP)
                || (container.equals(PodState.GATE)
                        && state.status().getInitContainerStatuses().stream()
                                .noneMatch(init -> PodState.SETUP.equals(init.getName())));
    }

    private String name() {
        return "Pod " + state.pod().getMetadata().getName();
    }
}
