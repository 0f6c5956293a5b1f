package dev.fairlead.operator;

import dev.fairlead.api.BatchJob;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.loop.LaunchChecks;
import dev.fairlead.operator.mail.MailSettings;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.store.DocumentStore;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;

/** One life of the operator. What its threads and watches would do happens here in an order that a seed decides. */
final class MemoryOperator {
    private static final Duration LONGEST_LAG = Duration.ofSeconds(3);

    private record TestSettings(
            String namespace,
            String agentImage,
            String agentPullPolicy,
            Optional<List<String>> agentPullSecrets,
            Duration nodeLostAfter,
            Duration startDeadline,
            Optional<String> historyUrl,
            Path historyDirectory,
            boolean historyDurable,
            Duration historyRetention,
            boolean standby,
            boolean workloadsEnabled,
            Optional<List<String>> schedulerAliases,
            String pauseImage,
            MailSettings mail)
            implements Settings {}

    private final MemoryCluster cluster;
    private final Random random;
    private final Interleaving threads;
    private final Clock clock;
    final MeterRegistry registry;
    final OperatorWiring wiring;
    private final LiveRoutes live;
    private final Map<Class<?>, Integer> watched = new HashMap<>();
    private final Map<String, Instant> due = new TreeMap<>();

    /** Until it has, {@link #work} spends no turns on the threads for them. */
    private boolean hasWorkloads;

    MemoryOperator(MemoryCluster cluster, TroubledServer server, Random random) {
        this(cluster, server, server, server, random);
    }

    MemoryOperator(MemoryCluster cluster, ApiServer server, DocumentStore documents, Archive archive, Random random) {
        this.cluster = cluster;
        this.random = random;
        threads = new Interleaving(random);
        var pauses = new PausePoints(threads);
        clock = pauses.after(cluster);
        registry = pauses.registry();
        var settings = new TestSettings(
                "fairlead",
                "agent",
                "Never",
                Optional.empty(),
                Duration.ofMinutes(2),
                Duration.ofMinutes(10),
                Optional.empty(),
                Path.of(""),
                true,
                Duration.ofDays(1),
                false,
                true,
                Optional.of(List.of("scheduler-plugins-scheduler")),
                "pause",
                cluster.mail);

        wiring = new OperatorWiring(
                pauses.around(ApiServer.class, server),
                pauses.around(DocumentStore.class, documents),
                pauses.around(Archive.class, archive),
                _ -> cluster.plugins,
                new EventRecorder(server, Runnable::run),
                settings,
                registry,
                clock,
                pauses::pause);
        pauses.locks.add(wiring.cache.jobs());
        pauses.locks.addAll(wiring.cache.watched().values());
        wiring.trigger.setEventHandler(event -> {
            enqueue(event.getRelatedCustomResourceID());
            pauses.pause();
        });
        wiring.trigger.start();
        wiring.cache.workloads().listenToGroups(_ -> hasWorkloads = true);
        live = new LiveRoutes(wiring, settings);
        cluster.all(HasMetadata.class).forEach(object -> see(object, false));
        List.of(BatchJob.class, Pod.class, Node.class, HasMetadata.class)
                .forEach(kind -> watched.put(kind, cluster.changes.size()));
    }

    /** A second's work. Threads may be left in the middle of theirs, so the last call is followed by {@link #kill}. */
    void work() {
        for (int step = 0; step < 16; step++) {
            switch (wiring.pending.isAfterFirstPass() || random.nextInt(3) == 0 ? random.nextInt(14) : 0) {
                case 0, 1 -> threads.start("scheduling", () -> wiring.pass(clock.instant()));
                case 2 -> threads.start("planning", wiring.planner::plan);
                case 3 -> threads.start("housekeeping", () -> wiring.housekeeping.run(clock.instant()));
                case 4 -> watchSome(BatchJob.class);
                case 5 -> watchSome(Pod.class);
                case 6 -> threads.start("history", () -> wiring.recordHistory(clock.instant()));
                case 7 -> {
                    threads.start("launch-checks", () -> wiring.checkLaunch(wiring.checks.first()));
                    threads.start("launch-rechecks", () -> wiring.checkLaunch(wiring.checks.repeated()));
                    threads.start("job-numbers", this::reserveNumbers);
                    if (hasWorkloads) {
                        threads.start("stand-ins-1", this::reconcileStandIns);
                        threads.start("stand-ins-2", this::reconcileStandIns);
                    }
                }
                default -> reconcileOne();
            }
            threads.step();
            watch(BatchJob.class, cluster.instant().minus(LONGEST_LAG));
            watch(Pod.class, cluster.instant().minus(LONGEST_LAG));
        }
    }

    /** Begins a round of health checks, which {@link #work} carries on. */
    void beginHealthChecks() {
        threads.start("health-checks", wiring::runHealthChecks);
    }

    /** {@link #work} watches only jobs and pods. */
    void watchNodes() {
        watch(Node.class, cluster.instant());
    }

    void kill() {
        threads.kill();
    }

    /** All the work that there is at this moment, in order and with no watch behind. Not to be mixed with {@link #work}. */
    void settle() {
        settle(() -> wiring.pass(cluster.instant()), wiring.planner::plan);
    }

    /** Likewise, with the caller's own way to pass and to plan. */
    void settle(Runnable pass, Runnable plan) {
        for (int quiet = 0; quiet < 2; ) {
            int before = cluster.changes.size();
            watch(HasMetadata.class, cluster.instant());
            reconcileStandIns();
            pass.run();
            reserveNumbers();
            plan.run();
            checkLaunches();
            reconcileAll();
            wiring.reviewFailingNodes(cluster.instant());
            wiring.housekeeping.run(cluster.instant());
            wiring.collector.poll(cluster.instant());
            wiring.reviewCardUse(cluster.instant());
            wiring.recordHistory(cluster.instant());
            wiring.runHealthChecks();
            reconcilePools();
            wiring.sendPodEvents(cluster.instant());
            wiring.sendMail();
            quiet = cluster.changes.size() == before ? quiet + 1 : 0;
        }
    }

    /** Looks at every group that is due, with the cache as it is. */
    void reconcileStandIns() {
        for (boolean more = true; more; ) {
            more = wiring.standIns.reconcileNext(clock.instant());
        }
    }

    void reconcilePools() {
        try {
            wiring.reconcilePools(cluster.instant());
        } catch (KubernetesClientException _) {
            // As in the operator, where the next round tries again.
        }
    }

    private void reserveNumbers() {
        try {
            wiring.reserveNumbers();
        } catch (KubernetesClientException _) {
            // As in the operator, where a thread of its own tries again.
        }
    }

    private void checkLaunches() {
        for (LaunchChecks queue : List.of(wiring.checks.first(), wiring.checks.repeated())) {
            for (boolean more = true; more; ) {
                more = wiring.checkLaunch(queue);
            }
        }
    }

    /** What the watches and reconcilers do between two passes. */
    void reconcileWithoutPassing() {
        watch(HasMetadata.class, cluster.instant());
        reconcileAll();
    }

    private void reconcileAll() {
        for (List<String> names = ready(); !names.isEmpty(); names = ready()) {
            names.forEach(this::reconcile);
        }
    }

    Object answer(String route) {
        String[] pathAndQuery = (route + "?").split("\\?", -1);
        return live.answer(pathAndQuery[0], pathAndQuery[1]);
    }

    /** As under the Operator SDK, jobs are reconciled side by side, but each by one thread at a time. */
    private void reconcileOne() {
        List<String> ready =
                ready().stream().filter(name -> !threads.isBusy("job " + name)).toList();
        if (!ready.isEmpty()) {
            String name = ready.get(random.nextInt(ready.size()));
            threads.start("job " + name, () -> reconcile(name));
        }
    }

    private List<String> ready() {
        return due.keySet().stream()
                .filter(name -> !due.get(name).isAfter(cluster.instant()))
                .toList();
    }

    void reconcile(String name) {
        due.remove(name);
        BatchJob job = new BatchJob();
        job.getMetadata().setNamespace(MemoryCluster.NAMESPACE);
        job.getMetadata().setName(name);
        wiring.jobs
                .reconcile(job, null)
                .getScheduleDelay()
                .ifPresent(millis -> due.putIfAbsent(name, cluster.instant().plusMillis(millis)));
    }

    private void enqueue(ResourceID job) {
        due.put(job.getName(), cluster.instant());
    }

    /** An informer handles each event under its store's lock, so it needs no thread: it stops between two events. */
    private void watchSome(Class<?> kind) {
        int all = cluster.changes.size();
        watch(kind, cluster.instant(), random.nextBoolean() ? all : random.nextInt(watched.get(kind), all + 1));
    }

    void watch(Class<?> kind, Instant until) {
        watch(kind, until, cluster.changes.size());
    }

    private void watch(Class<?> kind, Instant until, int end) {
        int next = watched.get(kind);
        for (; next < end && !cluster.changes.get(next).time().isAfter(until); next++) {
            MemoryCluster.Change change = cluster.changes.get(next);
            if (kind.isInstance(change.object())) {
                see(change.object(), change.gone());
            }
        }
        watched.put(kind, next);
    }

    @SuppressWarnings("unchecked")
    private void see(HasMetadata object, boolean gone) {
        var store = (WriteThroughStore<HasMetadata>)
                (object instanceof BatchJob
                        ? wiring.cache.jobs()
                        : wiring.cache.watched().get(object.getClass()));
        if (store == null) {
            // A workload's owner, which is not watched.
            return;
        }
        if (gone) {
            store.remove(store.getKey(object));
        } else {
            store.put(store.getKey(object), cluster.asWatched(object));
        }
        if (object instanceof BatchJob) {
            enqueue(ResourceID.fromResource(object));
        }
    }
}
