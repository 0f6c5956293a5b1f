package dev.fairlead.operator;

import dev.fairlead.api.BatchJob;
import dev.fairlead.operator.backup.BackupSource;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.carduse.CardUseReview;
import dev.fairlead.operator.health.CheckPods;
import dev.fairlead.operator.health.CheckReports;
import dev.fairlead.operator.health.HealthChecks;
import dev.fairlead.operator.history.Archive;
import dev.fairlead.operator.history.CapacityRecorder;
import dev.fairlead.operator.history.HistoryQueries;
import dev.fairlead.operator.history.HistoryRecorder;
import dev.fairlead.operator.loop.BackfillPlanner;
import dev.fairlead.operator.loop.IdleNodeHolds;
import dev.fairlead.operator.loop.JobChanges;
import dev.fairlead.operator.loop.LaunchChecks;
import dev.fairlead.operator.loop.PassResult;
import dev.fairlead.operator.loop.PendingDecisions;
import dev.fairlead.operator.loop.SchedulerMeters;
import dev.fairlead.operator.loop.SchedulerStatistics;
import dev.fairlead.operator.loop.SchedulingLoop;
import dev.fairlead.operator.loop.Wakeup;
import dev.fairlead.operator.mail.Mailer;
import dev.fairlead.operator.measured.DevicePlugins;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.operator.node.FailingNodes;
import dev.fairlead.operator.node.NodeDrains;
import dev.fairlead.operator.node.QueueTaints;
import dev.fairlead.operator.pod.LaunchChecker;
import dev.fairlead.operator.pod.PodApi;
import dev.fairlead.operator.pod.PodFactory;
import dev.fairlead.operator.pod.PodLauncher;
import dev.fairlead.operator.pod.PodReconciler;
import dev.fairlead.operator.pod.ProgramReconciler;
import dev.fairlead.operator.pod.WorkloadReconciler;
import dev.fairlead.operator.pool.PoolMembership;
import dev.fairlead.operator.pool.PoolObjects;
import dev.fairlead.operator.pool.PoolReconciler;
import dev.fairlead.operator.pool.PoolReports;
import dev.fairlead.operator.reconcile.CachedObservation;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.reconcile.Housekeeping;
import dev.fairlead.operator.reconcile.JobApi;
import dev.fairlead.operator.reconcile.JobReconciler;
import dev.fairlead.operator.reconcile.ReconcileMeters;
import dev.fairlead.operator.reconcile.ReconcileTrigger;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.store.DocumentStore;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.store.StateKind;
import dev.fairlead.operator.usage.Checkpoint;
import dev.fairlead.operator.usage.Checkpoints;
import dev.fairlead.operator.workload.Notices;
import dev.fairlead.operator.workload.PodEvents;
import dev.fairlead.operator.workload.StandIns;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The parts that take jobs through their lives, wired together. They have no thread and no watch of their own: the
 * {@link Leader} fills the cache and runs them.
 */
final class OperatorWiring {
    final Wakeup changed = new Wakeup();
    final Wakeup numbersNeeded = new Wakeup();
    private final JobChanges changes = new JobChanges(changed);
    final PendingDecisions pending = new PendingDecisions(changes);
    final ReconcileTrigger<BatchJob> trigger = new ReconcileTrigger<>();
    final SchedulingLoop.Checks checks =
            new SchedulingLoop.Checks(new LaunchChecks(changed), new LaunchChecks(changed));
    final ClusterCache cache;
    final NodeDrains drains;
    final QueueTaints taints;
    final BackfillPlanner planner;
    final SchedulingLoop loop;
    final JobReconciler jobs;
    final Housekeeping housekeeping;
    final UsageCollector collector;
    final HistoryRecorder recorder;
    final HistoryQueries history;
    private final CapacityRecorder capacities;
    final DocumentStore documents;
    final BackupSource backup;
    final StandIns standIns;
    final Mailer mailer;
    private final PodEvents podEvents;
    private final FailingNodes failingNodes;
    final CardUseReview cardUse;
    private final JobNumbers numbers;
    private final LaunchChecker launchChecker;
    private final HealthChecks healthChecks;
    final CheckReports checkReports;
    final PoolReports poolReports;
    private final PoolReconciler pools;
    final SchedulerMeters meters;
    final SchedulerStatistics statistics;
    final ReconcileMeters reconcileMeters;

    /** Calls {@code policyChanged} when the status of any policy object may be out of date. */
    OperatorWiring(
            ApiServer server,
            DocumentStore documents,
            Archive archive,
            Function<Pods, DevicePlugins> plugins,
            EventRecorder events,
            Settings settings,
            MeterRegistry registry,
            Clock clock,
            Runnable policyChanged) {
        statistics = new SchedulerStatistics(clock.instant());
        meters = new SchedulerMeters(registry, statistics);
        reconcileMeters = new ReconcileMeters(registry);
        cache = new ClusterCache(
                settings.nodeLostAfter(),
                settings.schedulerAliases().orElse(List.of()),
                changed::raise,
                trigger::enqueue);
        drains = new NodeDrains(server, cache.nodes(), events, registry, clock);
        taints = new QueueTaints(server, cache);
        failingNodes = new FailingNodes(cache, drains, settings.startDeadline(), registry);
        this.documents = documents;
        collector = new UsageCollector(cache.jobs(), plugins.apply(cache.pods()));

        numbers = new JobNumbers(
                documents.named(StateKind.JOB_NUMBERS.configMap(), JobNumbers.Reserved.class),
                archive::firstFreeNumber,
                numbersNeeded::raise);
        var checkpoints = new Checkpoints(documents.named(StateKind.USAGE.configMap(), Checkpoint.class));
        var endedJobs = new EndedJobs(documents.named(StateKind.ENDED_JOBS.configMap(), EndedJobs.Entries.class));
        numbers.skipTo(endedJobs.firstFreeNumber());
        backup = new BackupSource(cache.jobs(), numbers, checkpoints, endedJobs, archive);
        // In this order, so that the dependents of a job that is removed find it among the ended ones.
        cache.jobs().listenToJobs((job, removed) -> {
            if (removed) {
                endedJobs.add(job, false, clock.instant());
            }
        });
        cache.jobs().listenToJobs(changes);
        cache.workloads().listenToMembers(changes::membersChanged);
        Consumer<Job> enqueue = job -> trigger.enqueue(job.resource());
        recorder = new HistoryRecorder(archive, collector, settings.historyRetention(), cache.jobs(), enqueue);
        cardUse = new CardUseReview(cache.jobs(), collector, enqueue, registry);
        history = new HistoryQueries(archive, recorder, collector);
        capacities = new CapacityRecorder(archive);
        cache.jobs().listenToJobs(statistics::see);
        meters.watch(recorder);
        meters.watch(collector);
        planner = new BackfillPlanner(changed, meters);
        var checkPods = new CheckPods(cache.pods(), settings.namespace());
        var holds = new IdleNodeHolds(cache.pods(), checkPods::heldNodes);
        checkReports = new CheckReports(cache.nodes(), events, registry, policyChanged);
        healthChecks =
                new HealthChecks(server, cache, checkPods, holds, drains, checkReports, settings.namespace(), clock);
        var membership = new PoolMembership(cache);
        poolReports = new PoolReports(membership, events, registry, clock, policyChanged);
        var poolObjects = new PoolObjects(settings.namespace(), settings.pauseImage());
        pools = new PoolReconciler(server, cache, poolObjects, membership, poolReports, changed::raise);
        loop = new SchedulingLoop(
                cache,
                changes,
                pending,
                new SchedulingLoop.Stores(numbers, checkpoints, endedJobs),
                planner,
                checks,
                holds,
                membership,
                meters,
                new SchedulingLoop.Listeners(enqueue, policyChanged));

        Supplier<Rulebook> rules = () -> loop.result().rules();
        var podApi = new PodApi(server, cache.pods());
        var factory = new PodFactory(
                settings.agentImage(),
                settings.agentPullPolicy(),
                settings.agentPullSecrets().orElse(List.of()));
        var launcher = new PodLauncher(podApi, factory, rules, cache.nodeViews()::labelsOf);
        var pods = new PodReconciler(podApi, cache.pods(), cache.health(), launcher, rules);
        var workloads = new WorkloadReconciler(server, podApi, cache, events, rules);
        var programs = new ProgramReconciler(podApi, cache, settings.namespace(), rules);
        launchChecker = new LaunchChecker(
                server,
                launcher,
                programs,
                cache,
                () -> loop.result().snapshot().nodes());
        var view = new LiveView();
        var sources = new CachedObservation.Sources(
                cache,
                pending,
                checkpoints,
                recorder,
                podApi,
                programs,
                drains,
                cardUse,
                settings.startDeadline(),
                rules,
                (job, tasks) -> view.tryOut(job, tasks, moment()));
        mailer = new Mailer(settings.mail(), cache.jobs(), () -> rules.get().people(), events, registry, clock);
        var jobApi = new JobApi(server, cache.jobs(), mailer::statusStored);
        jobs = new JobReconciler(sources, jobApi, pods, workloads, endedJobs, events, trigger, reconcileMeters, clock);
        housekeeping = new Housekeeping(cache, checkpoints, endedJobs, pods, workloads, programs, trigger, clock);

        standIns = new StandIns(server, cache);
        var notices = new Notices(
                cache,
                standIns,
                pending::waitStatus,
                () -> loop.result().snapshot().nodesAtFullSize().stream()
                        .anyMatch(node -> !node.cards().isEmpty()));
        podEvents = new PodEvents(cache.pods(), notices, server, events, clock.instant());
    }

    void pass(Instant now) {
        long began = System.nanoTime();
        loop.pass(now);
        if (pending.isAfterFirstPass()) {
            statistics.recordPass(loop.result().snapshot(), began);
        }
        jobs.resume();
    }

    /** Answers one check, and tells whether there was one. */
    boolean checkLaunch(LaunchChecks queue) {
        return queue.answerNext(launchChecker::check);
    }

    void runHealthChecks() {
        if (pending.isAfterFirstPass()) {
            healthChecks.run(loop.result());
        }
    }

    void reconcilePools(Instant now) {
        planner.lastPlanned().ifPresent(last -> pools.reconcile(last.snapshot(), last.scaling(), now));
    }

    void sendPodEvents(Instant now) {
        if (pending.isAfterFirstPass()) {
            podEvents.send(now);
        }
    }

    void sendMail() {
        if (pending.isAfterFirstPass()) {
            mailer.sendDue();
        }
    }

    void reserveNumbers() {
        if (numbers.reserve()) {
            changed.raise();
        }
    }

    void reviewFailingNodes(Instant now) {
        if (pending.isAfterFirstPass()) {
            PassResult latest = loop.result();
            failingNodes.review(latest.snapshot().nodes(), latest.rules().failingNodes(), now);
        }
    }

    void reviewCardUse(Instant now) {
        if (pending.isAfterFirstPass()) {
            PassResult latest = loop.result();
            cardUse.review(latest.rules(), latest.snapshot().nodes().size(), now);
        }
    }

    void setGauges() {
        if (pending.isAfterFirstPass()) {
            meters.observe(cache.jobs().readable(), loop.result().snapshot());
        }
    }

    /** For the live API, on any thread. There must have been a pass. */
    Moment moment() {
        PassResult latest = loop.result();
        return new Moment(
                latest.rules(),
                latest.snapshot(),
                planner.latestPlan(),
                cache.jobs().readable().stream().map(Job::resource).toList(),
                job -> loop.lastReading(job.getMetadata().getUid())
                        .orElseGet(() -> JobReader.read(job, latest.rules())),
                cache.jobs()::read);
    }

    void recordHistory(Instant now) {
        if (pending.isAfterFirstPass()) {
            recorder.flush(loop.result().rules().policy(), now);
            capacities.record(loop.result().snapshot(), now);
        }
    }
}
