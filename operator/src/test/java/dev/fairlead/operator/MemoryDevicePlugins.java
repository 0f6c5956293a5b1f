package dev.fairlead.operator;

import dev.fairlead.api.measured.NodeUsage;
import dev.fairlead.api.measured.NodeUsage.AttemptKey;
import dev.fairlead.api.measured.PodUsage;
import dev.fairlead.operator.measured.DevicePlugins;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The device plugins of a {@link MemoryCluster}. A node has none until a test has it report a pod. */
final class MemoryDevicePlugins implements DevicePlugins {
    /** The nodes whose requests get no answer, and not even a failure. */
    final Set<String> silent = new HashSet<>();

    private final Map<String, Map<String, PodUsage>> pods = new HashMap<>();
    private final Clock clock;

    MemoryDevicePlugins(Clock clock) {
        this.clock = clock;
    }

    /** From now on the node says this of the pod. */
    void report(String node, PodUsage pod) {
        pods.computeIfAbsent(node, _ -> new LinkedHashMap<>()).put(pod.uid(), pod);
    }

    /** From now on its requests fail. */
    void remove(String node) {
        pods.remove(node);
    }

    @Override
    public CompletableFuture<NodeUsage> usage(String node, List<AttemptKey> attempts) {
        if (silent.contains(node)) {
            return new CompletableFuture<>();
        }
        if (!pods.containsKey(node)) {
            return CompletableFuture.failedFuture(new IOException("no device plugin runs there"));
        }
        return CompletableFuture.completedFuture(new NodeUsage(
                node,
                clock.instant().toEpochMilli(),
                pods.get(node).values().stream()
                        .filter(pod -> attempts.contains(new AttemptKey(pod.jobUid(), pod.attempt())))
                        .toList()));
    }
}
