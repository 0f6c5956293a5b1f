package dev.fairlead.operator.cache;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.Identity;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.Reservation;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Jobs, policy, nodes, inventories and all pods. It tells the scheduling loop and the job reconciler what changed. */
public final class ClusterCache {
    /** The kinds that together make the policy. */
    private static final List<Class<? extends HasMetadata>> POLICY_KINDS = List.of(
            Partition.class,
            Account.class,
            Qos.class,
            SchedulingPolicy.class,
            Reservation.class,
            Identity.class,
            NodeProfile.class);

    private final Jobs jobs = new Jobs();
    private final WriteThroughStore<Node> nodes = new WriteThroughStore<>();
    private final WriteThroughStore<GpuInventory> inventories = new WriteThroughStore<>();
    private final WriteThroughStore<NodeProfile> profiles = new WriteThroughStore<>();
    private final Map<Class<? extends HasMetadata>, WriteThroughStore<? extends HasMetadata>> policy =
            new LinkedHashMap<>();
    private final Workloads workloads = new Workloads(jobs);
    private final Pods pods;
    private final NodeHealth health;
    private final NodeViews nodeViews;

    private final AtomicLong policyVersion = new AtomicLong();
    private final BiConsumer<String, String> enqueueJob;

    /** Calls {@code changed} when policy, a node or a pod has changed, and {@code enqueueJob} with a namespace and a name. */
    public ClusterCache(Duration nodeLostAfter, Runnable changed, BiConsumer<String, String> enqueueJob) {
        this(nodeLostAfter, List.of(), changed, enqueueJob);
    }

    /** Pods whose scheduler has one of the aliases count as Fairlead's. */
    public ClusterCache(
            Duration nodeLostAfter,
            List<String> schedulerAliases,
            Runnable changed,
            BiConsumer<String, String> enqueueJob) {
        this.enqueueJob = enqueueJob;
        workloads.listenToMembers(job -> enqueueJob.accept(job.namespace(), job.name()));
        this.health = new NodeHealth(nodes, inventories, nodeLostAfter);
        this.pods = new Pods(schedulerAliases, workloads, (namespace, job) -> {
            enqueueJob.accept(namespace, job);
            changed.run();
        });
        this.nodeViews = new NodeViews(nodes, inventories, profiles, pods, changed);

        inventories.listen((before, after) -> enqueueJobsOn(WriteThroughStore.nameOf(before, after)));
        nodes.listen((before, after) -> {
            if (after == null) {
                enqueueJobsOn(WriteThroughStore.nameOf(before, null));
            }
        });
        for (var kind : POLICY_KINDS) {
            WriteThroughStore<? extends HasMetadata> store =
                    kind == NodeProfile.class ? profiles : new WriteThroughStore<>();
            store.listen((before, after) -> {
                if (!Objects.equals(generation(before), generation(after))) {
                    policyVersion.incrementAndGet();
                    changed.run();
                }
            });
            policy.put(kind, store);
        }
    }

    /** The stores that need an informer, by kind. The jobs' is fed by their controller's. */
    public Map<Class<? extends HasMetadata>, WriteThroughStore<? extends HasMetadata>> watched() {
        var watched = new LinkedHashMap<>(policy);
        watched.put(Node.class, nodes);
        watched.put(GpuInventory.class, inventories);
        watched.put(Pod.class, pods);
        return watched;
    }

    public Jobs jobs() {
        return jobs;
    }

    /** Whether the pod of that name, in the job's namespace, is of a job that has the same owner. */
    public boolean runsForOwner(String podName, Job child) {
        BatchJob job = child.resource();
        String namespace = child.namespace();
        return Optional.ofNullable(pods.find(namespace, podName))
                .flatMap(pods::asJobPod)
                .filter(pod -> jobs.has(pod.allocation().jobUid()))
                .map(pod -> jobs.find(namespace, pod.allocation().job()))
                .filter(parent -> Objects.equals(parent.getSpec().user, job.getSpec().user)
                        || (job.getStatus().user != null && job.getStatus().user.equals(parent.getStatus().user)))
                .isPresent();
    }

    public WriteThroughStore<Node> nodes() {
        return nodes;
    }

    public WriteThroughStore<GpuInventory> inventories() {
        return inventories;
    }

    public WriteThroughStore<NodeProfile> profiles() {
        return profiles;
    }

    public NodeViews nodeViews() {
        return nodeViews;
    }

    public Pods pods() {
        return pods;
    }

    public Workloads workloads() {
        return workloads;
    }

    public NodeHealth health() {
        return health;
    }

    /** Rises whenever the spec of a policy object changes. Read it before {@link #policyObjects}. */
    public long policyVersion() {
        return policyVersion.get();
    }

    public List<HasMetadata> policyObjects() {
        return policy.values().stream()
                .<HasMetadata>flatMap(store -> store.all().stream())
                .toList();
    }

    public void enqueueJobsOn(String node) {
        pods.ofJobsOn(node)
                .forEach(pod ->
                        enqueueJob.accept(pod.namespace(), pod.allocation().job()));
    }

    private static @Nullable Long generation(@Nullable HasMetadata object) {
        return object == null ? null : object.getMetadata().getGeneration();
    }
}
