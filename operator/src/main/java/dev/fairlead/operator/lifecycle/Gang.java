package dev.fairlead.operator.lifecycle;

import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.job.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pods of one attempt, which start all or not at all, and end as one. */
final class Gang implements AttemptPods {
    /** Long enough for the extender to see a whole gang, and for a restarted kubelet to advertise its cards again. */
    private static final Duration BIND_TIMEOUT = Duration.ofSeconds(20);

    private static final int PODS_BOUND_PER_SECOND = 10;

    private final Attempt attempt;
    private final boolean script;
    private final Observation observed;
    private final Map<Integer, PodState> byRank = new TreeMap<>();

    Gang(Attempt attempt, boolean script, Observation observed) {
        this.attempt = attempt;
        this.script = script;
        this.observed = observed;
        observed.pods(attempt.number()).forEach((rank, pod) -> byRank.put(rank, new PodState(pod)));
    }

    @Override
    public boolean hasStarted() {
        return isComplete() && pods().allMatch(pod -> pod.startTime().isPresent());
    }

    /** A node's clock may be off, and a container that could not be run claims to have started in 1970. */
    @Override
    public Optional<Instant> startTime() {
        return pods().flatMap(pod -> pod.startTime().stream())
                .min(Instant::compareTo)
                .map(time -> observed.clamp(time, attempt.assignment().time()));
    }

    /**
     * A pod that reached a node may have run unless its kubelet says otherwise, and the kubelet of a lost node says
     * nothing.
     */
    @Override
    public Optional<Instant> possibleStartTime() {
        Instant scheduled = attempt.assignment().time();
        return startTime()
                .or(() -> pods().filter(this::mayHaveRunUnseen)
                        .map(pod -> observed.clamp(pod.earliestStart().orElse(scheduled), scheduled))
                        .min(Instant::compareTo));
    }

    /** A pod on a lost node is given up on. It keeps that node out of use until it is seen to stop. */
    @Override
    public boolean hasStopped() {
        return pods().allMatch(pod -> pod.hasStopped() || isLost(pod));
    }

    @Override
    public Instant endTime(@Nullable Instant start) {
        Instant floor = Objects.requireNonNullElse(start, attempt.assignment().time());
        if (!isComplete()
                || pods().anyMatch(pod -> pod.endTime().isEmpty() || !pod.hasStopped() || mayHaveRunUnseen(pod))) {
            return observed.clamp(observed.now(), floor);
        }
        return observed.clamp(
                pods().flatMap(pod -> pod.endTime().stream())
                        .max(Instant::compareTo)
                        .orElse(floor),
                floor);
    }

    @Override
    public Set<String> reachedNodes() {
        return pods().flatMap(pod -> Stream.ofNullable(pod.node())).collect(Collectors.toSet());
    }

    @Override
    public Optional<Integer> exitCode() {
        return Optional.ofNullable(byRank.get(0)).flatMap(PodState::exitCode);
    }

    /** Whether all its pods are on their nodes, untouched, and nothing is left to refuse them for. */
    @Override
    public boolean isUnderWay() {
        return isComplete()
                && pods().allMatch(pod -> pod.node() != null && !pod.pod().isMarkedForDeletion() && !pod.isExpired())
                && (hasStarted()
                        || ending().filter(cause -> cause.event() == Event.REFUSED)
                                .isEmpty());
    }

    @Override
    public boolean awaitsRetry() {
        return !hasStopped() && Lifecycle.awaitsRetry(attempt, pods(), observed.now());
    }

    @Override
    public boolean askedToBeRequeued() {
        return pods().anyMatch(PodState::askedToBeRequeued);
    }

    @Override
    public Optional<EndCause> ending() {
        List<EndCause> endings = byRank.entrySet().stream()
                .flatMap(entry ->
                        entry.getValue().ending().cause().filter(cause -> counts(entry.getKey(), cause)).stream())
                .toList();
        long successes = endings.stream()
                .filter(cause -> cause.event() == Event.SUCCEEDED)
                .count();
        if (successes == (script ? 1 : attempt.nodes().size())) {
            return Optional.of(endings.getFirst());
        }
        // The other ranks soon fail when one is taken away, so that is the cause and their exits are not.
        return infrastructureFailure()
                .or(() -> endings.stream()
                        .filter(cause -> cause.event() != Event.SUCCEEDED)
                        .min(Comparator.comparing(
                                        (EndCause cause) -> cause.exitCode().isPresent())
                                .thenComparing(cause -> cause.event() != Event.OUT_OF_MEMORY)))
                .or(this::missingPod)
                .or(this::timeout);
    }

    @Override
    public Optional<Instant> nextDeadline() {
        if (attempt.start().isPresent()) {
            TimeLimit limit = attempt.timeLimit();
            return attempt.start().filter(_ -> !limit.isUnlimited()).map(start -> start.plusSeconds(limit.seconds()));
        }
        if (attempt.programs().inProlog()) {
            return attempt.tooLateAt();
        }
        Instant latest = attempt.podsDue().plus(observed.startDeadline());
        return Stream.concat(Stream.concat(Stream.of(latest), attempt.tooLateAt().stream()), bindDeadline().stream())
                .min(Instant::compareTo);
    }

    /** The other pods of a script job only hold their nodes, so their success is not the job's. */
    private boolean counts(int rank, EndCause cause) {
        return !script || rank == 0 || cause.event() != Event.SUCCEEDED;
    }

    private Optional<EndCause> infrastructureFailure() {
        for (NodeShare share : attempt.nodes()) {
            Optional<String> failure = observed.nodeLoss(share.node()).or(() -> observed.cardFault(share));
            if (failure.isPresent()) {
                return failure.map(EndCause::nodeFailure);
            }
        }
        return Optional.empty();
    }

    private Optional<EndCause> missingPod() {
        return attempt.start().isPresent() && !isComplete()
                ? Optional.of(EndCause.eviction("A pod of the job was removed."))
                : Optional.empty();
    }

    private Optional<EndCause> timeout() {
        if (nextDeadline().filter(deadline -> !deadline.isAfter(observed.now())).isEmpty()) {
            return Optional.empty();
        }
        if (attempt.start().isPresent()) {
            return Optional.of(EndCause.TIME_LIMIT);
        }
        Optional<EndCause> givingWay = LateStart.givingWay(attempt, observed.now());
        if (givingWay.isPresent()) {
            return givingWay;
        }
        // An unbound pod also holds up its peers, so it is the one to quote.
        Optional<Map.Entry<Integer, PodState>> unstarted = byRank.entrySet().stream()
                .filter(entry -> entry.getValue().startTime().isEmpty())
                .min(Comparator.comparing(entry -> entry.getValue().node() != null));
        return Optional.of(unstarted
                .map(entry -> lateStart(attempt.nodes().get(entry.getKey()).node(), entry.getValue()))
                .orElseGet(() -> EndCause.passingRefusal("The job's pods could not be created in time.", null)));
    }

    private EndCause lateStart(String node, PodState pod) {
        String message = pod.unschedulable()
                .map(condition -> "Kubernetes would not put the pod on " + node + ": " + condition.getMessage())
                .orElseGet(() -> "The pod on " + node + " did not start within "
                        + observed.startDeadline().toSeconds() + " s"
                        + observed.lastWarning(pod.pod())
                                .map(warning -> ": " + warning)
                                .orElse("."));
        return EndCause.passingRefusal(message, node);
    }

    /** How long kube-scheduler may go on refusing a pod of a gang of this size. */
    static Duration bindTimeout(int pods) {
        return BIND_TIMEOUT.plusSeconds(pods / PODS_BOUND_PER_SECOND);
    }

    /** No pod is bound before the last one exists, so a refusal that came earlier counts from then. */
    private Optional<Instant> bindDeadline() {
        return pods().flatMap(pod -> pod.unschedulable().stream())
                .map(condition -> Instant.parse(condition.getLastTransitionTime()))
                .min(Instant::compareTo)
                .map(firstRefusal -> pods().map(
                                pod -> Instant.parse(pod.pod().getMetadata().getCreationTimestamp()))
                        .reduce(firstRefusal, (one, other) -> one.isAfter(other) ? one : other)
                        .plus(bindTimeout(attempt.nodes().size())));
    }

    private boolean mayHaveRunUnseen(PodState pod) {
        if (pod.startTime().isPresent()) {
            return false;
        }
        String node = pod.node();
        boolean unheard = node != null && (isLost(pod) || (pod.hasStopped() && !observed.isReady(node)));
        return pod.hasLostItsStatus() || (unheard && !pod.hasKubeletsVerdict() && !pod.isGated());
    }

    private boolean isLost(PodState pod) {
        return pod.node() != null && observed.nodeLoss(pod.node()).isPresent();
    }

    private boolean isComplete() {
        return byRank.size() == attempt.nodes().size();
    }

    private Stream<PodState> pods() {
        return byRank.values().stream();
    }
}
