package dev.fairlead.plugin.kubelet;

import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.api.GpuMode;
import dev.fairlead.plugin.driver.RefusedException;
import dev.fairlead.plugin.wire.PodResourcesListerGrpc;
import dev.fairlead.plugin.wire.PodResourcesWire.Listing;
import dev.fairlead.plugin.wire.PodResourcesWire.Query;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The kubelet's own record of its pods and their devices. The plugin keeps no other, so a restart loses nothing. */
public record PodResourcesClient(Path socket) {
    /** A pod by {@code namespace/name}, with the cards and shares that it has been given under any name. */
    public record Entry(String name, Map<GpuMode, List<String>> devices) {}

    /** The kubelet answers 100 calls a second in bursts of 10, for all its clients together. */
    private static final int MOST_TRIES = 40;

    private static final Duration BETWEEN_TRIES = Duration.ofMillis(25);

    /** Without the list the plugin would have to refuse every pod. */
    public Optional<Problem> problem() {
        return Files.exists(socket)
                ? Optional.empty()
                : Optional.of(new Problem(
                        "NoPodResources", "there is no pod-resources/kubelet.sock under devicePlugin.kubeletRoot"));
    }

    public List<Entry> list() throws RefusedException {
        for (int tries = 1; ; tries++) {
            try {
                Listing listing = UnixSockets.call(
                        socket,
                        kubelet -> PodResourcesListerGrpc.newBlockingStub(kubelet)
                                .withDeadlineAfter(Duration.ofSeconds(5))
                                .withWaitForReady()
                                .list(Query.getDefaultInstance()));
                return listing.getPodsList().stream()
                        .map(PodResourcesClient::entry)
                        .toList();
            } catch (StatusRuntimeException failure) {
                if (failure.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED || tries == MOST_TRIES) {
                    throw new RefusedException("cannot list the kubelet's pods", failure);
                }
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            }
        }
    }

    private static Entry entry(Listing.Pod pod) {
        Map<GpuMode, List<String>> devices = new EnumMap<>(GpuMode.class);
        for (CardResource resource : CardResource.ALL) {
            pod.getContainersList().stream()
                    .flatMap(container -> container.getDevicesList().stream())
                    .filter(some -> some.getResource().equals(resource.name()))
                    .forEach(some -> devices.computeIfAbsent(resource.mode(), _ -> new ArrayList<>())
                            .addAll(some.getIdsList()));
        }
        return new Entry(pod.getNamespace() + "/" + pod.getName(), devices);
    }
}
