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
final class Recall {
    private static final Comparator<Runner> BY_ID =
            Comparator.<Runner, JobId>comparing(runner -> runner.job.id()).thenComparing(runner -> runner.job.start());

    private final RequestMix mix = new RequestMix();
    private final Map<JobId, Waiter> waiters = new HashMap<>();
    private final Map<JobId, Runner> runners = new HashMap<>();
    private final Set<JobId> observed = new HashSet<>();
    private @Nullable Site site;
    private Plan numbered = Plan.NONE;
    private long planNumber;
    private int[] indexes = new int[0];

    Picture picture(Snapshot snapshot, Plan plan) {
        if (site == null || !site.follow(snapshot)) {
            site = new Site(snapshot);
            waiters.clear();
            runners.clear();
            numbered = Plan.NONE;
            indexes = new int[0];
        }
        if (!plan.equals(numbered)) {
            numbered = plan;
            planNumber++;
            indexes = site.fleet.indexesOf(plan.hosts());
        }
        Picture picture = new Picture(
                snapshot,
                site,
                site.rules(snapshot),
                new Selector(site.fleet, mix),
                running(snapshot, site),
                waiting(snapshot, site));
        forgetTheGone(snapshot);
        return picture;
    }

    private List<Runner> running(Snapshot snapshot, Site site) {
        List<Runner> running = new ArrayList<>(snapshot.running().size());
        List<Runner> unseen = new ArrayList<>();
        for (RunningJob job : snapshot.running()) {
            Runner runner = runners.get(job.id());
            if (runner == null || !Objects.equals(runner.job, job)) {
                runner = new Runner(job, site.fleet);
                runners.put(job.id(), runner);
                if (observed.add(job.id()) && !runner.claims.isEmpty()) {
                    unseen.add(runner);
                }
            }
            running.add(runner);
        }
        unseen.sort(BY_ID);
        unseen.forEach(
                runner -> mix.observe(site.fleet.host(runner.claims.getFirst().host()), runner.claims.getFirst()));
        running.sort(BY_ID);
        return running;
    }

    /** In the order of the last queue, which leaves little to sort. */
    private List<Waiter> waiting(Snapshot snapshot, Site site) {
        List<Waiter> newcomers = new ArrayList<>();
        Waiter[] asLastQueued = new Waiter[2 * snapshot.waiting().size()];
        for (WaitingJob job : snapshot.waiting()) {
            Waiter waiter = waiters.get(job.id());
            if (waiter == null || !Objects.equals(waiter.job, job)) {
                waiter = site.prepare(job);
                waiters.put(job.id(), waiter);
            }
            if (waiter.asked != planNumber) {
                waiter.asked = planNumber;
                waiter.prospect = numbered.prospectOf(job, indexes);
            }
            if (waiter.lastPlace >= 0
                    && waiter.lastPlace < asLastQueued.length
                    && asLastQueued[waiter.lastPlace] == null) {
                asLastQueued[waiter.lastPlace] = waiter;
            } else {
                newcomers.add(waiter);
            }
        }
        List<Waiter> waiting = new ArrayList<>(snapshot.waiting().size());
        for (Waiter waiter : asLastQueued) {
            if (waiter != null) {
                waiting.add(waiter);
            }
        }
        waiting.addAll(newcomers);
        return waiting;
    }

    /** Learns from a job when its turn first comes, so that no job is placed with knowledge of those behind it. */
    void observe(Waiter waiter) {
        if (!waiter.observed) {
            waiter.observed = true;
            if (observed.add(waiter.job.id())) {
                mix.observe(waiter.options.getFirst().bid().shape());
            }
        }
    }

    private void forgetTheGone(Snapshot snapshot) {
        int present = snapshot.running().size() + snapshot.waiting().size();
        if (observed.size() > 2 * present + 100) {
            Set<JobId> ids = new HashSet<>();
            snapshot.waiting().forEach(job -> ids.add(job.id()));
            waiters.keySet().retainAll(ids);
            snapshot.running().forEach(job -> ids.add(job.id()));
            runners.keySet().retainAll(ids);
            observed.retainAll(ids);
        }
    }
}
