package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Policy;
import dev.fairlead.schedule.AgeAccrual;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Scaling;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.usage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Drives the operator's own {@link Scheduler} from one event to the next. A quick pass follows every submission and
 * every end; fair share and the deep plan are renewed at most once in each interval of virtual time. With pools the
 * plan is also renewed whenever a job is left waiting, since it is the plan that asks for nodes.
 */
public final class Simulation {
    /** The wall clock must have no say in a replay. */
    private static final Duration AMPLE_BUDGET = Duration.ofDays(1);

    private final ReplayNodes nodes;
    private final @Nullable Function<Snapshot, Scaling> otherRule;
    private final Policy policy;
    private final Duration interval;
    private final Scheduler scheduler = new Scheduler();
    private final AgeAccrual accrual = new AgeAccrual();
    private final boolean limitsAccrual;
    private final UsageMeter meter;
    private final SimulatedCluster cluster;
    private Usage usage = Usage.NONE;
    private FairShare fairShare;
    private Plan plan = Plan.NONE;
    private Instant renewalDue = Instant.MIN;

    private Simulation(List<Node> nodes, Autoscaling autoscaling, Policy policy, Duration interval, Instant begin) {
        this.nodes = new ReplayNodes(nodes, autoscaling, begin);
        otherRule = autoscaling.otherRule();
        this.policy = policy;
        this.interval = interval;
        limitsAccrual = AgeAccrual.isLimitedBy(policy);
        meter = new UsageMeter(policy);
        cluster = new SimulatedCluster(policy, meter);
        fairShare = FairTree.rank(policy.accounts(), usage);
    }

    /**
     * Replays the jobs until each has ended or nothing more can happen. The same input gives the same history.
     *
     * @param progress told now and then how many jobs are done with
     */
    public static History replay(
            List<Node> nodes, Policy policy, List<TraceJob> jobs, Duration interval, IntConsumer progress) {
        return replay(nodes, Autoscaling.NONE, policy, jobs, interval, progress);
    }

    /** Likewise on a cluster that grows and shrinks. */
    public static History replay(
            List<Node> nodes,
            Autoscaling autoscaling,
            Policy policy,
            List<TraceJob> jobs,
            Duration interval,
            IntConsumer progress) {
        Instant begin =
                jobs.stream().map(TraceJob::submitted).min(Instant::compareTo).orElse(Instant.EPOCH);
        return new Simulation(nodes, autoscaling, policy, interval, begin).run(jobs, progress);
    }

    private History run(List<TraceJob> jobs, IntConsumer progress) {
        Deque<TraceJob> toCome = new ArrayDeque<>(
                jobs.stream().sorted(Comparator.comparing(TraceJob::submitted)).toList());
        Instant now = Instant.EPOCH;
        Optional<Instant> next = Optional.ofNullable(toCome.peekFirst()).map(TraceJob::submitted);
        while (next.isPresent()) {
            now = next.get();
            nodes.bootUntil(now);
            cluster.endUntil(now);
            while (!toCome.isEmpty() && !toCome.getFirst().submitted().isAfter(now)) {
                cluster.submit(toCome.removeFirst());
            }
            boolean renews = !now.isBefore(renewalDue);
            if (cluster.hasQueue()) {
                pass(now, renews);
            }
            if (nodes.hasPools()) {
                scale(now);
            }
            progress.accept(cluster.settled());
            next = nextEvent(toCome, cluster.hasQueue() && !renews, now);
        }
        return cluster.history(nodes.fixedCapacity(), nodes.history(now));
    }

    private void pass(Instant now, boolean renews) {
        if (renews) {
            usage = meter.read(now);
            fairShare = FairTree.rank(policy.accounts(), usage);
            renewalDue = now.plus(interval);
        }
        decide(now, renews);
    }

    private void decide(Instant now, boolean plans) {
        Snapshot snapshot = snapshot(now);
        if (plans) {
            plan = scheduler.plan(snapshot, plan, AMPLE_BUDGET);
        }
        scheduler.decide(snapshot, plan).forEach(decision -> cluster.carryOut(decision, snapshot.nodes(), now));
        if (limitsAccrual) {
            // The jobs that have started pass their turns on now, and not at the next event.
            var _ = accrual.apply(policy, cluster.waiting(), now);
        }
    }

    private Snapshot snapshot(Instant now) {
        List<WaitingJob> waiting = accrual.apply(policy, cluster.waiting(), now);
        var snapshot =
                new Snapshot(now, policy, usage, fairShare, nodes.present(), List.of(), cluster.running(), waiting);
        return nodes.hasPools() && otherRule == null ? snapshot.withPools(nodes.pools()) : snapshot;
    }

    /** A node that is removed leaves room in its pool, and maybe a slot without a node. */
    private void scale(Instant now) {
        boolean hasShrunk = true;
        while (hasShrunk) {
            hasShrunk = nodes.scale(scaling(now), cluster.running(), now);
        }
    }

    private Scaling scaling(Instant now) {
        if (!cluster.hasQueue()) {
            return Scaling.NONE;
        }
        if (otherRule != null) {
            return otherRule.apply(snapshot(now).withPools(nodes.pools()));
        }
        decide(now, true);
        return plan.scaling();
    }

    private Optional<Instant> nextEvent(Deque<TraceJob> toCome, boolean planIsStale, Instant now) {
        return Stream.of(
                        cluster.nextEnd(),
                        cluster.nextExemptionEnd(),
                        nodes.nextEvent(cluster.forecasts(), now),
                        Optional.ofNullable(toCome.peekFirst()).map(TraceJob::submitted),
                        Optional.of(renewalDue).filter(_ -> planIsStale))
                .flatMap(Optional::stream)
                .min(Instant::compareTo);
    }
}
