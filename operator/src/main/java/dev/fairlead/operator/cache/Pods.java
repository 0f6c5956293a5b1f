package dev.fairlead.operator.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.PodAllocation;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.step.Variables;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** All the cluster's pods, cut down to what scheduling reads: the jobs' by job and by node, and the others by node. */
public final class Pods extends WriteThroughStore<Pod> {
    /** The annotation that tells a gang's pods each other's addresses. */
    public static final String PEERS = "fairlead.dev/peers";

    /** The annotation that tells a script's first agent of its time limit, signals and preemption. */
    public static final String ORDERS = "fairlead.dev/orders";

    /** When one of those two, or the time limit, last changed; empty once the kubelet has been reminded of it. */
    public static final String TOLD = "fairlead.dev/told";

    /** The annotation of a pod that may have been opened to its job's owner, and so has a grant to be revoked. */
    public static final String ACCESS = "fairlead.dev/access";

    /** The annotations that keep the Cluster Autoscaler and Karpenter from ending a pod to empty its node. */
    public static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    public static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    /** The annotation that names the Partition or NodeProfile whose health check a pod runs. */
    public static final String CHECK_OWNER = "fairlead.dev/check-owner";

    /** Whether that check has its node to itself, and then whether it has failed. */
    public static final String CHECK_STATE = "fairlead.dev/check-state";

    /** The annotation that names the pool for whose nodes a placeholder or a marker was made. */
    public static final String SCALED_POOL = "fairlead.dev/scaled-pool";

    private static final int SHA256_DIGITS = 64;

    private final Index<String, JobPod> byJob = new Index<>();
    private final Index<String, JobPod> byNode = new Index<>();
    private final Index<String, Pod> foreignByNode = new Index<>();
    private final Index<String, JobProgramPod> programsByJob = new Index<>();
    private final Index<String, JobProgramPod> programsByNode = new Index<>();
    private final Map<String, JobPod> unstopped = new ConcurrentHashMap<>();
    private final Map<String, JobPod> ofJobs = new HashMap<>();
    private final Map<String, WaitingPod> waiting = new HashMap<>();
    private final List<String> schedulerAliases;
    private final Workloads workloads;
    private final BiConsumer<String, String> jobChanged;

    /** Calls {@code jobChanged} with the namespace and name of a job, when a pod of it, its prolog or its epilog has changed. */
    Pods(List<String> schedulerAliases, Workloads workloads, BiConsumer<String, String> jobChanged) {
        this.schedulerAliases = List.copyOf(schedulerAliases);
        this.workloads = workloads;
        this.jobChanged = jobChanged;
        listen((before, after) -> index(Objects.requireNonNull(after == null ? before : after), after != null));
    }

    /** Whether the pod names Fairlead's scheduler, or an alias of it. */
    public boolean hasOurScheduler(Pod pod) {
        String scheduler = pod.getSpec().getSchedulerName();
        return scheduler != null && (scheduler.equals(Fairlead.SCHEDULER_NAME) || schedulerAliases.contains(scheduler));
    }

    Optional<JobPod> asJobPod(Pod pod) {
        return hasOurScheduler(pod)
                ? PodAllocation.of(pod).map(allocation -> new JobPod(pod, allocation))
                : Optional.empty();
    }

    /** Whether the pod is another's that is yet to be adopted, and could still run. */
    public boolean isWaiting(Pod pod) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        return isQueued(pod) && !annotations.containsKey(PodAllocation.ANNOTATION) && !new PodState(pod).hasStopped();
    }

    /**
     * What the cache keeps of a value of {@link #PEERS}. Each pod of a gang lists all the others, which in a gang of
     * thousands would take hundreds of MiB. A digest is enough to tell whether a pod has the right list.
     */
    public static String cachedPeers(String peers) {
        return peers.length() > SHA256_DIGITS ? Variables.sha256(peers.getBytes(UTF_8)) : peers;
    }

    public Collection<JobPod> ofJob(String jobUid) {
        return byJob.get(jobUid);
    }

    public Collection<JobPod> ofJobsOn(String node) {
        return byNode.get(node);
    }

    /** The pods of the job's prologs and epilogs. */
    public Collection<JobProgramPod> programsOf(String jobUid) {
        return programsByJob.get(jobUid);
    }

    public Collection<JobProgramPod> programsOn(String node) {
        return programsByNode.get(node);
    }

    /** The uids of the jobs that have pods of prologs or epilogs. */
    public Set<String> programOwners() {
        return programsByJob.groups();
    }

    /** The jobs' pods that may have a container running, now or later. */
    public Collection<JobPod> unstopped() {
        return unstopped.values();
    }

    public Collection<Pod> foreignOn(String node) {
        return foreignByNode.get(node);
    }

    /** The uids of the jobs that have pods. */
    public Set<String> owners() {
        return byJob.groups();
    }

    @Override
    protected void trim(Pod pod) {
        super.trim(pod);
        PodTrimmer.trim(pod, isQueued(pod));
    }

    /** A kubelet deletes a pod again once it has stopped it, which moves the time of the deletion past the pod's end. */
    @Override
    protected void carryOver(Pod known, Pod newer) {
        ObjectMeta meta = newer.getMetadata();
        long grace = Objects.requireNonNullElse(meta.getDeletionGracePeriodSeconds(), 0L);
        if (newer.isMarkedForDeletion() && known.getMetadata().getUid().equals(meta.getUid())) {
            new PodState(known)
                    .deletionRequested()
                    .ifPresent(first ->
                            meta.setDeletionTimestamp(first.plusSeconds(grace).toString()));
        }
    }

    private boolean isQueued(Pod pod) {
        return pod.getSpec().getNodeName() == null && hasOurScheduler(pod);
    }

    /** A pod that passes between waiting and a job enters the one index before it leaves the other. */
    private void index(Pod pod, boolean exists) {
        String key = getKey(pod);
        JobPod own = asJobPod(pod).orElse(null);
        if (exists && isWaiting(pod)) {
            indexWaiting(key, new WaitingPod(pod));
            indexOwn(key, null);
            return;
        }
        indexOwn(key, exists ? own : null);
        indexWaiting(key, null);
        if (own != null) {
            return;
        }
        String node = pod.getSpec().getNodeName();
        JobProgramPod program = JobProgramPod.of(pod).orElse(null);
        if (program != null) {
            // It runs in the room of its attempt, so it is no foreign pod.
            programsByJob.set(program.allocation().jobUid(), key, exists ? program : null);
            programsByNode.set(program.allocation().node(), key, exists ? program : null);
            jobChanged.accept(program.jobNamespace(), program.allocation().job());
        } else if (node != null) {
            foreignByNode.set(node, key, exists ? pod : null);
        }
    }

    private void indexWaiting(String key, @Nullable WaitingPod now) {
        WaitingPod before = now == null ? waiting.remove(key) : waiting.put(key, now);
        if (before != null || now != null) {
            workloads.podChanged(before, now);
        }
    }

    /** An adopted pod can lose its allocation and get another, and a watch that is listed anew may skip the first. */
    private void indexOwn(String key, @Nullable JobPod now) {
        JobPod before = now == null ? ofJobs.remove(key) : ofJobs.put(key, now);
        if (now != null) {
            byJob.set(now.allocation().jobUid(), key, now);
            byNode.set(now.allocation().node(), key, now);
        }
        unstopped.compute(key, (_, _) -> now == null || new PodState(now.pod()).hasStopped() ? null : now);
        if (before != null) {
            PodAllocation was = before.allocation();
            if (now == null || !was.node().equals(now.allocation().node())) {
                byNode.set(was.node(), key, null);
            }
            if (now == null || !was.jobUid().equals(now.allocation().jobUid())) {
                byJob.set(was.jobUid(), key, null);
                jobChanged.accept(before.namespace(), was.job());
            }
        }
        if (now != null) {
            jobChanged.accept(now.namespace(), now.allocation().job());
        }
    }
}
