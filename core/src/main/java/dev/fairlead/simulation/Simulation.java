package dev.fairlead.simulation;

import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.policy.Policy;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.AgeAccrual;
import dev.fairlead.schedule.Plan;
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
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Drives the operator's own {@link Scheduler} from one event to the next. A quick pass follows every submission and
 * every end; fair share and the deep plan are renewed at most once in each interval of virtual time.
 */
public final class Simulation {
    /** The wall clock must have no say in a replay. */
    private static final Duration AMPLE_BUDGET = Duration.ofDays(1);

    private final List<Node> nodes;
    private final Policy policy;
    private final Duration interval;
    private final Scheduler scheduler = new Scheduler();
    private final AgeAccrual accrual = new AgeAccrual();
    private final boolean limitsAccrual;
    private final Meter meter;
    private final SimulatedCluster cluster;
    private Usage usage = Usage.NONE;
    private FairShare fairShare;
    private Plan plan = Plan.NONE;
    private Instant renewalDue = Instant.MIN;

    private Simulation(List<Node> nodes, Policy policy, Duration interval) {
        this.nodes = List.copyOf(nodes);
        this.policy = policy;
        this.interval = interval;
        limitsAccrual = AgeAccrual.isLimitedBy(policy);
        meter = new Meter(policy);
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
        return new Simulation(nodes, policy, interval).run(jobs, progress);
    }

    private History run(List<TraceJob> jobs, IntConsumer progress) {
        Deque<TraceJob> toCome = new ArrayDeque<>(
                jobs.stream().sorted(Comparator.comparing(TraceJob::submitted)).toList());
        Optional<Instant> next = nextEvent(toCome, false);
        while (next.isPresent()) {
            Instant now = next.get();
            cluster.endUntil(now);
            while (!toCome.isEmpty() && !toCome.getFirst().submitted().isAfter(now)) {
                cluster.submit(toCome.removeFirst());
            }
            boolean renews = !now.isBefore(renewalDue);
            if (cluster.hasQueue()) {
                pass(now, renews);
            }
            progress.accept(cluster.settled());
            next = nextEvent(toCome, cluster.hasQueue() && !renews);
        }
        return cluster.history(capacity());
    }

    private void pass(Instant now, boolean renews) {
        if (renews) {
            usage = meter.read(now);
            fairShare = FairTree.rank(policy.accounts(), usage);
            renewalDue = now.plus(interval);
        }
        List<WaitingJob> waiting = accrual.apply(policy, cluster.waiting(), now);
        var snapshot = new Snapshot(now, policy, usage, fairShare, nodes, List.of(), cluster.running(), waiting);
        if (renews) {
            plan = scheduler.plan(snapshot, plan, AMPLE_BUDGET);
        }
        scheduler.decide(snapshot, plan).forEach(decision -> cluster.carryOut(decision, now));
        if (limitsAccrual) {
            // The jobs that have started pass their turns on now, and not at the next event.
            var _ = accrual.apply(policy, cluster.waiting(), now);
        }
    }

    private Optional<Instant> nextEvent(Deque<TraceJob> toCome, boolean planIsStale) {
        return Stream.of(
                        cluster.nextEnd(),
                        cluster.nextExemptionEnd(),
                        Optional.ofNullable(toCome.peekFirst()).map(TraceJob::submitted),
                        Optional.of(renewalDue).filter(_ -> planIsStale))
                .flatMap(Optional::stream)
                .min(Instant::compareTo);
    }

    private Tres capacity() {
        Tres.Builder all = Tres.builder().nodes(nodes.size());
        for (Node node : nodes) {
            all.cpus(Math.floor(node.allocatable().cpuMillis() / 1000.0))
                    .gres("gpu", null, node.cards().size());
        }
        return all.build();
    }
}
