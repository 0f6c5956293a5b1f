package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.select.FreeResources;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which jobs start, wait and are preempted. One thread may call {@link #decide} and {@link #decideChanges} while another calls
 * {@link #plan}; neither waits for the other.
 *
 * <p>It remembers what it has worked out, the sizes of the jobs that it has seen, and for whom it has preempted. None
 * of that needs to survive a restart.
 */
public final class Scheduler {
    private final PassCache quick = new PassCache();
    private final PassCache deep = new PassCache();
    private volatile Preemptors preemptors = Preemptors.NONE;
    private Preemptors beforeLastPass = Preemptors.NONE;

    /**
     * The quick pass: a decision for every waiting job, in the order of the queue. No start delays what the plan has
     * for a job ahead, nor a job ahead that is newer than the plan.
     */
    public List<Decision> decide(Snapshot snapshot, Plan plan) {
        return decideAll(quick.input(snapshot, plan));
    }

    /**
     * The quick pass, for no more of the queue than it takes. It starts and preempts what {@link #decide} would if
     * priorities were still those of the last full pass, but tells only the jobs that it reached why they wait. A job
     * that has just arrived may be left out like any other.
     *
     * <p>It is a full pass itself if it is the first, or if the nodes, the reservations, the policy or the jobs that
     * have preempted have changed, or more than 1,000 places in the list of waiting jobs.
     */
    public List<Decision> decideChanges(Snapshot snapshot, Plan plan) {
        PassInput input = quick.input(snapshot, plan);
        SortedQueue queue = quick.updatedQueue(input, preemptors);
        if (queue == null) {
            return decideAll(input);
        }
        List<Decision> decisions = quickPass(input, queue).walkWhileAnyMightAct();
        queue.arrivals().forEach(entry -> quick.observe(entry.queued()));
        return notePreemptors(input, decisions);
    }

    /**
     * Says that what the last quick pass decided for these jobs was not carried out. One that was to preempt does not go
     * to the head of the queue, and one that was there and was to start stays there. For the thread that decides.
     */
    public void retract(Collection<JobId> jobs) {
        if (!jobs.isEmpty()) {
            preemptors = preemptors.revertedTo(beforeLastPass, jobs);
        }
    }

    private List<Decision> decideAll(PassInput input) {
        return notePreemptors(
                input, quickPass(input, quick.rankedQueue(input, preemptors)).walkAll());
    }

    private Pass quickPass(PassInput input, SortedQueue queue) {
        return new Pass(input, queue, new Effort.Quick(), quick::observe);
    }

    private List<Decision> notePreemptors(PassInput input, List<Decision> decisions) {
        beforeLastPass = preemptors;
        preemptors = preemptors.holds().isEmpty() && !input.allowsPreemption()
                ? Preemptors.NONE
                : preemptors.after(decisions, input.snapshot().now());
        return Collections.unmodifiableList(decisions);
    }

    /** The deep pass: the earliest start for every waiting job, however far off. */
    public Plan plan(Snapshot snapshot, Plan previous, Duration budget) {
        Effort.Deep effort = new Effort.Deep(budget);
        PassInput input = deep.input(snapshot, previous);
        SortedQueue queue = deep.rankedQueue(input, preemptors);
        Pass pass = new Pass(input, queue, effort, deep::observe);
        pass.walkAll();
        Map<JobId, Plan.Entry> entries = HashMap.newHashMap(queue.jobs().size());
        for (WaitingEntry queued : queue.jobs()) {
            if (queued.found != null) {
                entries.put(queued.job.id(), new Plan.Entry(queued.job, queued.found));
            }
        }
        ScaleUpRequests asked = pass.scaleUps();
        Scaling scaling = new Scaling(asked.requests(), NodesToKeep.of(input, queue.jobs(), asked.slots()));
        return new Plan(input.nodes().fleet.hosts(), input.nodes().absent, entries, !effort.ranOut(), scaling);
    }

    /**
     * The cards' worth of free GPU that jobs like those seen so far are expected to leave unused: remainders
     * of shared cards, and cards on nodes whose CPUs or memory have run out. For the planning thread.
     */
    public double strandedGpus(Snapshot snapshot) {
        PassInput input = deep.input(snapshot, Plan.NONE);
        BookingCalendar calendar = input.calendar();
        double stranded = 0;
        for (int host = 0; host < snapshot.nodes().size(); host++) {
            FreeResources room = calendar.roomNow(host);
            stranded += room == null ? 0 : input.selector().strandedGpus(room);
        }
        return stranded;
    }
}
