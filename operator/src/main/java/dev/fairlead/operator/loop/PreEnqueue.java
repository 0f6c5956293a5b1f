package dev.fairlead.operator.loop;

import static java.util.Objects.requireNonNull;

import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.dependency.Readiness;
import dev.fairlead.operator.cache.Workloads;
import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.operator.lifecycle.WaitStatus.Eligibility;
import dev.fairlead.operator.lifecycle.WaitStatus.Obstacle;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.policy.Route;
import dev.fairlead.schedule.Reason;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.job.Backoff;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.job.JobTerms;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The checks before a job's tasks are offered to core, as in kube-scheduler's phase of this name. They let through those
 * that nothing but resources, priority and limits keep waiting.
 */
final class PreEnqueue {
    private static final Logger LOG = Logger.getLogger(PreEnqueue.class);

    /** Of an array, only so many tasks are queued and planned at a time. */
    private static final int ARRAY_WINDOW = 256;

    /** An attempt, a node and a card each take some 130 bytes of status, and Kubernetes stores 1.5 MB. */
    private static final int MOST_STATUS_ENTRIES = 6000;

    private static final Obstacle HELD = new Obstacle(Reason.JOB_HELD_USER, "Held until it is released.");

    sealed interface Result {}

    /** It has no task that waits, or is set aside. */
    record NotWaiting() implements Result {}

    record KeptOut(Eligibility eligibility, Reason reason, String message) implements Result {}

    /** Core says why it waits. */
    record Offered() implements Result {}

    private final Rulebook rules;
    private final BiPredicate<String, Job> runsForOwner;
    private final Workloads workloads;
    private final Instant now;

    PreEnqueue(Rulebook rules, BiPredicate<String, Job> runsForOwner, Workloads workloads, Instant now) {
        this.rules = rules;
        this.runsForOwner = runsForOwner;
        this.workloads = workloads;
        this.now = now;
    }

    /** Brings the job's offer up to date, and tells {@code checkAgainAt} of each time at which it may change by itself. */
    Result check(QueuedJob job, Optional<Dependencies.Progress> dependency, Consumer<Instant> checkAgainAt) {
        Predicate<Instant> isAhead = time -> {
            if (now.isBefore(time)) {
                checkAgainAt.accept(time);
            }
            return now.isBefore(time);
        };
        try {
            if (!job.waiting().isEmpty() && !isAhead.test(job.setAsideUntil())) {
                dependency.map(Dependencies.Progress::nextChange).ifPresent(checkAgainAt);
                return check(
                        job, dependency.map(Dependencies.Progress::byVariant).orElse(Map.of()), isAhead);
            }
        } catch (RuntimeException e) {
            LOG.errorf(e, "BatchJob %s is passed over until it or the policy changes", job.job());
        }
        job.candidacy.withdraw();
        return new NotWaiting();
    }

    static boolean hasRoomInStatus(QueuedJob job) {
        return job.runs().size() <= 1
                || job.runs().stream().mapToInt(PreEnqueue::statusEntries).sum() < MOST_STATUS_ENTRIES;
    }

    private Result check(QueuedJob queued, Map<TaskSet, Readiness> readiness, Predicate<Instant> isAhead) {
        Job job = queued.job();
        JobReading reading = queued.candidacy.read(job, rules);
        // The admission policy knows which pod submitted it, but not whose that is. Its first status settles that.
        Optional<String> stranger =
                job.parentPod().filter(pod -> job.number().isEmpty() && !runsForOwner.test(pod, job));
        if (stranger.isPresent()) {
            String message = "spec.user: pod " + stranger.get() + " is of no job of that user's.";
            return keepOut(queued, Eligibility.INVALID, Reason.INVALID_ACCOUNT, message);
        }
        queued.candidacy.ofTasks = job.hasUpdatedDependency()
                ? new WaitStatus.OfTasks(
                        readiness.values().stream().map(Readiness::ready).reduce(TaskSet.NONE, TaskSet::plus), Map.of())
                : WaitStatus.OfTasks.NONE;
        if (job.hasVariants()) {
            return checkVariants(queued, readiness, isAhead);
        }
        return switch (reading) {
            case JobReading.Refused(Reason reason, String message, boolean lasting) ->
                keepOut(queued, lasting ? Eligibility.INVALID : Eligibility.BLOCKED, reason, message);
            case JobReading.Accepted accepted ->
                checkTerms(queued, accepted, readiness.isEmpty() ? null : readiness.get(job.variantTasks()), isAhead);
        };
    }

    private Result checkTerms(
            QueuedJob job, JobReading.Accepted accepted, @Nullable Readiness readiness, Predicate<Instant> isAhead) {
        JobTerms terms = job.job().terms();
        TaskSet tasks = job.waiting().minus(job.job().tasks().held());
        if (terms.problem() != null) {
            return keepOut(job, Eligibility.INVALID, Reason.BAD_CONSTRAINTS, terms.problem());
        }
        Obstacle obstacle = tasks.isEmpty() ? HELD : obstacleTo(tasks, terms, readiness, isAhead);
        if (obstacle != null) {
            return keepOut(job, Eligibility.BLOCKED, obstacle.reason(), obstacle.message());
        }
        Optional<String> lack = job.job().workload().flatMap(_ -> lackOf(job));
        if (lack.isPresent()) {
            return awaitPods(job, lack.get());
        }
        TaskSet ready = readiness == null ? tasks : tasks.and(readiness.ready());
        return offer(job, _ -> accepted, accepted.routes(), ready, isAhead);
    }

    /** Each variant is checked as a job would be, and those that pass are offered together. */
    private Result checkVariants(QueuedJob job, Map<TaskSet, Readiness> readiness, Predicate<Instant> isAhead) {
        TaskSet unheld = job.waiting().minus(job.job().tasks().held());
        Map<TaskSet, Obstacle> obstacles = new LinkedHashMap<>();
        Map<Job, JobReading.Accepted> readings = new HashMap<>();
        List<Route> routes = new ArrayList<>();
        TaskSet ready = TaskSet.NONE;
        for (Job variant : job.job().variants()) {
            TaskSet tasks = unheld.and(variant.variantTasks());
            if (tasks.isEmpty()) {
                continue;
            }
            Readiness own = readiness.get(variant.variantTasks());
            switch (job.candidacy.readVariant(variant, rules)) {
                case JobReading.Refused refused ->
                    obstacles.put(variant.variantTasks(), new Obstacle(refused.reason(), refused.sentence()));
                case JobReading.Accepted accepted -> {
                    Obstacle obstacle = obstacleTo(tasks, variant.terms(), own, isAhead);
                    if (obstacle != null) {
                        obstacles.put(variant.variantTasks(), obstacle);
                    } else {
                        readings.put(variant, accepted);
                        routes.addAll(accepted.routes());
                        ready = ready.plus(own == null ? tasks : tasks.and(own.ready()));
                    }
                }
            }
        }
        job.candidacy.ofTasks = new WaitStatus.OfTasks(job.candidacy.ofTasks.dependencyMet(), obstacles);
        if (ready.isEmpty()) {
            Obstacle first = obstacles.values().stream().findFirst().orElse(HELD);
            return keepOut(job, Eligibility.BLOCKED, first.reason(), first.message());
        }
        return offer(job, task -> requireNonNull(readings.get(job.job().variantOf(task))), routes, ready, isAhead);
    }

    private static @Nullable Obstacle obstacleTo(
            TaskSet tasks, JobTerms terms, @Nullable Readiness readiness, Predicate<Instant> isAhead) {
        if (readiness != null && tasks.and(readiness.ready()).isEmpty()) {
            boolean never = tasks.minus(readiness.never()).isEmpty();
            return new Obstacle(never ? Reason.DEPENDENCY_NEVER_SATISFIED : Reason.DEPENDENCY, readiness.obstacle());
        }
        return terms.begin() != null && isAhead.test(terms.begin())
                ? new Obstacle(Reason.BEGIN_TIME, "It may not begin before " + terms.begin() + ".")
                : null;
    }

    private Result offer(
            QueuedJob job,
            IntFunction<JobReading.Accepted> readings,
            List<Route> routes,
            TaskSet ready,
            Predicate<Instant> isAhead) {
        int[] active = job.runs().stream()
                .filter(Run::isActive)
                .mapToInt(run -> run.attempt().taskIndex())
                .toArray();
        JobArray array = job.job().terms().array();
        int throttle = array == null ? Integer.MAX_VALUE : array.throttle().orElse(Integer.MAX_VALUE);
        if (active.length >= throttle) {
            return holdBack(job, "Its array lets " + throttle + " of its tasks run at once.");
        }
        if (!hasRoomInStatus(job)) {
            return holdBack(job, "As many of its tasks are running as one object can describe.");
        }
        Optional<Backoff> backoff = job.job().backoff();
        int room = backoff.map(Backoff::retryTime).filter(isAhead).isPresent()
                ? 0
                : Math.min(ARRAY_WINDOW, throttle - active.length);
        Set<String> avoid = backoff.filter(each -> isAhead.test(each.avoidedUntil()))
                .map(Backoff::nodes)
                .orElse(Set.of());
        TaskSet idle = active.length == 0 ? ready : ready.minus(TaskSet.of(active));
        job.candidacy.offer(
                job.number,
                job.job(),
                idle.stream().limit(room).toArray(),
                readings,
                avoid,
                StartAllowance.of(
                        job.job(), rules.startAllowance().plus(rules.programs().prologTime(routes))),
                rules.programs().epilogTime(routes),
                now);
        return new Offered();
    }

    /** A start that is only proposed may have adopted the pods by now. */
    private Optional<String> lackOf(QueuedJob job) {
        return job.runs().stream().anyMatch(Run::isActive)
                ? Optional.empty()
                : workloads.membersOf(job.job()).lack();
    }

    /** A workload that has been in the queue keeps its age while its pods are made again. */
    private static Result awaitPods(QueuedJob job, String lack) {
        if (job.job().eligible().isEmpty()) {
            return keepOut(job, Eligibility.BLOCKED, Reason.PODS_MISSING, lack);
        }
        job.candidacy.withdraw();
        return new KeptOut(Eligibility.ELIGIBLE, Reason.PODS_MISSING, lack);
    }

    /** A stand-in that failed would be made again for as long as its pods wait, so it waits with them. */
    private static Result keepOut(QueuedJob job, Eligibility eligibility, Reason reason, String message) {
        job.candidacy.suspend();
        return new KeptOut(job.job().workload().isPresent() ? Eligibility.BLOCKED : eligibility, reason, message);
    }

    private static Result holdBack(QueuedJob job, String message) {
        job.candidacy.withdraw();
        return new KeptOut(Eligibility.ELIGIBLE, Reason.JOB_ARRAY_TASK_LIMIT, message);
    }

    private static int statusEntries(Run run) {
        return 3
                + run.attempt().nodes().stream()
                        .mapToInt(node -> 1 + node.cards().size())
                        .sum();
    }
}
