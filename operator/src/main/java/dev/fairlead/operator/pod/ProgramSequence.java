package dev.fairlead.operator.pod;

import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.operator.cache.JobProgramPod;
import dev.fairlead.operator.lifecycle.ProgramKind;
import dev.fairlead.operator.lifecycle.ProgramPod;
import dev.fairlead.operator.lifecycle.ProgramReport;
import dev.fairlead.translation.NodePrograms;
import dev.fairlead.translation.NodePrograms.SourcedProgram;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The prologs, or the epilogs, of one attempt on one node, which run in turn. Their pods are all that says how far they
 * have come. Prologs stop at the first that does not pass. Every epilog runs, and one that could not is tried again,
 * until it counts as failed.
 *
 * @param dueSince when the epilogs became due, if these are epilogs
 * @param readySince since when the node has been ready, if it is
 */
record ProgramSequence(
        ProgramKind kind,
        List<SourcedProgram> programs,
        List<JobProgramPod> pods,
        Optional<Instant> dueSince,
        Optional<Instant> readySince,
        Instant now) {
    static final Duration BETWEEN_TRIES = Duration.ofSeconds(10);

    /** How long past its deadline a pod may go without its kubelet's word, as when its process cannot be killed. */
    private static final Duration OVERDUE = Duration.ofSeconds(60);

    /** A card that has failed is never handed over, and the epilog is to run all the same. */
    private static final int TRIES_FOR_CARDS = 2;

    /** A user can put a node under pressure, and its kubelet then refuses pods until five minutes after that has passed. */
    private static final Duration RETRY_PERIOD = Duration.ofMinutes(10);

    /** The period may have passed while no operator ran. */
    private static final int FEWEST_TRIES = 3;

    /** The pod to create. */
    record Launch(SourcedProgram sourced, int tries, boolean withCards) {}

    record Position(ProgramReport report, @Nullable Launch launch) {}

    /** @param warnings is asked about a pod that did not start in time */
    Position position(Function<Pod, List<Event>> warnings) {
        // One whose program has been removed since it began is waited for too, since it has the cards.
        Optional<JobProgramPod> busy = pods.stream()
                .filter(pod -> !pod.program().hasStopped() && !isOverdue(pod.program()))
                .filter(pod -> !missedItsStart(pod.program()))
                .findFirst();
        if (busy.isPresent()) {
            return at(new ProgramReport.Underway(busy.get().program().obstacle().orElse(null)));
        }
        String failure = null;
        for (SourcedProgram sourced : programs) {
            JobProgramPod last = pods.stream()
                    .filter(pod -> pod.source().equals(sourced.source()))
                    .max(Comparator.comparingInt(JobProgramPod::tries))
                    .orElse(null);
            if (last == null) {
                ProgramReport report = pods.isEmpty() ? new ProgramReport.Due() : new ProgramReport.Underway(null);
                return new Position(report, new Launch(sourced, 1, true));
            }
            ProgramPod.Outcome outcome = outcome(last.program(), warnings);
            if (outcome instanceof ProgramPod.Interrupted(String reason)) {
                if (kind == ProgramKind.PROLOG) {
                    return at(prevented(LaunchRefusal.Cause.LAUNCH, reason));
                }
                // One that its kubelet never lets go of cannot be tried again.
                boolean stuck = !last.program().hasStopped() && isOverdue(last.program());
                if (!isPastRetries(sourced) || (last.tries() < FEWEST_TRIES && !stuck)) {
                    return retry(sourced, last, reason);
                }
                outcome = new ProgramPod.Failed(couldNotRun(reason));
            }
            if (outcome instanceof ProgramPod.Failed(String reason)) {
                if (kind == ProgramKind.PROLOG || !last.program().hasStopped()) {
                    return at(new ProgramReport.Failed(reason));
                }
                failure = failure == null ? reason : failure;
            }
        }
        if (failure != null) {
            return at(new ProgramReport.Failed(failure));
        }
        return at(pods.isEmpty() ? new ProgramReport.None() : new ProgramReport.Passed());
    }

    /** What it comes to if the API server has refused the next pod so many times. */
    ProgramReport refused(Launch next, String reason, int times) {
        if (kind == ProgramKind.PROLOG) {
            return prevented(LaunchRefusal.Cause.ADMISSION, reason);
        }
        return times >= FEWEST_TRIES && isPastRetries(next.sourced())
                ? new ProgramReport.Failed(couldNotRun(reason))
                : new ProgramReport.Underway(reason);
    }

    /** The time of the epilogs before it does not count, and neither does that for which the node was away. */
    private boolean isPastRetries(SourcedProgram sourced) {
        Duration allowed = programs.subList(0, programs.indexOf(sourced)).stream()
                .map(earlier -> NodePrograms.timeout(earlier.program()))
                .reduce(RETRY_PERIOD, Duration::plus);
        return Stream.of(dueSince, readySince)
                .allMatch(
                        since -> since.isPresent() && !now.isBefore(since.get().plus(allowed)));
    }

    private static String couldNotRun(String reason) {
        return "it could not run for " + RETRY_PERIOD.toMinutes() + " minutes: " + reason;
    }

    private ProgramReport prevented(LaunchRefusal.Cause cause, String reason) {
        return new ProgramReport.Prevented(
                cause,
                reason,
                pods.stream().anyMatch(pod -> pod.program().startDelay().isPresent()));
    }

    private Position retry(SourcedProgram sourced, JobProgramPod last, String reason) {
        boolean due = last.program().hasStopped()
                && !now.isBefore(last.program().created().plus(BETWEEN_TRIES));
        boolean withCards = last.tries() < TRIES_FOR_CARDS || !last.program().wasRefusedItsCards();
        return new Position(
                new ProgramReport.Underway(reason), due ? new Launch(sourced, last.tries() + 1, withCards) : null);
    }

    private ProgramPod.Outcome outcome(ProgramPod pod, Function<Pod, List<Event>> warnings) {
        return pod.startedTooLate(now)
                ? new ProgramPod.Interrupted("its container did not start in time" + pod.causeOfDelay(warnings))
                : pod.outcome(now);
    }

    /** The kubelet of a node that has been away gets time to say what became of the pod. */
    boolean missedItsStart(ProgramPod pod) {
        return pod.missedItsStart(now)
                && (isOverdue(pod)
                        || readySince
                                .filter(since -> !since.isAfter(pod.created()))
                                .isPresent());
    }

    private boolean isOverdue(ProgramPod pod) {
        return readySince
                .filter(since -> now.isAfter(since.plus(OVERDUE))
                        && now.isAfter(pod.deadline().plus(OVERDUE)))
                .isPresent();
    }

    private static Position at(ProgramReport report) {
        return new Position(report, null);
    }
}
