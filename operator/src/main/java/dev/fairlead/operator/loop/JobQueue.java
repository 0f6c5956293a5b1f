package dev.fairlead.operator.loop;

import dev.fairlead.operator.loop.PendingDecisions.Proposal;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.store.JobNumbers;
import dev.fairlead.operator.usage.Checkpoint;
import dev.fairlead.operator.usage.Run;
import dev.fairlead.policy.Policy;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * All jobs as the scheduling thread knows them, fed by changes. A pass looks only at those that have changed, whose time
 * has come, or that hold or owe something.
 */
final class JobQueue {
    private record Timer(Instant due, long number) {}

    private final JobNumbers numbers;
    private final Arrivals arrivals;
    private final Dependencies dependencies;
    private final Map<String, QueuedJob> byUid = new ConcurrentHashMap<>();
    private final NavigableMap<Long, QueuedJob> byNumber = new TreeMap<>();
    private final WaitingList waiting = new WaitingList();
    private final NavigableSet<Timer> timers =
            new TreeSet<>(Comparator.comparing(Timer::due).thenComparingLong(Timer::number));

    /** Jobs that came with a number which another has, as after a restore from a backup. */
    private final Map<String, Job> duplicates = new LinkedHashMap<>();

    /** Jobs with an attempt that is active, or that a stored checkpoint may not cover. */
    private final Set<QueuedJob> owing = new LinkedHashSet<>();

    /** Jobs that were active when they were first seen, and may have ended unseen. */
    private final Set<String> unreviewed = new HashSet<>();

    private Set<QueuedJob> changed = new LinkedHashSet<>();

    JobQueue(JobNumbers numbers, EndedJobs ended) {
        this.numbers = numbers;
        this.arrivals = new Arrivals(numbers);
        this.dependencies = new Dependencies(Collections.unmodifiableNavigableMap(byNumber), ended);
    }

    void apply(JobChange change) {
        switch (change) {
            case JobChange.Stored(Job job) -> store(job);
            case JobChange.Removed(String uid) -> remove(uid);
            case JobChange.MembersChanged(String uid) -> find(uid).ifPresent(changed::add);
            case JobChange.Settled(String uid, List<Proposal> starts) -> {
                unreviewed.remove(uid);
                find(uid).filter(job -> job.withdraw(starts)).ifPresent(changed::add);
            }
            case JobChange.SetAside(String uid, List<Proposal> starts, Instant until) -> {
                unreviewed.remove(uid);
                find(uid).ifPresent(job -> {
                    job.withdraw(starts);
                    job.setAside(until);
                    changed.add(job);
                });
            }
        }
    }

    void numberArrivals() {
        arrivals.number(this::admit);
    }

    void reconsider(QueuedJob job) {
        changed.add(job);
    }

    /** For a change of policy, and after a pass that failed halfway. */
    void reconsiderAll() {
        byNumber.values().stream()
                .filter(job ->
                        !job.waiting().isEmpty() || !job.candidacy.offered().isEmpty())
                .forEach(changed::add);
    }

    /** Takes the jobs that may stand otherwise than when they were last taken, with their dependencies evaluated anew. */
    Set<QueuedJob> takeChanged(Instant now) {
        while (!timers.isEmpty() && !timers.getFirst().due.isAfter(now)) {
            Optional.ofNullable(byNumber.get(timers.removeFirst().number)).ifPresent(changed::add);
        }
        Set<QueuedJob> taken = changed;
        changed = new LinkedHashSet<>();
        taken.addAll(dependencies.evaluate(taken, now));
        return taken;
    }

    /** Puts the job's tasks into the waiting list or takes them out, as the checks say. */
    PreEnqueue.Result enqueue(QueuedJob job, PreEnqueue checks) {
        List<WaitingJob> before = job.candidacy.offered();
        PreEnqueue.Result result =
                checks.check(job, dependencies.of(job), time -> timers.add(new Timer(time, job.number)));
        waiting.replace(before, job.candidacy.offered());
        return result;
    }

    Attempt propose(QueuedJob job, Decision.Start start, Policy policy, Instant now) {
        owing.add(job);
        changed.add(job);
        return job.propose(start, waiting.get(start.job()), policy, now);
    }

    /**
     * The attempts that the checkpoint does not cover, or that owe a node its epilog. A job leaves the pass once a
     * checkpoint is past them all.
     */
    List<Run> takeOwing(Checkpoint stored) {
        List<Run> runs = new ArrayList<>();
        for (Iterator<QueuedJob> jobs = owing.iterator(); jobs.hasNext(); ) {
            boolean paid = true;
            for (Run run : jobs.next().runs()) {
                boolean covered = stored.covers(run.jobUid(), run.attempt())
                        && !run.attempt().programs().inEpilog();
                paid &= covered && stored.isPast(run.attempt());
                if (!covered) {
                    runs.add(run);
                }
            }
            if (paid) {
                jobs.remove();
            }
        }
        return runs;
    }

    WaitingList waiting() {
        return waiting;
    }

    QueuedJob get(JobId id) {
        return Objects.requireNonNull(byNumber.get(id.number()));
    }

    /** For any thread. */
    Optional<QueuedJob> find(String uid) {
        return Optional.ofNullable(byUid.get(uid));
    }

    Collection<Job> duplicates() {
        return duplicates.values();
    }

    boolean isAllReviewed() {
        return unreviewed.isEmpty();
    }

    private void store(Job job) {
        QueuedJob known = byUid.get(job.uid());
        if (known != null) {
            Job before = known.job();
            known.update(job);
            dependencies.updated(known, before);
            track(known);
        } else if (job.number().isEmpty()) {
            arrivals.add(job);
            dependencies.arrived(job);
        } else {
            long number = job.number().getAsLong();
            arrivals.remove(job.uid()).ifPresent(dependencies::leftUnnumbered);
            numbers.skipTo(number + Arrivals.numbersFor(job));
            admit(job, number);
        }
    }

    private void admit(Job job, long number) {
        if (byNumber.containsKey(number)) {
            duplicates.put(job.uid(), job);
            return;
        }
        QueuedJob queued = new QueuedJob(number, job);
        byUid.put(job.uid(), queued);
        byNumber.put(number, queued);
        dependencies.added(queued);
        track(queued);
        if (job.isActive()) {
            unreviewed.add(job.uid());
        }
    }

    private void track(QueuedJob job) {
        changed.add(job);
        if (!job.runs().isEmpty()) {
            owing.add(job);
        }
    }

    private void remove(String uid) {
        arrivals.remove(uid).ifPresent(dependencies::leftUnnumbered);
        duplicates.remove(uid);
        unreviewed.remove(uid);
        QueuedJob job = byUid.remove(uid);
        if (job != null) {
            byNumber.remove(job.number);
            Optional.ofNullable(job.job().terms().begin())
                    .ifPresent(begin -> timers.remove(new Timer(begin, job.number)));
            owing.remove(job);
            changed.remove(job);
            waiting.replace(job.candidacy.offered(), List.of());
            dependencies.removed(job);
            List<Job> retried = List.copyOf(duplicates.values());
            duplicates.clear();
            retried.forEach(this::store);
        }
    }
}
