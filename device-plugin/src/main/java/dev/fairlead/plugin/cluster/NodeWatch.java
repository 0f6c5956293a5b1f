package dev.fairlead.plugin.cluster;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairlead.api.ApiJson;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.Heartbeats;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.PodWatch;
import dev.fairlead.api.ResponseDeadline;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.cache.Store;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The API server's objects that concern this node. They stay as last seen while it cannot be reached. */
public final class NodeWatch {
    private final Store<Node> node;
    private final Store<NodeProfile> profiles;
    private final Store<GpuInventory> inventory;

    /** Returns when all have been read, however long that takes. */
    public NodeWatch(
            KubernetesClient client, String name, Consumer<Pod> seen, Consumer<String> gone, Runnable changed) {
        node = watch(client.nodes().withName(name), changed);
        profiles = watch(client.resources(NodeProfile.class), changed);
        inventory = watch(client.resources(GpuInventory.class).withName(name), changed);
        PodWatch.start(client.pods().inAnyNamespace().withField("spec.nodeName", name), seen, gone)
                .toCompletableFuture()
                .join();
    }

    public static KubernetesClient connect() {
        return connect(new ConfigBuilder().build());
    }

    /** Left to itself the client would load the class of every kind that Kubernetes has. */
    static KubernetesClient connect(Config config) {
        var serialization = new KubernetesSerialization(new ObjectMapper(ApiJson.newFactory()), false);
        serialization.registerKubernetesResource(Status.class);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(serialization)
                .withHttpClientFactory(Heartbeats.httpClients())
                .withHttpClientBuilderConsumer(ResponseDeadline::addTo)
                .build();
    }

    public Optional<Node> node() {
        return node.list().stream().findFirst();
    }

    public List<NodeProfile> profiles() {
        return profiles.list();
    }

    public Optional<GpuInventory> inventory() {
        return inventory.list().stream().findFirst();
    }

    private static <T> Store<T> watch(Informable<T> objects, Runnable changed) {
        var informer = objects.runnableInformer(0)
                .exceptionHandler((_, _) -> true)
                .addEventHandler(new ResourceEventHandler<T>() {
                    @Override
                    public void onAdd(T object) {
                        changed.run();
                    }

                    @Override
                    public void onUpdate(T before, T object) {
                        changed.run();
                    }

                    @Override
                    public void onDelete(T object, boolean finalStateUnknown) {
                        changed.run();
                    }
                });
        return informer.run().getStore();
    }
}
