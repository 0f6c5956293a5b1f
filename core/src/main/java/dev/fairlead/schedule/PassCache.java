package dev.fairlead.schedule;

import dev.fairlead.select.RequestMix;
import dev.fairlead.select.Selector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one thread carries from pass to pass, so that it works only on what has changed. */
final class PassCache {
    private static final Comparator<RunningEntry> BY_ID = Comparator.<RunningEntry, JobId>comparing(
                    holding -> holding.job.id())
            .thenComparing(holding -> holding.job.start());

    private final RequestMix mix = new RequestMix();
    private final Map<JobId, WaitingEntry> waitingEntries = new HashMap<>();
    private final Map<JobId, RunningEntry> runningEntries = new HashMap<>();
    private final Set<JobId> observed = new HashSet<>();
    private List<RunningEntry> lastRunning = List.of();
    private long lastRunningPass;
    private @Nullable PreparedNodes nodes;
    private @Nullable PreparedPlan preparedPlan;
    private @Nullable SortedQueue queue;
    private long passes;

    PassInput input(Snapshot snapshot, Plan plan) {
        passes++;
        if (nodes == null || !nodes.follow(snapshot)) {
            nodes = new PreparedNodes(snapshot);
            waitingEntries.clear();
            runningEntries.clear();
            preparedPlan = null;
            queue = null;
        }
        if (preparedPlan == null || !preparedPlan.isOf(plan)) {
            preparedPlan = new PreparedPlan(plan, passes, nodes);
        }
        PassInput input = new PassInput(
                passes,
                snapshot,
                nodes,
                nodes.rules(snapshot),
                preparedPlan,
                new Selector(nodes.fleet, mix, nodes.absentHosts),
                new BootWindows(snapshot, nodes.absent, nodes.fleet),
                running(snapshot, nodes));
        forgetTheGone(snapshot);
        return input;
    }

    /** Ranks every waiting job afresh. */
    SortedQueue rankedQueue(PassInput input, Preemptors preemptors) {
        queue = new SortedQueue(
                new Ranking(input, preemptors), input.snapshot().waiting(), job -> entryOf(job, input.nodes()));
        return queue;
    }

    /** The last queue with the jobs that have come and gone since; null if all must be ranked afresh. */
    @Nullable
    SortedQueue updatedQueue(PassInput input, Preemptors preemptors) {
        SortedQueue last = queue;
        // Should following fail halfway, the next pass must not build on what it leaves.
        queue = null;
        if (last != null
                && last.ranking().holdsFor(input, preemptors)
                && last.follow(input.snapshot().waiting(), job -> entryOf(job, input.nodes()))) {
            queue = last;
        }
        return queue;
    }

    private WaitingEntry entryOf(WaitingJob job, PreparedNodes nodes) {
        WaitingEntry queued = waitingEntries.get(job.id());
        if (queued == null || !Objects.equals(queued.job, job)) {
            queued = nodes.prepare(job);
            waitingEntries.put(job.id(), queued);
        }
        return queued;
    }

    private List<RunningEntry> running(Snapshot snapshot, PreparedNodes nodes) {
        List<RunningEntry> newcomers = new ArrayList<>();
        List<RunningEntry> unseen = new ArrayList<>();
        for (RunningJob job : snapshot.running()) {
            RunningEntry holding = runningEntries.get(job.id());
            if (holding == null || holding.lastPass != lastRunningPass || !Objects.equals(holding.job, job)) {
                holding = new RunningEntry(job, nodes.fleet);
                runningEntries.put(job.id(), holding);
                newcomers.add(holding);
                if (observed.add(job.id()) && !holding.claims.isEmpty()) {
                    unseen.add(holding);
                }
            }
            holding.lastPass = passes;
        }
        unseen.sort(BY_ID);
        unseen.forEach(holding ->
                mix.observe(nodes.fleet.host(holding.claims.getFirst().host()), holding.claims.getFirst()));
        // In the order of the last pass, which leaves little to sort.
        List<RunningEntry> running = new ArrayList<>(snapshot.running().size());
        for (RunningEntry holding : lastRunning) {
            if (holding.lastPass == passes) {
                running.add(holding);
            }
        }
        if (running.addAll(newcomers)) {
            running.sort(BY_ID);
        }
        lastRunning = running;
        lastRunningPass = passes;
        return running;
    }

    /** Learns from a job when its turn first comes, so that no job is placed with knowledge of those behind it. */
    void observe(WaitingEntry queued) {
        if (!queued.observed) {
            queued.observed = true;
            if (observed.add(queued.job.id())) {
                queued.choices.getFirst().request().job().podSets().forEach(mix::observe);
            }
        }
    }

    private void forgetTheGone(Snapshot snapshot) {
        int present = snapshot.running().size() + snapshot.waiting().size();
        if (observed.size() > 2 * present + 100) {
            Set<JobId> ids = new HashSet<>();
            snapshot.waiting().forEach(job -> ids.add(job.id()));
            waitingEntries.keySet().retainAll(ids);
            snapshot.running().forEach(job -> ids.add(job.id()));
            runningEntries.keySet().retainAll(ids);
            observed.retainAll(ids);
        }
    }
}
