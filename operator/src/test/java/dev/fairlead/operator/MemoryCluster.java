package dev.fairlead.operator;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobStatus;
import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.operator.mail.MailSettings;
import dev.fairlead.operator.mail.TestMailSettings;
import dev.fairlead.translation.live.Capacity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What an API server keeps: objects with versions and finalizers, and the changes that watches report. */
final class MemoryCluster extends Clock {
    static final String NAMESPACE = "team";
    static final KubernetesSerialization JSON = new KubernetesSerialization();

    record Change(HasMetadata object, boolean gone, Instant time) {}

    final List<Change> changes = new ArrayList<>();
    final MemoryDevicePlugins plugins = new MemoryDevicePlugins(this);
    final Map<String, String> documents = new HashMap<>();
    final Map<String, JobRow> history = new HashMap<>();
    final Map<Instant, Capacity> capacities = new TreeMap<>();

    /** What the chart says of mail. An operator reads it as it starts. */
    MailSettings mail = TestMailSettings.NO_SERVER;

    private final Map<String, HasMetadata> objects = new LinkedHashMap<>();
    private final Map<String, HasMetadata> watched = new HashMap<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    static KubernetesClientException failure(int code, String reason) {
        return new KubernetesClientException(new StatusBuilder()
                .withCode(code)
                .withReason(reason)
                .withMessage(reason)
                .build());
    }

    static String key(HasMetadata object) {
        return object.getKind() + "/" + object.getMetadata().getName();
    }

    /** Each has 8 CPUs and 2 cards. Jobs of the default partition, main, preempt those of spare. */
    void addTwoNodes() {
        create(Partition.class, "main", "spec: {default: true, image: shell, priorityTier: 2}");
        create(Partition.class, "spare", "spec: {image: shell, priorityTier: 1, preemptMode: Requeue}");
        create(Account.class, "default", "spec: {default: true}");
        create(NodeProfile.class, "default", "spec: {shardsPerGpu: 4, mpsPerGpu: 100}");
        create(SchedulingPolicy.class, "default", "spec: {usage: {halfLife: 0s}, preemption: {by: PartitionTier}}");
        addNode("n1", 8, 2);
        addNode("n2", 8, 2);
    }

    void addNode(String name, int cpus, int cards) {
        update(
                create(Node.class, name, """
                        status: {conditions: [{type: Ready, status: "True"}], allocatable: {cpu: %d, memory: %dGi, pods: 99,
                          fairlead.dev/gpu: %d, fairlead.dev/shard: %d, fairlead.dev/mps: %d, fairlead.dev/health-check: 4}}""".formatted(cpus, 8 * cpus, cards, 4 * cards, 100 * cards)),
                node -> node.getMetadata().getLabels().put(Fairlead.NODE_LABEL, "true"));
        String listed = IntStream.range(0, cards)
                .mapToObj(card -> "{index: %d, uuid: GPU-%s-%1$d, type: h100, memoryMiB: 81920, shards: 4, mps: 100}"
                        .formatted(card, name))
                .collect(Collectors.joining(", "));
        create(GpuInventory.class, name, "status: {cards: [" + listed + "]}");
    }

    <T extends HasMetadata> T create(Class<T> kind, String name, String fields) {
        String namespace = kind == BatchJob.class ? NAMESPACE : "null";
        return create(
                JSON.unmarshal("metadata: {name: %s, namespace: %s}\n%s".formatted(name, namespace, fields), kind));
    }

    <T> List<T> all(Class<T> kind) {
        return objects.values().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    @SuppressWarnings("unchecked")
    <T extends HasMetadata> Optional<T> find(T object) {
        return Optional.ofNullable((T) objects.get(key(object)));
    }

    <T extends HasMetadata> T create(T object) {
        if (objects.containsKey(key(object))) {
            throw failure(409, "AlreadyExists");
        }
        T stored = JSON.clone(object);
        stored.getMetadata().setUid("uid-" + changes.size());
        stored.getMetadata().setGeneration(1L);
        if (stored instanceof BatchJob job) {
            job.setStatus(new BatchJobStatus()); // the CRD's default
        }
        if (stored instanceof Pod pod && pod.getSpec().getNodeName() != null) {
            pod.setStatus(new PodStatusBuilder().withPhase("Pending").build());
        }
        stored.getMetadata().setCreationTimestamp(now.toString());
        return store(stored);
    }

    /** Edits a copy of the latest version, which need not be the one given. */
    @SuppressWarnings("unchecked")
    <T extends HasMetadata> T update(T object, Consumer<T> edit) {
        T next = (T) JSON.clone(latest(object));
        edit.accept(next);
        return store(next);
    }

    /** The copy of this version that operators get to trim. A new one for each of them would double a run's time. */
    HasMetadata asWatched(HasMetadata object) {
        return watched.computeIfAbsent(object.getMetadata().getResourceVersion(), _ -> JSON.clone(object));
    }

    void requireUnchanged(HasMetadata object) {
        String version = latest(object).getMetadata().getResourceVersion();
        if (!version.equals(object.getMetadata().getResourceVersion())) {
            throw failure(409, "Conflict");
        }
    }

    boolean delete(HasMetadata object, Long graceSeconds) {
        HasMetadata latest = objects.get(key(object));
        if (latest != null && !latest.isMarkedForDeletion()) {
            long grace = isLive(latest) ? Objects.requireNonNullElse(graceSeconds, 30L) : 0;
            update(latest, next -> {
                next.getMetadata().setDeletionTimestamp(now.plusSeconds(grace).toString());
                next.getMetadata().setDeletionGracePeriodSeconds(grace);
            });
        }
        return latest != null;
    }

    /** A pod that a kubelet has yet to finish with. */
    static boolean isLive(HasMetadata object) {
        return object instanceof Pod pod
                && pod.getSpec().getNodeName() != null
                && !List.of("Succeeded", "Failed").contains(pod.getStatus().getPhase());
    }

    private HasMetadata latest(HasMetadata object) {
        HasMetadata latest = objects.get(key(object));
        if (latest == null) {
            throw failure(404, "NotFound");
        }
        return latest;
    }

    private <T extends HasMetadata> T store(T object) {
        ObjectMeta metadata = object.getMetadata();
        metadata.setResourceVersion(Integer.toString(changes.size() + 1));
        boolean gone = object.isMarkedForDeletion() && metadata.getFinalizers().isEmpty() && !isLive(object);
        objects.compute(key(object), (_, _) -> gone ? null : object);
        changes.add(new Change(object, gone, now));
        return object;
    }

    void tick() {
        now = now.plusSeconds(1);
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
