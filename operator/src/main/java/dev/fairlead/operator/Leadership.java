package dev.fairlead.operator;

import dev.fairlead.operator.backup.RestoreReceiver;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.history.SqlArchive;
import dev.fairlead.operator.live.LiveEndpoint;
import dev.fairlead.operator.live.LiveServer;
import dev.fairlead.operator.server.RemoteApiServer;
import dev.fairlead.operator.store.ConfigMapApi;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Leader} while this process holds the lease. A process that loses the lease, or meets a fault
 * that it cannot mend, ends at once: its successor rebuilds everything from the cluster.
 *
 * <p>The election is Fabric8's, because the Operator SDK's does not give the lease up on shutdown.
 */
@Singleton
class Leadership {
    private static final Logger LOG = Logger.getLogger(Leadership.class);

    private final KubernetesClient client;
    private final Settings settings;
    private final MeterRegistry meters;
    private final LiveServer live;
    private final LiveEndpoint endpoint;
    private final HeldLease lease;
    private final LeaderElector elector;
    private volatile @Nullable Leader leader;
    private volatile boolean electing;
    private volatile boolean stopping;
    private final AtomicBoolean warmedUp = new AtomicBoolean();

    Leadership(
            KubernetesClient client,
            Settings settings,
            MeterRegistry meters,
            LiveServer live,
            @ConfigProperty(name = "pod.name") String podName) {
        this.client = client;
        this.settings = settings;
        this.meters = meters;
        this.live = live;
        this.endpoint = new LiveEndpoint(client, settings.namespace(), podName);
        this.lease = new HeldLease(new LeaseLock(settings.namespace(), "fairlead-operator", podName), System::nanoTime);
        this.elector = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName("fairlead-operator")
                        .withLock(lease)
                        .withLeaseDuration(HeldLease.LIFE)
                        .withRenewDeadline(HeldLease.SAFE)
                        .withRetryPeriod(Duration.ofMillis(300))
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> Thread.ofPlatform().name("take-over").start(this::lead),
                                () -> halt("The lease is lost", null),
                                this::leaderChanged))
                        .build())
                .build();
    }

    Optional<Leader> leader() {
        return Optional.ofNullable(leader);
    }

    void start() {
        electing = true;
        var _ = elector.start().exceptionally(failure -> {
            halt("The leader election failed", failure);
            return null;
        });
    }

    void stop(@Observes ShutdownEvent event) {
        stopping = true;
        lease.giveUp();
        // The lease goes first: from then on nothing is written, and the successor need not wait for the rest.
        if (electing) {
            elector.release();
        }
        leader().ifPresent(Leader::stop);
    }

    private void leaderChanged(@Nullable String leader) {
        LOG.infof("The leader is %s", leader);
        if (settings.standby()
                && leader != null
                && !leader.isEmpty()
                && !leader.equals(lease.identity())
                && !warmedUp.getAndSet(true)) {
            Thread.ofPlatform().name("warm-up").daemon().start(() -> WarmUp.run(client, settings));
        }
    }

    private void lead() {
        try {
            Archive archive = settings.historyUrl()
                    .map(SqlArchive::postgreSql)
                    .orElseGet(() -> SqlArchive.embedded(settings.historyDirectory()));
            new RestoreReceiver(ConfigMapApi.in(client, settings.namespace()), archive, Clock.systemUTC())
                    .serveUntilDone();
            Leader started = new Leader(
                    client,
                    new RemoteApiServer(client, lease::requireHeld),
                    endpoint,
                    archive,
                    settings,
                    meters,
                    Clock.systemUTC(),
                    fault -> halt("The operator cannot go on", fault));
            leader = started;
            live.open(endpoint::token, started.liveRoutes());
            started.start();
        } catch (RuntimeException | InterruptedException e) {
            halt("The operator could not start", e);
        }
    }

    private void halt(String why, @Nullable Throwable cause) {
        if (!stopping) {
            LOG.error(why, cause);
            Runtime.getRuntime().halt(1);
        }
    }
}
