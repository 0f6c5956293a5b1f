package dev.fairlead.plugin.kubelet;

import dev.fairlead.plugin.wire.PodResourcesListerGrpc;
import dev.fairlead.plugin.wire.PodResourcesWire.Listing;
import dev.fairlead.plugin.wire.PodResourcesWire.Query;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The kubelet's pod-resources service, for pods in the namespace lab. */
public final class FakeKubelet extends PodResourcesListerGrpc.PodResourcesListerImplBase {
    private final Map<String, Listing.Pod> pods = new ConcurrentHashMap<>();
    private final AtomicInteger callsToRefuse = new AtomicInteger();

    public void throttle(int calls) {
        callsToRefuse.set(calls);
    }

    public void add(String name) {
        pods.put(
                name, Listing.Pod.newBuilder().setNamespace("lab").setName(name).build());
    }

    public void add(String name, CardResource resource, List<String> ids) {
        var container = Listing.Container.newBuilder();
        ids.forEach(id -> container.addDevices(
                Listing.Devices.newBuilder().setResource(resource.name()).addIds(id)));
        pods.put(
                name,
                Listing.Pod.newBuilder()
                        .setNamespace("lab")
                        .setName(name)
                        .addContainers(container)
                        .build());
    }

    @Override
    public void list(Query query, StreamObserver<Listing> reply) {
        if (callsToRefuse.getAndDecrement() > 0) {
            reply.onError(Status.RESOURCE_EXHAUSTED.asException());
            return;
        }
        reply.onNext(Listing.newBuilder().addAllPods(pods.values()).build());
        reply.onCompleted();
    }
}
