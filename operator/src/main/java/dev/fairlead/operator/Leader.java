package dev.fairlead.operator;

import dev.fairlead.api.Account;
import dev.fairlead.api.Identity;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.ReconciledStatus;
import dev.fairlead.api.Reservation;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.live.LiveEndpoint;
import dev.fairlead.operator.loop.LaunchChecks;
import dev.fairlead.operator.loop.PassResult;
import dev.fairlead.operator.measured.HttpDevicePlugins;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.reconcile.PolicyReconciler;
import dev.fairlead.operator.reconcile.PolicyStatusWriter;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.store.ConfigMapApi;
import dev.fairlead.operator.store.ConfigMapStore;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A leading operator: the {@link OperatorWiring}, with the watches and threads that drive it. */
final class Leader {
    /** Begin times, back-offs and usage move with the clock, so there is a pass this often if nothing triggers one. */
    private static final Duration TICK = Duration.ofSeconds(1);

    /** How many times as long as a pass took the next one waits. */
    private static final int PASS_PAUSE = 3;

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

    /** Keeps the polls of a large cluster to 50 a second. */
    private static final Duration POLL_PAUSE_PER_NODE = Duration.ofMillis(20);

    private static final int STAND_IN_THREADS = 4;
    private static final Duration STALL = Duration.ofMinutes(2);

    private final List<PolicyReconciler<?, ?>> policyReconcilers = new CopyOnWriteArrayList<>();
    private final Clock clock;
    private final PolicyStatusWriter statusWriter;
    private final LiveRoutes liveRoutes;
    private final OperatorWiring wiring;
    private final Informers informers;
    private final Worker scheduling;
    private final List<Worker> workers;

    Leader(
            KubernetesClient client,
            ApiServer server,
            LiveEndpoint endpoint,
            Archive archive,
            Settings settings,
            MeterRegistry registry,
            Clock clock,
            Consumer<Throwable> fatal) {
        this.clock = clock;
        this.statusWriter = new PolicyStatusWriter(server, client.getKubernetesSerialization());
        var documents = new ConfigMapStore(ConfigMapApi.in(client, settings.namespace()), registry);
        wiring = new OperatorWiring(
                server,
                documents,
                archive,
                pods -> new HttpDevicePlugins(pods, settings.namespace()),
                EventRecorder.inBackground(server),
                settings,
                registry,
                clock,
                () -> policyReconcilers.forEach(PolicyReconciler::enqueueAll));

        informers = new Informers(client, wiring.cache, wiring.reconcileMeters, fatal);
        informers.reconcileJobs(wiring.jobs);
        reconcile(Partition.class, (result, name) -> result.statuses().partition(name));
        reconcile(Account.class, (result, name) -> result.statuses().account(name));
        reconcile(Qos.class, (result, name) -> result.statuses().qos(name));
        reconcile(Reservation.class, PassResult::reservationStatus);
        reconcile(SchedulingPolicy.class, (_, _) -> new ReconciledStatus());

        reconcile(Identity.class, (_, _) -> new ReconciledStatus());
        reconcile(NodeProfile.class, (_, name) -> wiring.poolReports.status(name));
        liveRoutes = new LiveRoutes(wiring, settings);
        scheduling = new Worker("scheduling", Duration.ofMillis(10), fatal, () -> {
            wiring.changed.await(wiring.loop.isHurried() ? LONGEST_PAUSE : TICK);
            long began = System.nanoTime();
            wiring.meters.timePass(() -> wiring.pass(clock.instant()));
            // Under load a pass finds more to do in one go, and leaves the CPU to carrying it out.
            Thread.sleep(Duration.ofNanos(Math.min(LONGEST_PAUSE.toNanos(), PASS_PAUSE * (System.nanoTime() - began))));
        });
        workers = new ArrayList<>(List.of(
                scheduling,
                new Worker("planning", Duration.ofMillis(500), fatal, wiring.planner::planWhenDue),
                new Worker("job-numbers", Duration.ZERO, fatal, () -> {
                    wiring.numbersNeeded.await(TICK);
                    wiring.reserveNumbers();
                }),
                checker("launch-checks", Duration.ZERO, wiring.checks.first(), fatal),
                checker("launch-rechecks", Duration.ofMillis(50), wiring.checks.repeated(), fatal),
                new Worker(
                        "failing-nodes",
                        Duration.ofMillis(500),
                        fatal,
                        () -> wiring.reviewFailingNodes(clock.instant())),
                new Worker("card-use", Duration.ofSeconds(2), fatal, () -> wiring.reviewCardUse(clock.instant())),
                new Worker("taints", Duration.ofMillis(500), fatal, wiring.taints::reconcile),
                new Worker("pools", Duration.ofMillis(250), fatal, () -> wiring.reconcilePools(clock.instant())),
                new Worker("gauges", TICK, fatal, wiring::setGauges),
                new Worker(
                        "usage-polls",
                        Duration.ofSeconds(2),
                        fatal,
                        () -> Thread.sleep(POLL_PAUSE_PER_NODE.multipliedBy(wiring.collector.poll(clock.instant())))),
                new Worker("history", Duration.ofMillis(500), fatal, () -> wiring.recordHistory(clock.instant())),
                new Worker("health-checks", Duration.ofMillis(500), fatal, wiring::runHealthChecks),
                new Worker("state-damage", Duration.ofSeconds(5), fatal, documents::lookForDamage),
                new Worker("state-check", Duration.ofSeconds(30), fatal, documents::saveMissing),
                new Worker("live-endpoint", Duration.ofSeconds(30), fatal, () -> endpoint.reconcile(server)),
                new Worker(
                        "housekeeping",
                        Duration.ofMillis(500),
                        fatal,
                        () -> wiring.housekeeping.run(clock.instant()))));
        if (settings.mail().host().isPresent()) {
            workers.add(new Worker("mail", Duration.ofMillis(500), fatal, wiring::sendMail));
        }
        if (settings.workloadsEnabled()) {
            workers.add(new Worker(
                    "pod-events", Duration.ofMillis(250), fatal, () -> wiring.sendPodEvents(clock.instant())));
            for (int thread = 1; thread <= STAND_IN_THREADS; thread++) {
                workers.add(new Worker("stand-ins-" + thread, Duration.ZERO, fatal, () -> {
                    wiring.standIns.await(clock.instant());
                    wiring.standIns.reconcileNext(clock.instant());
                }));
            }
        }
    }

    void start() {
        informers.start();
        workers.forEach(Worker::start);
    }

    void stop() {
        workers.forEach(Worker::stop);
        informers.stop();
    }

    LiveRoutes liveRoutes() {
        return liveRoutes;
    }

    boolean isScheduling() {
        return wiring.pending.isAfterFirstPass();
    }

    boolean hasStalled() {
        return scheduling.hasNotSucceededFor(STALL);
    }

    private Worker checker(String name, Duration rest, LaunchChecks queue, Consumer<Throwable> fatal) {
        return new Worker(name, rest, fatal, () -> {
            queue.await(TICK);
            wiring.checkLaunch(queue);
        });
    }

    private <R extends CustomResource<?, S>, S extends ReconciledStatus> void reconcile(
            Class<R> kind, BiFunction<PassResult, String, S> figures) {
        var reconciler = new PolicyReconciler<R, S>(
                figures, wiring.loop::result, wiring.pending, wiring.checkReports, statusWriter, clock);
        policyReconcilers.add(reconciler);
        informers.reconcile(kind, reconciler);
    }
}
