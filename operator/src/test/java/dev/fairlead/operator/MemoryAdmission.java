package dev.fairlead.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What the API server checks of a new pod in a {@link MemoryCluster}, and the objects that no watch reports. */
final class MemoryAdmission {
    /** The namespace's quota of CPUs, if it has one. */
    Integer cpuQuota;

    /** Why every new pod is forbidden, if it is. */
    String forbidden;

    /** Narrows that to some pods. */
    Predicate<Pod> forbiddenIf = _ -> true;

    int dryRuns;

    private final MemoryCluster cluster;
    private final Map<String, HasMetadata> unwatched = new HashMap<>();

    /** The CPUs of the pods that have been admitted, by name. */
    private final Map<String, Long> counted = new HashMap<>();

    MemoryAdmission(MemoryCluster cluster) {
        this.cluster = cluster;
    }

    void add(Class<? extends HasMetadata> kind, String name, String fields) {
        HasMetadata object = MemoryCluster.JSON.unmarshal("metadata: {name: %s}\n%s".formatted(name, fields), kind);
        unwatched.put(MemoryCluster.key(object), object);
    }

    @SuppressWarnings("unchecked")
    <T extends HasMetadata> Optional<T> find(T object) {
        return Optional.ofNullable((T) unwatched.get(MemoryCluster.key(object)));
    }

    void admit(HasMetadata object) {
        if (object instanceof Pod pod) {
            check(pod);
            counted.put(pod.getMetadata().getName(), cpusOf(pod));
        }
    }

    void dryRun(HasMetadata object) {
        dryRuns++;
        if (object instanceof Pod pod) {
            check(pod);
        } else if (find(object).isPresent()) {
            throw MemoryCluster.failure(409, "AlreadyExists");
        }
    }

    /** As the quota controller does, a moment after pods have ended. */
    void recount() {
        counted.keySet()
                .retainAll(cluster.all(Pod.class).stream()
                        .filter(pod -> pod.getSpec().getNodeName() == null || MemoryCluster.isLive(pod))
                        .map(pod -> pod.getMetadata().getName())
                        .toList());
    }

    List<ResourceQuota> quotas() {
        if (cpuQuota == null) {
            return List.of();
        }
        String quota = "metadata: {name: small}\nspec: {}\nstatus: {hard: {requests.cpu: %d}, used: {requests.cpu: %d}}"
                .formatted(cpuQuota, used());
        return List.of(MemoryCluster.JSON.unmarshal(quota, ResourceQuota.class));
    }

    private void check(Pod pod) {
        if (forbidden != null && forbiddenIf.test(pod)) {
            throw MemoryCluster.failure(403, forbidden);
        }
        if (cpuQuota != null && used() + cpusOf(pod) > cpuQuota) {
            throw MemoryCluster.failure(403, "exceeded quota: small, requested: requests.cpu=" + cpusOf(pod));
        }
    }

    private long used() {
        return counted.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long cpusOf(Pod pod) {
        if (MemoryPrograms.runs(pod) || pod.getSpec().getContainers().getFirst().getResources() == null) {
            return 0;
        }
        var requests = pod.getSpec().getContainers().getFirst().getResources().getRequests();
        return requests.get("cpu").getNumericalAmount().longValue();
    }
}
