package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.Fairlead;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The pod in which a prolog, an epilog or a health check runs once. It lives in Fairlead's namespace, out of users' reach,
 * and goes straight to its node, whatever the node's taints and however full it is.
 */
public record ProgramPod(Pod pod) {
    /** Says which kind of program the pod runs, as a label and as an annotation. Believe it only in Fairlead's namespace. */
    public static final String ANNOTATION = Fairlead.GROUP + "/program";

    private static final int LONGEST_LINE = 300;

    public sealed interface Outcome {}

    /** It has not ended, and has time left. */
    public record Running() implements Outcome {}

    public record Passed() implements Outcome {}

    /** It exited with an error or ran out of time. The reason is one line of plain text: its own last, if it had one. */
    public record Failed(String reason) implements Outcome {}

    /** The kubelet refused it, or it was taken away, which says nothing of what it would have found. */
    public record Interrupted(String reason) implements Outcome {}

    /** Empty for any other pod. */
    public Optional<String> kind() {
        return Optional.ofNullable(pod.getMetadata().getAnnotations().get(ANNOTATION));
    }

    /** When it has failed unless it has ended. Its kubelet stops a container that runs then, even without an operator. */
    public Instant deadline() {
        return created().plus(timeout());
    }

    public Instant created() {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }

    public Duration timeout() {
        return Duration.ofSeconds(timeoutSeconds());
    }

    /** How long its container took to start, by the node's clock; empty if it has not. */
    public Optional<Duration> startDelay() {
        return new PodState(pod).startTime().map(start -> Duration.between(admitted(), start));
    }

    /** Whether it has {@link Failed} for want of time. */
    public boolean ranOutOfTime(Instant now) {
        return outcome(now).equals(timedOut());
    }

    /** Whether its time is up and it has no container yet. A kubelet ignores the deadline while it mounts or pulls. */
    public boolean missedItsStart(Instant now) {
        return !hasStopped() && startDelay().isEmpty() && !now.isBefore(deadline());
    }

    /**
     * Whether it ran out of time, of which it had less than half. A kubelet pulls one image at a time, so any user could
     * use up the rest.
     */
    public boolean startedTooLate(Instant now) {
        return ranOutOfTime(now)
                && startDelay()
                        .filter(delay -> delay.multipliedBy(2).compareTo(timeout()) <= 0)
                        .isEmpty();
    }

    /** Why the kubelet has so far been unable to start it. */
    public Optional<String> obstacle() {
        return state().map(ContainerState::getWaiting)
                .filter(waiting -> waiting.getMessage() != null)
                .map(waiting -> lastLine(
                        waiting.getReason() + ": " + waiting.getMessage().replace('\n', ' ')));
    }

    /**
     * What kept its container from starting, after a colon, or nothing. Only an Event tells of a volume that cannot be
     * mounted, or of any cause once the pod has stopped.
     */
    public String causeOfDelay(Function<Pod, List<Event>> warnings) {
        return obstacle()
                .or(() -> warnings.apply(pod).stream()
                        .filter(warning -> !"DeadlineExceeded".equals(warning.getReason()))
                        .flatMap(warning -> Stream.ofNullable(warning.getMessage()))
                        .reduce((_, later) -> later)
                        .map(message -> lastLine(message.replace('\n', ' '))))
                .map(cause -> ": " + cause)
                .orElse("");
    }

    /** Whether the kubelet refused it because the device plugin did, or has too few cards. */
    public boolean wasRefusedItsCards() {
        String reason = Objects.toString(status().getReason());
        return reason.equals("UnexpectedAdmissionError") || reason.startsWith("OutOf" + Fairlead.GROUP);
    }

    /** Whether its container neither runs nor ever will. */
    public boolean hasStopped() {
        return new PodState(pod).hasStopped();
    }

    public Outcome outcome(Instant now) {
        Optional<ContainerStateTerminated> end = state().map(ContainerState::getTerminated);
        // A kubelet that was away says this of any pod that is past its deadline when it returns.
        boolean endedInTime = "DeadlineExceeded".equals(status().getReason())
                && end.filter(this::cameBeforeTheDeadline).isPresent();
        String reason = endedInTime ? null : status().getReason();
        if (reason == null && end.filter(exit -> exit.getExitCode() == 0).isPresent() && !pod.isMarkedForDeletion()) {
            return new Passed();
        }
        if ("DeadlineExceeded".equals(reason)) {
            return timedOut();
        }
        if (reason != null && hasStopped()) {
            return new Interrupted(lastLine(reason + ": " + status().getMessage()));
        }
        if (pod.isMarkedForDeletion()) {
            // The operator deletes one that has missed its start.
            boolean missed = startDelay().isEmpty()
                    && !Instant.parse(pod.getMetadata().getDeletionTimestamp()).isBefore(deadline());
            return missed ? timedOut() : new Interrupted("its pod was deleted");
        }
        if (end.isPresent()) {
            return exited(end.get());
        }
        return now.isBefore(deadline()) ? new Running() : timedOut();
    }

    /** The last line that has any text, cut short, without what a terminal would act on. */
    public static String lastLine(String text) {
        String line = text.replaceAll("\\e\\[[0-9;?]*[A-Za-z]", "")
                .lines()
                .map(each ->
                        each.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ").strip())
                .filter(each -> !each.isEmpty())
                .reduce("", (_, later) -> later);
        return line.codePointCount(0, line.length()) <= LONGEST_LINE
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_LINE)) + "...";
    }

    /** The time of an end that nobody saw is that of its discovery. A kubelet stops none before the deadline. */
    private boolean cameBeforeTheDeadline(ContainerStateTerminated end) {
        if (end.getStartedAt() == null) {
            return false;
        }
        return RuntimeErrors.hasVanished(end)
                || (end.getFinishedAt() != null
                        && Instant.parse(end.getFinishedAt())
                                .isBefore(admitted().plus(timeout())));
    }

    /** By the node's clock, from which its kubelet counts the timeout. */
    private Instant admitted() {
        return status().getStartTime() == null ? created() : Instant.parse(status().getStartTime());
    }

    private Outcome exited(ContainerStateTerminated end) {
        if (RuntimeErrors.hasVanished(end)) {
            return new Interrupted("its container vanished, as after a reboot");
        }
        if (RuntimeErrors.isInterruptedStart(end)) {
            return new Interrupted(lastLine(end.getMessage()));
        }
        if ("OOMKilled".equals(end.getReason())) {
            var resources = pod.getSpec().getContainers().getFirst().getResources();
            return resources != null && resources.getLimits().containsKey("memory")
                    ? new Failed("it ran out of memory")
                    : new Interrupted("the node ran out of memory");
        }
        String line = lastLine(Objects.requireNonNullElse(end.getMessage(), ""));
        return new Failed(line.isEmpty() ? "it exited with code " + end.getExitCode() : line);
    }

    private Failed timedOut() {
        String waiting = state().map(ContainerState::getWaiting)
                .map(state -> ": " + state.getReason() + (state.getMessage() == null ? "" : ": " + state.getMessage()))
                .orElse("");
        return new Failed(lastLine("it did not end within " + timeoutSeconds() + " s" + waiting.replace('\n', ' ')));
    }

    private long timeoutSeconds() {
        return Objects.requireNonNullElse(pod.getSpec().getActiveDeadlineSeconds(), 0L);
    }

    private Optional<ContainerState> state() {
        return status().getContainerStatuses().stream().findFirst().map(ContainerStatus::getState);
    }

    private PodStatus status() {
        return Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    }
}
