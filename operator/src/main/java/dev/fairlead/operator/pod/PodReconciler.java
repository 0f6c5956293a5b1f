package dev.fairlead.operator.pod;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.Fairlead;
import dev.fairlead.operator.cache.JobPod;
import dev.fairlead.operator.cache.NodeHealth;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.Lifecycle;
import dev.fairlead.operator.lifecycle.NodeTimeLimit;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.step.GzippedText;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.EndReason;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings a job's pods into line with its stored status. Every step can be repeated, and none deletes by force. */
public final class PodReconciler {
    /** Keeps a pod until its job's status says how it ended, and until its containers are known to have stopped. */
    static final String FINALIZER = Fairlead.GROUP + "/allocation";

    /** Finished pods are kept for their logs; an array keeps its latest so many. */
    private static final int MOST_KEPT = 1000;

    private static final Duration SECOND_WRITE_AFTER = Duration.ofSeconds(3);

    private final PodApi api;
    private final Pods pods;
    private final NodeHealth health;
    private final PodLauncher launcher;
    private final Supplier<Rulebook> rules;

    public PodReconciler(PodApi api, Pods pods, NodeHealth health, PodLauncher launcher, Supplier<Rulebook> rules) {
        this.api = api;
        this.pods = pods;
        this.health = health;
        this.launcher = launcher;
        this.rules = rules;
    }

    /**
     * Creates, stops and lets go of the job's pods. Returns the API server's refusals, by attempt.
     *
     * @param observed the pods from which the status was made. In the cache one may have been bound since, and its
     *     deletion is to fail for that.
     */
    public Map<Integer, EndCause> align(Job job, Collection<JobPod> observed, Instant now) {
        TreeMap<Integer, List<JobPod>> byAttempt =
                observed.stream().collect(groupingBy(pod -> pod.allocation().attempt(), TreeMap::new, toList()));
        Map<Integer, EndCause> refusals = new ConcurrentHashMap<>();
        // An array may have hundreds of pods to make or to let go of, which would be slow one by one.
        List<Runnable> writes = new ArrayList<>();
        for (Attempt attempt : job.attempts()) {
            if (!attempt.isActive() || attempt.programs().inProlog()) {
                continue;
            }
            List<JobPod> gang = Objects.requireNonNullElse(byAttempt.remove(attempt.number()), List.of());
            if (attempt.ending().isEmpty()) {
                gang.forEach(pod -> passOnTimeLimit(pod.pod(), attempt.timeLimit(), now));
            }
            if (Lifecycle.awaitsRetry(attempt, gang.stream().map(pod -> new PodState(pod.pod())), now)) {
                continue;
            }
            if (job.isScript() && attempt.start().isPresent() && !needsKubelet(attempt, gang, now)) {
                gang.stream()
                        .filter(pod -> pod.allocation().rank() == 0)
                        .forEach(pod -> sendOrders(pod.pod(), attempt, now));
            } else if (attempt.state() instanceof Attempt.Stopping) {
                boolean overdue = job.isScript()
                        && attempt.endsFor(EndReason.PREEMPTED)
                        && !now.isBefore(Lifecycle.overdueAt(attempt));
                gang.forEach(
                        pod -> stop(pod.pod(), overdue ? 0 : attempt.grace().toSeconds(), attempt.wasRefused()));
            } else if (attempt.state() instanceof Attempt.Starting) {
                if (gang.size() == attempt.nodes().size()) {
                    introduce(gang, now);
                } else {
                    writes.add(() -> launcher.launch(job, attempt, gang)
                            .ifPresent(refusal -> refusals.put(attempt.number(), refusal)));
                }
            }
        }
        writes.addAll(retirements(byAttempt.descendingMap().values()));
        api.runAll(writes);
        return refusals;
    }

    /**
     * Changes each pod once more, a moment after it was told something. Now and then a kubelet misses the first change,
     * and would bring the pod's files up to date only a minute later. Returns when to come back for that.
     */
    public Optional<Instant> remind(Job job, Instant now) {
        List<Instant> later = new ArrayList<>();
        for (JobPod pod : List.copyOf(pods.ofJob(job.uid()))) {
            String told = pod.pod().getMetadata().getAnnotations().getOrDefault(Pods.TOLD, "");
            if (!told.isEmpty() && !new PodState(pod.pod()).hasStopped()) {
                Instant due = Instant.parse(told).plus(SECOND_WRITE_AFTER);
                if (now.isBefore(due)) {
                    later.add(due);
                } else {
                    api.annotate(pod.pod(), Map.of(Pods.TOLD, ""));
                }
            }
        }
        return later.stream().min(Instant::compareTo);
    }

    /** Lets the job's owner into the pod until it is let go, or says why not. */
    public Optional<String> grantAccess(Job job, Pod pod) {
        return api.access().grant(job, pod, rules.get().people());
    }

    /** Lets go of a pod whose job is gone. */
    public void retireOrphan(JobPod pod) {
        retire(pod.pod(), true);
    }

    /** Tells a gang's pods each other's addresses, which lets them go on, once all are waiting for just that. */
    private void introduce(List<JobPod> gang, Instant now) {
        if (!gang.stream().map(pod -> pod.pod().getStatus()).allMatch(PodReconciler::isAtTheGate)) {
            return;
        }
        String hosts = GzippedText.encodeIfLong(gang.stream()
                .sorted(Comparator.comparingInt(pod -> pod.allocation().rank()))
                .map(pod -> pod.pod().getStatus().getPodIP() + " "
                        + pod.allocation().node() + " #" + fingerprint(pod.pod()) + "\n")
                .collect(joining()));
        String cached = Pods.cachedPeers(hosts);
        for (JobPod pod : gang) {
            if (!cached.equals(pod.pod().getMetadata().getAnnotations().get(Pods.PEERS))) {
                api.annotate(pod.pod(), Map.of(Pods.PEERS, hosts, Pods.TOLD, now.toString()));
            }
        }
    }

    /** Of the key that a script job's pod has made. */
    private static String fingerprint(Pod pod) {
        return pod.getStatus().getInitContainerStatuses().stream()
                .filter(init -> PodState.SETUP.equals(init.getName())
                        && init.getState() != null
                        && init.getState().getTerminated() != null)
                .map(init -> String.valueOf(init.getState().getTerminated().getMessage()))
                .filter(words -> words.matches("\\p{XDigit}+"))
                .collect(joining());
    }

    /** A script that is preempted is stopped by its own agent, which can warn it first and leaves its log. */
    private static boolean needsKubelet(Attempt attempt, List<JobPod> gang, Instant now) {
        return attempt.ending().isPresent()
                && (!attempt.endsFor(EndReason.PREEMPTED)
                        || !now.isBefore(Lifecycle.overdueAt(attempt))
                        || gang.stream()
                                .noneMatch(pod -> pod.allocation().rank() == 0 && new PodState(pod.pod()).hasRun()));
    }

    private void sendOrders(Pod pod, Attempt attempt, Instant now) {
        String orders =
                AgentParts.orders(attempt, Duration.ofSeconds(ownGrace(pod))).toString();
        if (!orders.equals(pod.getMetadata().getAnnotations().getOrDefault(Pods.ORDERS, ""))
                && !new PodState(pod).hasStopped()) {
            api.annotate(pod, Map.of(Pods.ORDERS, orders, Pods.TOLD, now.toString()));
        }
    }

    private void passOnTimeLimit(Pod pod, TimeLimit limit, Instant now) {
        PodState state = new PodState(pod);
        if (state.timeLimit().filter(told -> !told.limit().equals(limit)).isPresent() && !state.hasStopped()) {
            state.startTime()
                    .map(start -> NodeTimeLimit.countedFrom(start, limit).toString())
                    .ifPresent(text ->
                            api.annotate(pod, Map.of(NodeTimeLimit.ANNOTATION, text, Pods.TOLD, now.toString())));
        }
    }

    static long ownGrace(Pod pod) {
        return Objects.requireNonNullElse(pod.getSpec().getTerminationGracePeriodSeconds(), 0L);
    }

    private static boolean isAtTheGate(@Nullable PodStatus status) {
        return status != null
                && status.getPodIP() != null
                && status.getInitContainerStatuses().stream()
                        .anyMatch(init -> PodState.GATE.equals(init.getName())
                                && init.getState() != null
                                && init.getState().getWaiting() == null);
    }

    /**
     * A deadline in the past makes the kubelet send TERM and, after the pod's grace, KILL, and it leaves the pod and
     * its log. Only deletion can give a longer grace than the pod was created with.
     */
    private void stop(Pod pod, long graceSeconds, boolean refused) {
        PodState state = new PodState(pod);
        if (state.hasStopped() || state.haveContainersEnded() || pod.isMarkedForDeletion()) {
            return;
        }
        if (refused && !state.hasRun()) {
            // If it has been bound meanwhile, the refusal is about to be withdrawn.
            api.deleteUnchanged(pod);
        } else if (graceSeconds > ownGrace(pod)) {
            api.delete(pod, graceSeconds);
        } else if (!state.hasRun()) {
            api.delete(pod, null);
        } else if (!state.isExpired()) {
            api.expire(pod);
        }
    }

    /** Takes the pods of the attempts that are over, the latest first. */
    private List<Runnable> retirements(Collection<List<JobPod>> gangs) {
        List<Runnable> writes = new ArrayList<>();
        int kept = 0;
        for (List<JobPod> gang : gangs) {
            for (JobPod pod : gang) {
                PodState state = new PodState(pod.pod());
                boolean keep = kept < MOST_KEPT && state.hasRun();
                boolean retired = keep && state.hasStopped() && !pod.pod().hasFinalizer(FINALIZER);
                if (!retired) {
                    writes.add(() -> retire(pod.pod(), keep));
                }
            }
            kept += gang.size();
        }
        return writes;
    }

    /** A pod that outlives its attempt, as on a node that is cut off, is deleted, and held until it has stopped. */
    private void retire(Pod pod, boolean keep) {
        PodState state = new PodState(pod);
        String node = state.node();
        boolean stopped = state.hasStopped() || (node != null && health.isGone(node));
        if (stopped && pod.hasFinalizer(FINALIZER)) {
            api.access().revoke(pod);
            api.removeFinalizer(pod, FINALIZER);
        }
        if (!pod.isMarkedForDeletion() && !(stopped && keep)) {
            api.delete(pod, null);
        }
    }
}
