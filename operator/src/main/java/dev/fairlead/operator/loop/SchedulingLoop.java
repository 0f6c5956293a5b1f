package dev.fairlead.operator.loop;

import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.loop.PendingDecisions.Proposal;
import dev.fairlead.operator.pool.PoolMembership;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.usage.Accountant;
import dev.fairlead.operator.usage.Checkpoints;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The passes of the one thread that commits decisions. It never waits for the API server: it posts what it decides in
 * {@link PendingDecisions}, and enqueues the jobs that have something to store.
 */
public final class SchedulingLoop {
    /** Whom a pass tells that there is something to store. */
    public record Listeners(Consumer<Job> job, Runnable policy) {}

    /** What the operator keeps in ConfigMaps. */
    public record Stores(JobNumbers numbers, Checkpoints checkpoints, EndedJobs endedJobs) {}

    /** Where checks are left: those that a preemption waits for, and the repeats of those that were refused. */
    public record Checks(LaunchChecks first, LaunchChecks repeated) {}

    private final ClusterCache cache;
    private final JobChanges changes;
    private final PendingDecisions pending;
    private final Checkpoints checkpoints;
    private final BackfillPlanner planner;
    private final SchedulerMeters meters;
    private final Listeners listeners;
    private final JobQueue queue;
    private final Accountant accountant;
    private final Snapshots snapshots;
    private final IdleNodeHolds holds;
    private final PreemptionGate gate;
    private final FullPasses fullPasses = new FullPasses();

    /** Jobs whose status does not yet say why they wait. A pass that fails leaves them to the next. */
    private final Set<Job> outdated = new LinkedHashSet<>();

    /** Jobs in the waiting list of which core has said nothing yet. */
    private final Set<QueuedJob> unanswered = new HashSet<>();

    private boolean hurried;

    private long passes;
    private long finishedPass;
    private @Nullable PolicyVersion policy;
    private volatile @Nullable PassResult result;

    public SchedulingLoop(
            ClusterCache cache,
            JobChanges changes,
            PendingDecisions pending,
            Stores stores,
            BackfillPlanner planner,
            Checks checks,
            IdleNodeHolds holds,
            PoolMembership pools,
            SchedulerMeters meters,
            Listeners listeners) {
        this.cache = cache;
        this.changes = changes;
        this.pending = pending;
        this.checkpoints = stores.checkpoints;
        this.planner = planner;
        this.meters = meters;
        this.listeners = listeners;
        this.queue = new JobQueue(stores.numbers, stores.endedJobs);
        this.accountant = new Accountant(checkpoints);
        this.snapshots = new Snapshots(cache, holds, pools);
        this.holds = holds;
        this.gate = new PreemptionGate(queue, cache.pods(), checks.first, checks.repeated);
    }

    public void pass(Instant now) {
        if (passes++ > finishedPass) {
            queue.reconsiderAll();
        }
        PolicyVersion policy = readPolicy(now);
        WaitStatuses waits = new WaitStatuses(pending, policy.rules(), outdated);
        ingestChanges();
        gate.review(now);
        enqueueChanged(policy.rules(), waits, now);
        List<Run> owing = queue.takeOwing(checkpoints.stored());
        Usage usage = accountant.charge(policy.rules().policy(), owing, queue.isAllReviewed(), now);
        PassResult seen = snapshots.take(policy, usage, owing, queue.waiting().snapshot(), now);
        publish(seen);
        List<Decision> decisions = decide(seen.snapshot());
        Set<JobId> heldBack = gate.heldBack(decisions, result().rules().policy(), now);
        planner.retract(heldBack);
        Set<Job> urgent = commit(decisions, heldBack, waits, now);
        enqueueWrites(urgent, owing);
        finishedPass = passes;
    }

    /** Whether a new job is waiting for its first answer, so that the next pass should come soon. */
    public boolean isHurried() {
        return hurried;
    }

    /** That of the latest pass; there must have been one. */
    public PassResult result() {
        return Objects.requireNonNull(result);
    }

    /** For any thread: what the latest pass that looked at the job made of it. */
    public Optional<JobReading> lastReading(String uid) {
        return queue.find(uid).flatMap(job -> job.candidacy.lastReading());
    }

    private PolicyVersion readPolicy(Instant now) {
        long version = cache.policyVersion();
        if (policy == null || policy.version() != version) {
            policy = PolicyVersion.of(version, cache.policyObjects());
            accountant.importUsage(policy.rules().policy(), policy.rules().importedUsage(), now);
            accountant.importUsage(policy.rules().policy(), policy.rules().importedBudgets(), now);
            queue.reconsiderAll();
            fullPasses.demand();
        }
        return policy;
    }

    private void ingestChanges() {
        changes.drainTo(change -> {
            queue.apply(change);
            if (change instanceof JobChange.Removed(String uid)) {
                pending.forget(uid);
            }
        });
        queue.numberArrivals();
    }

    private void enqueueChanged(Rulebook rules, WaitStatuses waits, Instant now) {
        PreEnqueue checks = new PreEnqueue(rules, cache::runsForOwner, cache.workloads(), now);
        for (QueuedJob job : queue.takeChanged(now)) {
            if (waits.post(job, queue.enqueue(job, checks))) {
                unanswered.remove(job);
            } else {
                unanswered.add(job);
            }
        }
        queue.duplicates().forEach(waits::postDuplicate);
    }

    private void publish(PassResult next) {
        PassResult before = result;
        result = next;
        if (before != null && !before.readsAs(next)) {
            listeners.policy.run();
        }
    }

    /** A newcomer that can start needs no full pass, and should not wait for one. */
    private List<Decision> decide(Snapshot snapshot) {
        if (fullPasses.isDue(snapshot, hurried)) {
            fullPasses.made(snapshot.now());
            unanswered.clear();
            hurried = false;
            // A new leader's quick pass has slots only for the head of the queue.
            boolean isPlanned =
                    snapshot.waiting().isEmpty() || !planner.latestPlan().equals(Plan.NONE);
            List<Decision> all = planner.decide(snapshot);
            if (isPlanned) {
                holds.grant(snapshot, all);
            }
            return all;
        }
        List<Decision> decisions = planner.decideChanges(snapshot);
        decisions.forEach(decision -> unanswered.remove(queue.get(decision.job())));
        hurried = !unanswered.isEmpty();
        return decisions;
    }

    /** Returns the jobs that are to start or stop. */
    private Set<Job> commit(List<Decision> decisions, Set<JobId> heldBack, WaitStatuses waits, Instant now) {
        Set<Job> urgent = new LinkedHashSet<>();
        List<Decision.Start> starts = new ArrayList<>();
        for (Decision decision : decisions) {
            switch (decision) {
                case Decision.Start start -> starts.add(start);
                case Decision.Wait wait -> {
                    QueuedJob job = queue.get(wait.job());
                    if (job.candidacy.noteAnswer(wait, passes)) {
                        waits.postAnswer(job);
                    }
                }
                case Decision.Preempt preempt when heldBack.contains(preempt.job()) -> {}
                case Decision.Preempt preempt ->
                    preempt.victims().forEach(victim -> urgent.add(preempt(victim, preempt.job(), now)));
            }
        }
        for (Decision.Start start : starts) {
            QueuedJob job = queue.get(start.job());
            // The status that stores a start needs the job's number and defaults, so those are posted first.
            waits.postAnswer(job);
            if (!heldBack.contains(start.job()) && PreEnqueue.hasRoomInStatus(job)) {
                pending.propose(
                        job.job().uid(),
                        new Proposal(
                                job.job().revision(),
                                queue.propose(job, start, result().rules().policy(), now)));
                meters.started(start, queue.waiting().get(start.job()), now);
                urgent.add(job.job());
            }
        }
        return urgent;
    }

    private Job preempt(Decision.Victim victim, JobId preemptor, Instant now) {
        QueuedJob job = queue.get(victim.job());
        for (Run run : job.runs()) {
            if (run.isActive() && run.job().id().equals(victim.job())) {
                Attempt attempt = run.attempt();
                String why = attempt.preemptibleFor()
                        .map(warning -> " " + warning.finding())
                        .orElse("");
                EndCause cause = EndCause.preemption(
                        "It made room for job " + preemptor + "." + why, victim.requeue(), victim.grace());
                job.preempt(attempt, now.plus(cause.grace(attempt.timeToLeave())));
                pending.interrupt(run.jobUid(), attempt.number(), cause);
                meters.preempted(attempt.assignment().partition());
            }
        }
        return job.job();
    }

    /** After the first pass every job is reconciled in its turn, so only those that hold something go ahead. */
    private void enqueueWrites(Set<Job> urgent, List<Run> owing) {
        Set<Job> jobs = new LinkedHashSet<>(urgent);
        if (pending.isAfterFirstPass()) {
            jobs.addAll(outdated);
        } else {
            owing.stream()
                    .filter(Run::isActive)
                    .forEach(run -> queue.find(run.jobUid()).map(QueuedJob::job).ifPresent(jobs::add));
            pending.noteFirstPass();
        }
        outdated.clear();
        jobs.forEach(listeners.job);
    }
}
