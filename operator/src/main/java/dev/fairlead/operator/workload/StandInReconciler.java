package dev.fairlead.operator.workload;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.WorkloadSpec;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.GroupKey;
import dev.fairlead.operator.cache.Members;
import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Gives one group that is not running the stand-in that its pods call for. */
final class StandInReconciler {
    private static final Logger LOG = Logger.getLogger(StandInReconciler.class);

    /** How long the watch may take to report a write before it is made again. */
    private static final Duration WATCH_LAG = Duration.ofSeconds(5);

    private final Workloads workloads;
    private final StandInSpecs specs;
    private final StandInApi api;

    StandInReconciler(ApiServer server, ClusterCache cache) {
        this.workloads = cache.workloads();
        this.specs = new StandInSpecs(server, cache);
        this.api = new StandInApi(server, cache.jobs());
    }

    /** The pods have no gates, and are in the order of ranks. The state says when to look again. */
    void reconcile(GroupKey key, List<WaitingPod> pods, Optional<Job> standIn, GroupState state, Instant now) {
        if (state.sentName != null && api.exists(key.namespace(), state.sentName)) {
            state.sentName = null;
        }
        if (!state.beginLook(pods, standIn, now)) {
            return;
        }
        try {
            try {
                if (standIn.isPresent()) {
                    revise(key, pods, standIn.get(), state, now);
                } else {
                    create(key, pods, state, now);
                }
                state.problem = null;
            } catch (NotQueuedException problem) {
                state.problem = problem;
                state.backOff(now);
                if (problem.why == NotQueuedException.Cause.ANNOTATION) {
                    standIn.ifPresent(api::withdraw);
                }
            }
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isConflict(e)) {
                LOG.warnf("The stand-in of %s/%s must wait: %s", key.namespace(), key.group(), e.getMessage());
            }
            state.backOff(now);
        }
    }

    private void create(GroupKey key, List<WaitingPod> pods, GroupState state, Instant now) {
        pods.forEach(AnnotatedTerms::refuseStrayAnnotations);
        boolean comesAgain = !workloads.standInsOf(key).isEmpty();
        Optional<BatchJobSpec> wanted =
                comesAgain && !api.isCurrent(pods.getFirst()) ? Optional.empty() : specs.of(key, pods);
        if (wanted.isEmpty()) {
            state.backOff(now);
            return;
        }
        WorkloadSpec workload = Objects.requireNonNull(wanted.get().workload);
        if (!isComplete(workload, pods) && isForming(state, now)) {
            return;
        }
        String name = state.sentName == null ? api.freeName(key.namespace(), workload) : state.sentName;
        // The watch may have brought a stand-in meanwhile, whose name has just been passed over.
        if (workloads.standInOf(key).isEmpty()) {
            state.sentName = name;
            api.create(key.namespace(), name, wanted.get());
            state.formingUntil = now.plus(GroupState.FORMING);
        }
        state.lookAgainAt(now.plus(WATCH_LAG));
    }

    private void revise(GroupKey key, List<WaitingPod> pods, Job job, GroupState state, Instant now) {
        WorkloadSpec stored = job.workload().orElseThrow();
        Members members = new Members(stored, pods);
        boolean couldStart = members.lack().isEmpty();
        // A claim may have been bound to a volume since its pod's predecessor was queued.
        if (couldStart
                && pods.size() == stored.size()
                && pods.stream().allMatch(pod -> pod.claims().isEmpty())) {
            return;
        }
        WorkloadSpec wanted = specs.of(key, pods).map(spec -> spec.workload).orElse(null);
        if (wanted == null) {
            state.backOff(now);
            return;
        }
        boolean complete = isComplete(wanted, pods);
        if (!complete) {
            state.backOff(now);
            if (!couldStart && isForming(state, now)) {
                return;
            }
        }
        if (!wanted.revision().equals(stored.revision()) || wanted.replacesPods() != stored.replacesPods()) {
            // The pods of a requeued job come back one by one, and the one with the annotations may be the last.
            if (complete || job.lastAttempt() == 0) {
                api.withdraw(job);
                state.lookAgainAt(now.plus(WATCH_LAG));
            }
        } else if (!wanted.equals(stored)) {
            var _ = api.update(job, wanted);
            state.formingUntil = now.plus(GroupState.FORMING);
        }
    }

    private static boolean isComplete(WorkloadSpec workload, List<WaitingPod> pods) {
        return new Members(workload, pods).lack().isEmpty();
    }

    private static boolean isForming(GroupState state, Instant now) {
        if (!now.isBefore(state.formingUntil)) {
            return false;
        }
        // An owner's status can be a moment behind its pods, and nothing tells when it catches up.
        state.backOff(now);
        state.lookAgainAt(state.formingUntil);
        return true;
    }
}
