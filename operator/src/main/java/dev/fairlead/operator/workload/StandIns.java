package dev.fairlead.operator.workload;

import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Keeps a stand-in for each group of waiting pods. Several threads may work at once, but only on a complete cache. */
public final class StandIns {
    private static final Logger LOG = Logger.getLogger(StandIns.class);
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);
    private static final Duration AFTER_FAULT = Duration.ofSeconds(30);

    private final GroupQueue queue = new GroupQueue();
    private final Map<GroupKey, GroupState> states = new ConcurrentHashMap<>();
    private final ClusterCache cache;
    private final Workloads workloads;
    private final StandInReconciler reconciler;

    public StandIns(ApiServer server, ClusterCache cache) {
        this.cache = cache;
        this.workloads = cache.workloads();
        this.reconciler = new StandInReconciler(server, cache);
        workloads.listenToGroups(key -> queue.add(key, Instant.EPOCH));
    }

    /** Returns when there may be work. */
    public void await(Instant now) throws InterruptedException {
        queue.await(now, LONGEST_REST);
    }

    /** Looks at one group, and tells whether any was due. */
    public boolean reconcileNext(Instant now) {
        GroupKey key = queue.take(now).orElse(null);
        if (key == null) {
            return false;
        }
        try {
            reconcile(key, now).ifPresent(time -> queue.add(key, time));
        } catch (RuntimeException e) {
            LOG.errorf(e, "The pods of %s/%s cannot be queued", key.namespace(), key.group());
            states.remove(key);
            queue.add(key, now.plus(AFTER_FAULT));
        } finally {
            queue.release(key);
        }
        return true;
    }

    /** Why the pod cannot be queued. */
    Optional<NotQueuedException> problemOf(WaitingPod pod) {
        return Optional.ofNullable(states.get(workloads.keyOf(pod)))
                .map(state -> state.surplus.getOrDefault(pod.uid(), state).problem);
    }

    private Optional<Instant> reconcile(GroupKey key, Instant now) {
        List<WaitingPod> pods = workloads.podsOf(key).stream()
                .filter(pod -> pod.gate().isEmpty())
                .sorted(WaitingPod.RANK_ORDER)
                .toList();
        Optional<Job> standIn = workloads.standInOf(key);
        if (pods.isEmpty() || standIn.filter(Job::isDeleted).isPresent()) {
            states.remove(key);
            return Optional.empty();
        }
        GroupState state = states.computeIfAbsent(key, _ -> new GroupState(now));
        if (standIn.isPresent() && standIn.get().isActive()) {
            state.problem = null;
            // Whatever becomes of the attempt, the pods that are left then get a fresh look.
            state.lookAgainAt(now);
            separateSurplus(standIn.get(), state, now);
            return Optional.of(now.plus(LONGEST_REST));
        }
        state.surplus.clear();
        reconciler.reconcile(key, pods, standIn, state, now);
        return state.nextLook();
    }

    private void separateSurplus(Job job, GroupState group, Instant now) {
        Members members = workloads.membersOf(job);
        List<WaitingPod> surplus =
                Surplus.of(job, members, List.copyOf(cache.pods().ofJob(job.uid())));
        group.surplus.keySet().retainAll(surplus.stream().map(WaitingPod::uid).collect(Collectors.toSet()));
        for (WaitingPod pod : surplus) {
            GroupState own = group.surplus.computeIfAbsent(pod.uid(), _ -> new GroupState(now));
            reconciler.reconcile(GroupKey.alone(pod.pod()), List.of(pod), Optional.empty(), own, now);
        }
    }
}
