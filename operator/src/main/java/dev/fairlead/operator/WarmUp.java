package dev.fairlead.operator;

import dev.fairlead.api.BatchJob;
import dev.fairlead.operator.history.SqlArchive;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.server.RemoteApiServer;
import dev.fairlead.operator.store.Document;
import dev.fairlead.operator.store.DocumentStore;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * A standby reads the cluster and schedules once, writes nothing, and throws it all away. Most of a first start is the
 * loading of classes, which a takeover is then spared. Nothing is kept, so a new leader's cache is never stale.
 */
final class WarmUp {
    private static final Logger LOG = Logger.getLogger(WarmUp.class);

    private WarmUp() {}

    static void run(KubernetesClient client, Settings settings) {
        ApiServer readOnly = new RemoteApiServer(client, () -> {
            throw new IllegalStateException("a warm-up writes nothing");
        });
        Clock clock = Clock.systemUTC();
        var wiring = new OperatorWiring(
                readOnly,
                new Blank(),
                SqlArchive.embedded(settings.historyDirectory()),
                _ -> (_, _) -> CompletableFuture.failedFuture(new IllegalStateException("a warm-up asks no node")),
                new EventRecorder(readOnly, _ -> {}),
                settings,
                new SimpleMeterRegistry(),
                clock,
                () -> {});
        Informers informers = new Informers(client, wiring.cache, Metrics.NOOP, _ -> {});
        try {
            informers.reconcileJobs(new Idle());
            informers.start();
            wiring.loop.pass(clock.instant());
            wiring.planner.plan();
            Stream.concat(
                            Stream.of(new BatchJob(), new ConfigMap(), new Event()),
                            wiring.cache.policyObjects().stream())
                    .forEach(client.getKubernetesSerialization()::clone);
            LOG.info("Standing by");
        } catch (RuntimeException e) {
            LOG.warnf("The warm-up failed, so a takeover will be slower: %s", e.toString());
        } finally {
            informers.stop();
        }
    }

    @ControllerConfiguration(name = "warm-up")
    private static final class Idle implements Reconciler<BatchJob> {
        @Override
        public UpdateControl<BatchJob> reconcile(BatchJob job, Context<BatchJob> context) {
            return UpdateControl.noUpdate();
        }
    }

    private static final class Blank implements DocumentStore {
        @Override
        public <T> Document<T> named(String name, Class<T> type) {
            return new Document<>() {
                @Override
                public Optional<T> load() {
                    return Optional.empty();
                }

                @Override
                public void save(T value) {}
            };
        }
    }
}
