package dev.fairlead.operator.loop;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Outage;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.fairshare.FairTree;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.pool.PoolMembership;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.policy.Policy;
import dev.fairlead.schedule.AgeAccrual;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts together what core looks at, working out again only what has changed. */
final class Snapshots {
    private final ClusterCache cache;
    private final IdleNodeHolds holds;
    private final PoolMembership pools;
    private final ReservationCache reservations = new ReservationCache();
    private final AgeAccrual accrual = new AgeAccrual();
    private @Nullable Ranking ranking;

    private record Ranking(Policy policy, Usage usage, FairShare fairShare) {}

    private record AttemptKey(String jobUid, int number) {}

    Snapshots(ClusterCache cache, IdleNodeHolds holds, PoolMembership pools) {
        this.pools = pools;
        this.cache = cache;
        this.holds = holds;
    }

    PassResult take(PolicyVersion version, Usage usage, List<Run> runs, List<WaitingJob> offered, Instant now) {
        Policy policy = version.rules().policy();
        List<WaitingJob> waiting = accrual.apply(policy, offered, now);
        List<Run> active = runs.stream().filter(Run::isActive).toList();
        List<RunningJob> running = active.stream().map(Run::job).toList();
        PoolMembership.Sorted sorted = pools.sort(version.rules().pools(), nodes(active, runs), running, now);
        FairShare fairShare = rank(policy, usage).fairShare;
        Snapshot snapshot = reservations.enterInto(
                new Snapshot(
                        now,
                        policy,
                        usage,
                        fairShare,
                        sorted.nodes(),
                        List.of(),
                        running,
                        waiting,
                        holds.heldNodes(),
                        sorted.pools()),
                version);
        return new PassResult(version, snapshot, reservations.readings());
    }

    @SuppressWarnings("ReferenceEquality") // Both stay the same object until they change, and are large.
    private Ranking rank(Policy policy, Usage usage) {
        if (ranking == null || ranking.policy != policy || ranking.usage != usage) {
            ranking = new Ranking(policy, usage, FairTree.rank(policy.accounts(), usage));
        }
        return ranking;
    }

    /**
     * A pod that has outlived its attempt, as on a node that was cut off, keeps its whole node out of use. So does an epilog
     * that such an attempt owes.
     */
    private List<Node> nodes(List<Run> active, List<Run> all) {
        Set<AttemptKey> known = new HashSet<>();
        active.forEach(
                run -> known.add(new AttemptKey(run.jobUid(), run.attempt().number())));
        Map<String, String> lingering = new HashMap<>();
        for (Run run : all) {
            if (!run.isActive()) {
                for (String node : run.attempt().programs().epilogNodes()) {
                    lingering.put(node, "the epilog of job " + run.job().id() + " has yet to end");
                }
            }
        }
        for (JobPod pod : cache.pods().unstopped()) {
            if (!known.contains(
                    new AttemptKey(pod.allocation().jobUid(), pod.allocation().attempt()))) {
                lingering.put(
                        pod.allocation().node(),
                        "pod " + pod.namespace() + "/" + pod.name() + " of an earlier attempt has yet to stop");
            }
        }
        return cache.nodeViews().refresh().stream()
                .map(node -> {
                    String cause = lingering.get(node.name());
                    return cause == null || node.outage() != null
                            ? node
                            : node.toBuilder().outage(Outage.down(cause)).build();
                })
                .toList();
    }
}
