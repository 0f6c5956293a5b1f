package dev.fairlead.operator.reconcile;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.api.live.Trial;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.carduse.CardUseReview;
import dev.fairlead.operator.history.HistoryRecorder;
import dev.fairlead.operator.lifecycle.AdoptedPod;
import dev.fairlead.operator.lifecycle.CardVerdict;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.Observation;
import dev.fairlead.operator.lifecycle.ProgramKind;
import dev.fairlead.operator.lifecycle.ProgramReport;
import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.operator.lifecycle.WorkloadPods;
import dev.fairlead.operator.loop.PendingDecisions;
import dev.fairlead.operator.loop.PendingDecisions.Proposal;
import dev.fairlead.operator.node.NodeDrains;
import dev.fairlead.operator.pod.PodApi;
import dev.fairlead.operator.pod.ProgramReconciler;
import dev.fairlead.operator.usage.Checkpoints;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A job's surroundings as they are at one moment. */
public final class CachedObservation implements Observation {

    /** Where they are read from. */
    public record Sources(
            ClusterCache cache,
            PendingDecisions pending,
            Checkpoints checkpoints,
            HistoryRecorder recorder,
            PodApi podApi,
            ProgramReconciler programs,
            NodeDrains drains,
            CardUseReview cardUse,
            Duration startDeadline,
            Supplier<Rulebook> rules,
            BiFunction<BatchJob, TaskSet, Trial> trials) {}

    private final Sources sources;
    private final Job job;
    private final String uid;
    private final Instant now;
    private final List<Proposal> proposals;
    private final List<JobPod> jobPods;
    private final Map<Integer, Map<Integer, Pod>> pods;
    private final WorkloadPods workloadPods;

    CachedObservation(Sources sources, Job job, Clock clock) {
        this.sources = sources;
        this.job = job;
        this.uid = job.uid();
        this.proposals = sources.pending.proposals(uid);
        this.jobPods = List.copyOf(sources.cache.pods().ofJob(uid));
        this.pods = jobPods.stream()
                .collect(groupingBy(
                        pod -> pod.allocation().attempt(),
                        toMap(pod -> pod.allocation().rank(), JobPod::pod, (one, _) -> one)));
        this.workloadPods = job.workload().map(this::podsOf).orElse(WorkloadPods.NONE);
        // Read last. A start or an end that lay after it would be put down to a node's clock, and moved back.
        this.now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    /** An adoption that lands between the two reads must not show its pod twice. */
    private WorkloadPods podsOf(WorkloadSpec workload) {
        Members members = sources.cache.workloads().membersOf(job);
        List<AdoptedPod> adopted = sources.cache.pods().ofJob(uid).stream()
                .map(pod -> new AdoptedPod(pod.pod(), pod.allocation()))
                .toList();
        Set<String> taken =
                adopted.stream().map(pod -> pod.pod().getMetadata().getUid()).collect(Collectors.toSet());
        Function<List<WaitingPod>, List<Pod>> untaken = waiting -> waiting.stream()
                .filter(pod -> !taken.contains(pod.uid()))
                .map(WaitingPod::pod)
                .toList();
        Map<String, List<Pod>> bySet = new HashMap<>();
        for (int index = 0; index < workload.podSets().size(); index++) {
            bySet.put(workload.podSets().get(index).name(), untaken.apply(members.of(index)));
        }
        return new WorkloadPods(adopted, bySet, untaken.apply(members.all()));
    }

    List<JobPod> jobPods() {
        return jobPods;
    }

    List<Proposal> proposals() {
        return proposals;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public Optional<WaitStatus> waitStatus() {
        return sources.pending.waitStatus(uid).filter(waitStatus -> waitStatus.revision() == job.revision());
    }

    @Override
    public List<Attempt> proposedAttempts() {
        return proposals.stream()
                .filter(proposal -> proposal.revision() == job.revision())
                .map(Proposal::attempt)
                .toList();
    }

    @Override
    public Optional<EndCause> interruption(int attempt) {
        return sources.pending.interruption(uid, attempt);
    }

    @Override
    public Map<Integer, Pod> pods(int attempt) {
        return pods.getOrDefault(attempt, Map.of());
    }

    @Override
    public WorkloadPods workloadPods() {
        return workloadPods;
    }

    @Override
    public ProgramReport program(ProgramKind kind, Attempt attempt, String node) {
        return sources.programs.report(job, kind, attempt, node, now);
    }

    @Override
    public Optional<String> lastWarning(Pod pod) {
        return sources.podApi.lastWarning(pod);
    }

    @Override
    public Map<String, String> drains(AutoDrain.Cause cause) {
        return sources.drains.reasons(cause);
    }

    @Override
    public Optional<String> nodeLoss(String node) {
        return sources.cache.health().loss(node, now);
    }

    @Override
    public boolean isReady(String node) {
        return sources.cache.health().isReady(node);
    }

    @Override
    public Optional<String> cardFault(NodeShare share) {
        return sources.cache.health().cardFault(share);
    }

    @Override
    public Optional<CardVerdict> cardVerdict(int attempt) {
        return sources.cardUse.verdict(uid, attempt);
    }

    @Override
    public boolean isAccountedFor(Attempt attempt) {
        return isCharged(attempt) && sources.recorder.holds(uid, attempt);
    }

    boolean isCharged(Attempt attempt) {
        return sources.checkpoints.stored().covers(uid, attempt);
    }

    @Override
    public boolean runsForOwner(String pod) {
        return sources.cache.runsForOwner(pod, job);
    }

    @Override
    public Duration startDeadline() {
        return sources.startDeadline;
    }

    @Override
    public Rulebook rules() {
        return sources.rules.get();
    }

    @Override
    public Trial tryOut(BatchJob changed, TaskSet tasks) {
        return sources.trials.apply(changed, tasks);
    }
}
