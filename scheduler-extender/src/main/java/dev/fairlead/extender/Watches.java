package dev.fairlead.extender;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuInventory;
import dev.fairlead.api.PodWatch;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Feeds {@link Placements} from the API server, and is ready once it has read everything. */
@Singleton
@Readiness
final class Watches implements HealthCheck, ResourceEventHandler<GpuInventory> {
    private final KubernetesClient client;
    private final Placements placements;

    Watches(KubernetesClient client, Placements placements) {
        this.client = client;
        this.placements = placements;
    }

    void start(
            @Observes StartupEvent startup,
            @ConfigProperty(name = "fairlead.scheduler-aliases") Optional<List<String>> aliases) {
        var conditions = new StaleConditions(client);
        Consumer<Pod> seen = pod -> {
            placements.see(pod);
            conditions.see(pod);
        };
        // A field selector cannot name several values.
        var pods = Stream.concat(Stream.of(Fairlead.SCHEDULER_NAME), aliases.orElse(List.of()).stream())
                .distinct()
                .map(name -> client.pods().inAnyNamespace().withField("spec.schedulerName", name))
                .map(named -> PodWatch.start(named, seen, placements::forget).toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new);
        // Helm may create the CRD a moment after this pod, so a failure is always worth another try.
        var inventories = client.resources(GpuInventory.class)
                .runnableInformer(0)
                .addEventHandler(this)
                .exceptionHandler((_, _) -> true);
        var _ = CompletableFuture.allOf(pods).runAfterBoth(inventories.start(), placements::synced);
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("watches")
                .status(placements.isSynced())
                .build();
    }

    @Override
    public void onAdd(GpuInventory inventory) {
        placements.seeCards(
                inventory.getMetadata().getName(),
                inventory.getStatus() == null ? List.of() : inventory.getStatus().cards);
    }

    @Override
    public void onUpdate(GpuInventory before, GpuInventory inventory) {
        onAdd(inventory);
    }

    @Override
    public void onDelete(GpuInventory inventory, boolean finalStateUnknown) {
        placements.seeCards(inventory.getMetadata().getName(), List.of());
    }
}
