package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.translation.job.EndReason;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A workload's pod that has an allocation. Its kubelet may restart its containers, and any of them may matter, so it has
 * ended only when the whole pod has.
 */
public record AdoptedPod(Pod pod, PodAllocation allocation) {
    public PodState state() {
        return new PodState(pod);
    }

    public boolean isBound() {
        return state().node() != null;
    }

    /** Whether it has a container running, or may yet. */
    public boolean isLive() {
        return !state().hasStopped();
    }

    Instant created() {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }

    Instant adopted() {
        String time = pod.getMetadata().getAnnotations().get(PodAllocation.ADOPTED_ANNOTATION);
        return time == null ? created() : Instant.parse(time);
    }

    Optional<Instant> boundAt() {
        return state().condition("PodScheduled", "True").map(since -> Instant.parse(since.getLastTransitionTime()));
    }

    /** kube-scheduler's complaint, which may be left from an earlier try. A lifted gate leaves one that is none. */
    Optional<PodCondition> unschedulable() {
        return state().unschedulable().filter(condition -> !"SchedulingGated".equals(condition.getReason()));
    }

    /** When it is given up on if it is still unbound. A condition keeps its time from one try to the next. */
    Instant bindDeadline(Duration startDeadline) {
        return unschedulable()
                .map(condition -> Instant.parse(condition.getLastTransitionTime()))
                .map(since -> (since.isAfter(adopted()) ? since : adopted()).plus(Gang.bindTimeout(allocation.pods())))
                .orElseGet(() -> adopted().plus(startDeadline));
    }

    /** Set if its kubelet would not admit it. A replacement would fare no better on that node. */
    Optional<EndCause> refusal() {
        return state().ending()
                .rejection()
                .filter(cause -> cause.event() == Event.REFUSED && !state().wasEvictedByKubelet());
    }

    /** How it ended. It must have stopped. */
    EndCause outcome() {
        Optional<Instant> ended = ends(state().status().getContainerStatuses())
                .flatMap(end -> Stream.ofNullable(end.state.getFinishedAt()))
                .map(Instant::parse)
                .max(Instant::compareTo);
        return state().ending()
                .disruption(ended)
                .map(cause -> isEvicted() ? cause : EndCause.podsDeleted(cause.message()))
                .or(state().ending()::rejection)
                .orElseGet(this::exit);
    }

    private boolean isEvicted() {
        return state().wasEvictedByKubelet()
                || state().condition("DisruptionTarget", "True").isPresent();
    }

    private record End(String container, ContainerStateTerminated state) {
        boolean isOutOfMemory() {
            return "OOMKilled".equals(state.getReason());
        }
    }

    private EndCause exit() {
        PodStatus status = state().status();
        if ("Succeeded".equals(status.getPhase())) {
            return new EndCause(Event.SUCCEEDED, EndReason.NONE, "The job completed.", new EndCause.Exit(0));
        }
        // Sidecars, which are among the init containers, are killed once the pod has failed.
        Stream<End> inits = ends(status.getInitContainerStatuses()).filter(end -> !isSidecar(end.container));
        return Stream.concat(ends(status.getContainerStatuses()), inits)
                .filter(end -> end.state.getExitCode() != 0)
                .min(Comparator.comparing(end -> !end.isOutOfMemory()))
                .map(this::failure)
                .orElseGet(
                        () -> new EndCause(Event.FAILED, EndReason.NON_ZERO_EXIT_CODE, "Pod " + name() + " failed."));
    }

    private EndCause failure(End end) {
        String who = "Container " + end.container + " of pod " + name() + " on " + allocation.node();
        var code = new EndCause.Exit(end.state.getExitCode());
        if (RuntimeErrors.hasVanished(end.state)) {
            return EndCause.nodeFailure(who + " vanished, as after a reboot.");
        }
        if (RuntimeErrors.isInterruptedStart(end.state)) {
            return EndCause.nodeFailure(who + " was interrupted as it started: " + end.state.getMessage());
        }
        return end.isOutOfMemory()
                ? new EndCause(Event.OUT_OF_MEMORY, EndReason.OUT_OF_MEMORY, who + " ran out of memory.", code)
                : new EndCause(
                        Event.FAILED,
                        EndReason.NON_ZERO_EXIT_CODE,
                        who + " exited with code " + code.code() + ".",
                        code);
    }

    private boolean isSidecar(String container) {
        return pod.getSpec().getInitContainers().stream()
                .anyMatch(init -> container.equals(init.getName()) && "Always".equals(init.getRestartPolicy()));
    }

    private static Stream<End> ends(List<ContainerStatus> containers) {
        return containers.stream()
                .flatMap(each -> PodState.terminated(each).map(end -> new End(each.getName(), end)).stream());
    }

    String name() {
        return pod.getMetadata().getName();
    }
}
