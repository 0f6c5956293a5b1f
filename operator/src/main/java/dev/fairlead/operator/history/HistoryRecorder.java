package dev.fairlead.operator.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.array.TaskSet;
import dev.fairlead.operator.cache.Jobs;
import dev.fairlead.operator.measured.AttemptOfJob;
import dev.fairlead.operator.measured.UsageCollector;
import dev.fairlead.policy.Policy;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import dev.fairlead.translation.live.JobRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Copies what has ended from the jobs' statuses into the archive. It keeps nothing that matters: an attempt stays in
 * its status, and the job in the cluster, until {@link #holds} says that the archive has it. An attempt whose nodes have
 * yet to give their final figures is left for a later round, and holds up no other.
 */
public final class HistoryRecorder {
    private static final Logger LOG = Logger.getLogger(HistoryRecorder.class);
    private static final int BATCH = 500;
    private static final Duration PRUNING = Duration.ofHours(1);

    /** The states in which a task can end without having started. */
    private static final Set<SlurmState> UNSTARTED =
            Set.of(SlurmState.CANCELLED, SlurmState.DEADLINE, SlurmState.FAILED);

    private record Change(Job job, boolean removed) {}

    /** What the archive has of a job: these attempts, and the tasks that never started, as text to compare. */
    private record Stored(Set<Integer> attempts, String unstarted) {
        static final Stored NOTHING = new Stored(Set.of(), "");
    }

    private final Archive archive;
    private final UsageCollector collector;
    private final Duration retention;
    private final Consumer<Job> enqueue;
    private final Map<String, Change> unrecorded = new ConcurrentHashMap<>();
    private final Map<String, Stored> stored = new ConcurrentHashMap<>();
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String problem;
    private Instant pruned = Instant.EPOCH;

    public HistoryRecorder(
            Archive archive, UsageCollector collector, Duration retention, Jobs jobs, Consumer<Job> enqueue) {
        this.archive = archive;
        this.collector = collector;
        this.retention = retention;
        this.enqueue = enqueue;
        jobs.listenToJobs((job, removed) -> {
            if (job.number().isPresent() && (removed || mayHaveUnstored(job))) {
                unrecorded.put(job.uid(), new Change(job, removed));
            }
        });
    }

    /** Whether the archive has this ended attempt. */
    public boolean holds(String jobUid, Attempt attempt) {
        return attempt.start().isEmpty()
                || stored.getOrDefault(jobUid, Stored.NOTHING).attempts.contains(attempt.number());
    }

    /** Likewise for all of the job. */
    public boolean holdsAll(String jobUid) {
        return !unrecorded.containsKey(jobUid);
    }

    /** Enqueues the job once the archive has all of it, which may be now. */
    public void enqueueWhenRecorded(Job job) {
        awaited.add(job.uid());
        if (holdsAll(job.uid()) && awaited.remove(job.uid())) {
            enqueue.accept(job);
        }
    }

    /** Why the archive cannot be written just now. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    public int backlog() {
        return unrecorded.size();
    }

    /** The rows of jobs that are gone, which the archive has yet to get. */
    List<JobRow> ofRemovedJobs(Policy policy, Instant now) {
        return unrecorded.values().stream()
                .filter(Change::removed)
                .flatMap(change -> unstarted(change, policy, now).stream())
                .toList();
    }

    /** One thread calls this. */
    public void flush(Policy policy, Instant now) {
        List<Change> all = List.copyOf(unrecorded.values());
        // Before the database is touched, since the nodes forget what has ended even while that is down.
        collector.requestFinalFigures(
                all.stream().flatMap(change -> unstored(change.job).stream()).toList(), now);
        try {
            if (now.isAfter(pruned.plus(PRUNING))) {
                archive.forgetBefore(now.minus(retention));
                pruned = now;
            }
            for (int from = 0; from < all.size(); from += BATCH) {
                record(all.subList(from, Math.min(all.size(), from + BATCH)), policy, now);
            }
            if (problem != null) {
                LOG.info("Job history is being written again");
            }
            problem = null;
        } catch (ArchiveException failure) {
            if (problem == null) {
                LOG.warnf(
                        "Job history cannot be written, so ended jobs stay in the cluster until it can: %s",
                        failure.getMessage());
            }
            problem = failure.getMessage();
        }
    }

    private void record(List<Change> batch, Policy policy, Instant now) {
        List<Archive.Update> updates = new ArrayList<>();
        Map<String, Stored> afterwards = new HashMap<>();
        List<AttemptOfJob> recorded = new ArrayList<>();
        List<Change> finished = new ArrayList<>();
        for (Change change : batch) {
            String uid = change.job.uid();
            Stored before = stored.getOrDefault(uid, Stored.NOTHING);
            Set<Integer> held = ended(change.job).map(Attempt::number).collect(toCollection(HashSet::new));
            JobRows rows = new JobRows(change.job, policy);
            List<JobRow> fresh = new ArrayList<>();
            boolean hasAll = true;
            for (AttemptOfJob each : unstored(change.job)) {
                if (collector.isSettled(each, now)) {
                    fresh.add(rows.of(each.attempt())
                            .withMeasured(collector.summary(each).orElse(null)));
                    recorded.add(each);
                } else {
                    held.remove(each.attempt().number());
                    hasAll = false;
                }
            }
            if (hasAll) {
                finished.add(change);
            }
            List<JobRow> unstarted = unstarted(change, policy, now);
            Stored after = new Stored(
                    Set.copyOf(held),
                    unstarted.stream()
                            .map(row -> row.state() + " " + row.tasks() + " " + row.end())
                            .collect(joining()));
            afterwards.put(uid, after);
            if (!fresh.isEmpty() || !after.unstarted.equals(before.unstarted)) {
                updates.add(new Archive.Update(change.job.originalUid(), fresh, unstarted));
            }
        }
        if (!updates.isEmpty()) {
            archive.store(updates, now);
        }
        stored.putAll(afterwards);
        recorded.forEach(collector::forget);
        for (Change change : finished) {
            String uid = change.job.uid();
            unrecorded.remove(uid, change);
            if (change.removed) {
                stored.remove(uid);
            }
            if (awaited.remove(uid)) {
                enqueue.accept(change.job);
            }
        }
    }

    private static Stream<Attempt> ended(Job job) {
        return job.attempts().stream().filter(attempt -> attempt.start().isPresent() && !attempt.isActive());
    }

    private List<AttemptOfJob> unstored(Job job) {
        return ended(job)
                .filter(attempt -> !holds(job.uid(), attempt))
                .map(attempt -> new AttemptOfJob(job, attempt))
                .toList();
    }

    /** What still waited or ran when its job was removed counts as cancelled. */
    private static List<JobRow> unstarted(Change change, Policy policy, Instant now) {
        Map<SlurmState, JobRow> byState = new EnumMap<>(SlurmState.class);
        for (JobRow row : new JobRows(change.job, policy).current()) {
            JobRow ended = change.removed && !row.state().hasEnded() ? row.cancelledAt(now.getEpochSecond()) : row;
            if (requireNonNull(ended.detail()).attempt() == 0 && UNSTARTED.contains(ended.state())) {
                byState.merge(
                        ended.state(),
                        ended,
                        (one, other) -> one.withTasks(
                                TaskSet.parse(one.tasks() + "," + other.tasks()).toString(), one.id()));
            }
        }
        return List.copyOf(byState.values());
    }

    private boolean mayHaveUnstored(Job job) {
        return job.end().isPresent()
                || job.terms().array() != null
                || stored.containsKey(job.uid())
                || !job.attempts().stream().allMatch(Attempt::isActive);
    }
}
