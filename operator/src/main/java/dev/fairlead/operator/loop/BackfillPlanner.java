package dev.fairlead.operator.loop;

import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans the whole queue on a thread of its own, so that planning never holds up a start. */
public final class BackfillPlanner {
    /** A plan of an unchanged cluster still goes stale, as ages grow and jobs overstay. */
    private static final Duration LONGEST_LIFE = Duration.ofSeconds(30);

    /** A snapshot, and what its plan wants of the autoscaler. */
    public record Planned(Snapshot snapshot, Scaling scaling) {}

    private final Scheduler scheduler = new Scheduler();
    private final Wakeup passed = new Wakeup();
    private final Wakeup passNeeded;
    private final SchedulerMeters meters;
    private volatile @Nullable Snapshot latest;
    private volatile Plan plan = Plan.NONE;
    private volatile @Nullable Planned planned;

    public BackfillPlanner(Wakeup passNeeded, SchedulerMeters meters) {
        this.passNeeded = passNeeded;
        this.meters = meters;
    }

    /** Waits for a pass, and plans if that saw a change or the plan is old. */
    public void planWhenDue() throws InterruptedException {
        passed.await(LONGEST_LIFE);
        Snapshot snapshot = latest;
        if (snapshot != null && (planned == null || differ(planned.snapshot, snapshot))) {
            plan();
        }
    }

    public void plan() {
        Snapshot snapshot = latest;
        if (snapshot == null) {
            return;
        }
        meters.stranded(scheduler.strandedGpus(snapshot));
        if (!snapshot.waiting().isEmpty() || plan.size() > 0) {
            plan = meters.timePlan(
                    snapshot,
                    () -> scheduler.plan(
                            snapshot, plan, snapshot.policy().backfill().budget()));
            passNeeded.raise();
        }
        planned = new Planned(snapshot, snapshot.waiting().isEmpty() ? Scaling.NONE : plan.scaling());
    }

    public Optional<Planned> lastPlanned() {
        return Optional.ofNullable(planned);
    }

    public Plan latestPlan() {
        return plan;
    }

    /** The quick pass over the whole queue, checked against the latest plan. */
    List<Decision> decide(Snapshot snapshot) {
        latest = snapshot;
        passed.raise();
        return scheduler.decide(snapshot, plan);
    }

    /** Likewise, but it may leave out jobs that go on waiting. */
    List<Decision> decideChanges(Snapshot snapshot) {
        latest = snapshot;
        passed.raise();
        return scheduler.decideChanges(snapshot, plan);
    }

    /** What the last quick pass decided for these jobs was not carried out. */
    void retract(Collection<JobId> jobs) {
        scheduler.retract(jobs);
    }

    /** Cheap, since what has not changed is the same object. */
    private static boolean differ(Snapshot one, Snapshot other) {
        return Duration.between(one.now(), other.now()).abs().compareTo(LONGEST_LIFE) >= 0
                || !one.waiting().equals(other.waiting())
                || !one.running().equals(other.running())
                || !one.nodes().equals(other.nodes())
                || !one.pools().equals(other.pools())
                || !one.reservations().equals(other.reservations())
                || !one.healthChecks().equals(other.healthChecks())
                || !one.policy().equals(other.policy());
    }
}
