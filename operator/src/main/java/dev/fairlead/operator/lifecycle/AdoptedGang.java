package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.WithoutPods;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.lifecycle.TaskMachine.Event;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.translation.job.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods of one attempt of a workload. The attempt runs from when the first is bound, since their containers come and
 * go as their controller and their kubelets see fit. It ends when no pod is left and none comes in their place.
 */
final class AdoptedGang implements AttemptPods {
    /** A Job's controller replaces the first pod that fails after 10 s. */
    private static final Duration REPLACEMENT_WAIT = Duration.ofSeconds(15);

    private final Attempt attempt;
    private final WorkloadSpec workload;
    private final Observation observed;
    private final Instant now;
    private final List<AdoptedPod> pods;
    private final Ranks ranks;
    private final @Nullable WithoutPods stored;

    AdoptedGang(Attempt attempt, WorkloadSpec workload, @Nullable WithoutPods stored, Observation observed) {
        this.attempt = attempt;
        this.workload = workload;
        this.observed = observed;
        this.now = observed.now();
        this.pods = observed.workloadPods().of(attempt);
        this.ranks = new Ranks(workload, attempt, observed.workloadPods());
        this.stored = stored == null || stored.outcome == null ? null : stored;
    }

    @Override
    public boolean hasStarted() {
        return pods.stream().anyMatch(AdoptedPod::isBound);
    }

    @Override
    public Optional<Instant> startTime() {
        return pods.stream()
                .filter(AdoptedPod::isBound)
                .map(pod -> observed.clamp(
                        pod.boundAt().orElse(now), attempt.assignment().time()))
                .min(Instant::compareTo);
    }

    @Override
    public Optional<Instant> possibleStartTime() {
        return startTime();
    }

    /** A pod on a lost node is given up on once it is deleted, before which its controller would not replace it. */
    @Override
    public boolean hasStopped() {
        return pods.stream().allMatch(pod -> !pod.isLive() || (pod.pod().isMarkedForDeletion() && isLost(pod)));
    }

    @Override
    public Instant endTime(@Nullable Instant start) {
        Instant end = stored != null && stored.podsEndTime != null
                ? Instant.parse(stored.podsEndTime)
                : ranks.holders()
                        .filter(AdoptedPod::isBound)
                        .map(pod -> pod.isLive() ? now : pod.state().endTime().orElse(now))
                        .max(Instant::compareTo)
                        .orElse(now);
        return observed.clamp(
                end, Objects.requireNonNullElse(start, attempt.assignment().time()));
    }

    /** A pod that has been deleted leaves no trace of where it ran. */
    @Override
    public Set<String> reachedNodes() {
        return attempt.start().isPresent()
                ? Set.copyOf(attempt.assignment().allocation().nodeNames())
                : Set.of();
    }

    @Override
    public Optional<Integer> exitCode() {
        return ranks.holders().flatMap(pod -> pod.state().exitCode().stream()).findFirst();
    }

    /** The pods that have been taken back meanwhile are adopted again. */
    @Override
    public boolean isUnderWay() {
        return hasStarted();
    }

    @Override
    public boolean awaitsRetry() {
        return false;
    }

    @Override
    public boolean askedToBeRequeued() {
        return false;
    }

    @Override
    public Optional<EndCause> ending() {
        if (attempt.start().isEmpty()) {
            return infrastructureFailure(attempt.nodes().stream())
                    .or(this::missingPod)
                    .or(() -> LateStart.givingWay(attempt, now))
                    .or(this::unboundPod);
        }
        Stream<NodeShare> inUse = ranks.holders()
                .filter(AdoptedPod::isLive)
                .map(pod -> attempt.nodes().get(pod.allocation().rank()));
        return ranks.holders()
                .flatMap(pod -> pod.refusal().stream())
                .findFirst()
                .or(() -> withoutPods().filter(this::isOver).map(GroupOutcome::read))
                .or(() -> infrastructureFailure(inUse))
                .or(this::unboundPod)
                .or(() -> limit().filter(this::isDue).map(_ -> EndCause.TIME_LIMIT));
    }

    @Override
    public Optional<Instant> nextDeadline() {
        boolean starting = attempt.start().isEmpty();
        return Stream.of(
                        limit().stream(),
                        withoutPods().map(this::endsAt).stream(),
                        unbound().map(pod -> pod.bindDeadline(observed.startDeadline())),
                        attempt.tooLateAt().filter(_ -> starting).stream(),
                        // The pod may have gone before this step stored the start, and nothing will tell of it again.
                        missingPod().map(_ -> now.plusSeconds(1)).stream(),
                        adoptionDeadline().stream())
                .flatMap(times -> times)
                .min(Instant::compareTo);
    }

    /** Whether it runs, and the kubelet of each of its pods has taken that on. */
    boolean isAdmitted() {
        return attempt.start().isPresent()
                && ranks.holders().findAny().isPresent()
                && ranks.holders()
                        .noneMatch(pod ->
                                pod.state().status().getContainerStatuses().isEmpty());
    }

    /** What is to be stored while the attempt runs, has no live pod, and has none to adopt. */
    Optional<WithoutPods> withoutPods() {
        if (attempt.start().isEmpty()
                || pods.stream().anyMatch(AdoptedPod::isLive)
                || !ranks.adoptions().isEmpty()) {
            return Optional.empty();
        }
        if (stored != null) {
            return Optional.of(stored);
        }
        EndCause cause = GroupOutcome.of(ranks.holders(), workload.replacesPods());
        return Optional.of(GroupOutcome.write(cause, endTime(attempt.start().orElseThrow()), now));
    }

    /** Its pods may have done all their work, which a time limit or a preemption must not then undo. */
    private boolean isOver(WithoutPods idle) {
        return isDue(endsAt(idle))
                || limit().filter(this::isDue).isPresent()
                || observed.interruption(attempt.number()).isPresent();
    }

    private Instant endsAt(WithoutPods idle) {
        boolean done = !workload.inWaves()
                && ranks.hasEachAHolder()
                && ranks.holders().allMatch(pod -> pod.outcome().event() == Event.SUCCEEDED);
        return Instant.parse(idle.since).plus(workload.replacesPods() && !done ? REPLACEMENT_WAIT : Duration.ZERO);
    }

    private Optional<Instant> limit() {
        TimeLimit limit = attempt.timeLimit();
        return attempt.start().filter(_ -> !limit.isUnlimited()).map(start -> start.plusSeconds(limit.seconds()));
    }

    private Optional<Instant> adoptionDeadline() {
        return Optional.of(attempt.podsDue().plus(observed.startDeadline()))
                .filter(_ -> attempt.start().isEmpty() && !attempt.programs().inProlog());
    }

    private Optional<EndCause> infrastructureFailure(Stream<NodeShare> shares) {
        return shares.flatMap(share -> observed.nodeLoss(share.node()).or(() -> observed.cardFault(share)).stream())
                .findFirst()
                .map(EndCause::nodeFailure);
    }

    private Optional<EndCause> missingPod() {
        return attempt.start().isEmpty() && ranks.lacksPods()
                ? Optional.of(EndCause.interruptedStart("A pod of its group was deleted before it could start.", null))
                : Optional.empty();
    }

    /** The pods of a gang are held up by each other, so one of which kube-scheduler complains is the one to quote. */
    private Optional<EndCause> unboundPod() {
        return unbound()
                .filter(pod -> isDue(pod.bindDeadline(observed.startDeadline())))
                .min(Comparator.comparing(pod -> pod.unschedulable()
                        .filter(condition -> "Unschedulable".equals(condition.getReason()))
                        .isEmpty()))
                .map(this::notBound)
                .or(() -> adoptionDeadline()
                        .filter(this::isDue)
                        .map(_ -> EndCause.passingRefusal("Its pods could not be given their nodes in time.", null)));
    }

    private EndCause notBound(AdoptedPod pod) {
        String node = pod.allocation().node();
        String why = pod.unschedulable()
                .map(condition -> ": " + condition.getMessage())
                .orElse(" within " + observed.startDeadline().toSeconds() + " s.");
        return EndCause.passingRefusal("Kubernetes would not put pod " + pod.name() + " on " + node + why, node);
    }

    private Stream<AdoptedPod> unbound() {
        return ranks.holders().filter(pod -> pod.isLive() && !pod.isBound());
    }

    private boolean isLost(AdoptedPod pod) {
        return observed.nodeLoss(pod.allocation().node()).isPresent();
    }

    private boolean isDue(Instant time) {
        return !time.isAfter(now);
    }
}
