package dev.fairlead.operator.health;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.ProgramPod;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The pod of one run of a health check. */
record CheckPod(ProgramPod program) {
    static final String KIND = "health-check";

    /** The values of {@link Pods#CHECK_STATE}: whether it has its node to itself, until its failure has been acted on. */
    static final String ALONE = "alone";

    static final String BESIDE_JOBS = "beside-jobs";
    static final String FAILED = "failed";

    /** For its kubelet to take it up, to stop it at its deadline, and to say so. */
    static final Duration STOPPING = Duration.ofSeconds(5);

    /** How long past its deadline a pod may go without its kubelet's word, as when its process cannot be killed. */
    private static final Duration OVERDUE = Duration.ofSeconds(60);

    private static final Set<String> START_ERRORS = Set.of("StartError", "ContainerCannotRun");

    /** A job in Fairlead's namespace could copy the annotations, but its pods name Fairlead's scheduler. */
    static Optional<CheckPod> of(Pod pod, String namespace) {
        boolean isCheck = namespace.equals(pod.getMetadata().getNamespace())
                && pod.getMetadata().getAnnotations().containsKey(Pods.CHECK_OWNER)
                && pod.getSpec().getNodeName() != null
                && !Fairlead.SCHEDULER_NAME.equals(pod.getSpec().getSchedulerName());
        return isCheck ? Optional.of(new CheckPod(new ProgramPod(pod))) : Optional.empty();
    }

    Pod pod() {
        return program.pod();
    }

    String name() {
        return pod().getMetadata().getName();
    }

    String node() {
        return pod().getSpec().getNodeName();
    }

    String owner() {
        return annotation(Pods.CHECK_OWNER);
    }

    boolean isIdleOnly() {
        return annotation(Pods.CHECK_STATE).equals(ALONE);
    }

    /** One that was deleted before it had a container holds nothing, though its kubelet may still be pulling. */
    boolean holdsItsNode() {
        return isIdleOnly()
                && !program.hasStopped()
                && !(pod().isMarkedForDeletion() && program.startDelay().isEmpty());
    }

    /** Whether an operator has drained the node for it, and kept it for its log. */
    boolean isKept() {
        return annotation(Pods.CHECK_STATE).equals(FAILED);
    }

    Instant end() {
        return program.deadline().plus(STOPPING);
    }

    /** Empty while it may yet pass, and if someone has deleted it. A node that is not ready reports nothing. */
    Optional<CheckResult> result(boolean nodeIsReady, Instant now) {
        if (pod().isMarkedForDeletion()) {
            return Optional.empty();
        }
        boolean overdue =
                program.missedItsStart(now) || now.isAfter(program.deadline().plus(OVERDUE));
        if (!program.hasStopped() && !(nodeIsReady && overdue)) {
            return program.obstacle().map(CheckResult.NotStarted::new);
        }
        return switch (program.outcome(now)) {
            case ProgramPod.Running _ -> Optional.empty();
            case ProgramPod.Passed _ -> Optional.of(new CheckResult.Passed());
            case ProgramPod.Interrupted(String reason) -> Optional.of(new CheckResult.NotStarted(reason));
            case ProgramPod.Failed(String reason) -> Optional.of(failure(reason, now));
        };
    }

    private CheckResult failure(String reason, Instant now) {
        if (hadStartError()) {
            return new CheckResult.NotStarted(reason);
        }
        if (program.startedTooLate(now)) {
            return new CheckResult.NotStarted("its container did not start within half of its timeout of "
                    + program.timeout().toSeconds() + " s");
        }
        return new CheckResult.Failed(reason);
    }

    /** The runtime could not run its command. */
    private boolean hadStartError() {
        return pod().getStatus() != null
                && pod().getStatus().getContainerStatuses().stream()
                        .map(ContainerStatus::getState)
                        .anyMatch(state -> state != null
                                && state.getTerminated() != null
                                && START_ERRORS.contains(
                                        Objects.toString(state.getTerminated().getReason())));
    }

    private String annotation(String name) {
        return pod().getMetadata().getAnnotations().getOrDefault(name, "");
    }
}
