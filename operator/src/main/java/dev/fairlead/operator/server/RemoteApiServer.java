package dev.fairlead.operator.server;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The cluster's API server. */
public final class RemoteApiServer implements ApiServer {
    private static final int AT_ONCE = 8;

    private final KubernetesClient client;
    private final Runnable fence;

    /** Runs {@code fence} just before each write, which throws if this process may no longer write. */
    public RemoteApiServer(KubernetesClient client, Runnable fence) {
        this.client = client;
        this.fence = fence;
    }

    @Override
    public <T extends HasMetadata> Optional<T> read(T object) {
        return Optional.ofNullable(resource(object).get());
    }

    @Override
    public <T extends HasMetadata> T create(T object) {
        return toWrite(object).create();
    }

    @Override
    public <T extends HasMetadata> T dryRunCreate(T object) {
        return client.resource(object).dryRun().create();
    }

    @Override
    public List<ResourceQuota> quotasOf(String namespace) {
        return client.resourceQuotas().inNamespace(namespace).list().getItems();
    }

    @Override
    public List<PodTemplate> podTemplates(String namespace, String label) {
        return client.v1()
                .podTemplates()
                .inNamespace(namespace)
                .withLabel(label)
                .list()
                .getItems();
    }

    @Override
    public <T extends HasMetadata> T updateStatus(T object) {
        return toWrite(object).updateStatus();
    }

    @Override
    public <T extends HasMetadata> T patch(T object, PatchType type, Map<String, ?> patch) {
        String json = client.getKubernetesSerialization().asJson(patch);
        return toWrite(object).patch(PatchContext.of(type), json);
    }

    @Override
    public boolean delete(HasMetadata object, @Nullable Long graceSeconds) {
        var deleted = graceSeconds == null
                ? toWrite(object).delete()
                : toWrite(object).withGracePeriod(graceSeconds).delete();
        return !deleted.isEmpty();
    }

    @Override
    public boolean deleteUnchanged(HasMetadata object) {
        return !toWrite(object)
                .lockResourceVersion(object.getMetadata().getResourceVersion())
                .delete()
                .isEmpty();
    }

    @Override
    public List<Event> warningsAbout(HasMetadata object) {
        return client.v1()
                .events()
                .inNamespace(object.getMetadata().getNamespace())
                .withFields(Map.of("involvedObject.uid", object.getMetadata().getUid(), "type", "Warning"))
                .list()
                .getItems();
    }

    /** Returns only once no task is running, even after a failure, so that the caller's next step sees all their writes. */
    @Override
    public void runAll(List<Runnable> tasks) {
        AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
        try (var threads =
                Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().factory())) {
            for (Runnable task : tasks) {
                threads.execute(() -> {
                    try {
                        if (failure.get() == null) {
                            task.run();
                        }
                    } catch (RuntimeException e) {
                        failure.compareAndSet(null, e);
                    }
                });
            }
        }
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    private <T extends HasMetadata> Resource<T> toWrite(T object) {
        fence.run();
        return resource(object);
    }

    /**
     * The owners of workloads and ProvisioningRequests have regular plurals. Left to look theirs up, the client would
     * make another request, and fail without a status code for a kind that the cluster does not serve.
     */
    @SuppressWarnings("unchecked") // T is GenericKubernetesResource there.
    private <T extends HasMetadata> Resource<T> resource(T object) {
        if (!(object instanceof GenericKubernetesResource owner)) {
            return client.resource(object);
        }
        var kind = new ResourceDefinitionContext.Builder()
                .withGroup(ApiVersionUtil.trimGroupOrNull(owner.getApiVersion()))
                .withVersion(ApiVersionUtil.trimVersion(owner.getApiVersion()))
                .withKind(owner.getKind())
                .withPlural(owner.getKind().toLowerCase(Locale.ROOT) + "s")
                .withNamespaced(true)
                .build();
        return (Resource<T>) client.genericKubernetesResources(kind)
                .inNamespace(owner.getMetadata().getNamespace())
                .resource(owner);
    }
}
