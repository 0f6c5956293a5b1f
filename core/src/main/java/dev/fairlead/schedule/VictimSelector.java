package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Preemption;
import dev.fairlead.preempt.Candidate;
import dev.fairlead.preempt.PeckingOrder;
import dev.fairlead.preempt.PeckingOrder.Standing;
import dev.fairlead.preempt.PeckingOrder.Terms;
import dev.fairlead.preempt.VictimSearch;
import dev.fairlead.schedule.Decision.Victim;
import dev.fairlead.select.HostSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides, during one pass, whether a waiting job preempts, and takes its victims out of the calendar. */
final class VictimSelector {
    /** Jobs that stop within this many seconds are tried first, so that one with a long grace holds up nobody else. */
    private static final long PROMPT_SECONDS = 600;

    /** @param payer whose limits were in the way; null for a search that would fail for anyone */
    private record SearchKey(
            Standing standing,
            Object shape,
            long duration,
            @Nullable Payer payer) {}

    private final PassInput input;
    private final BookingCalendar calendar;
    private final PeckingOrder order;
    private final boolean isOn;
    private final Map<Standing, Map<Integer, Candidate>> candidates = new HashMap<>();
    private final Set<SearchKey> failedSearches = new HashSet<>();

    /** When each job that has been told to stop will be gone, by its number. */
    private final Map<Integer, Long> leaving = new HashMap<>();

    VictimSelector(PassInput input, BookingCalendar calendar) {
        this.input = input;
        this.calendar = calendar;
        order = input.rules().peckingOrder();
        isOn = input.allowsPreemption();
        for (int holder = 0; holder < input.running().size() && isOn; holder++) {
            RunningEntry holding = input.running().get(holder);
            if (holding.isLeaving(calendar.now())) {
                leaving.put(holder, holding.end(calendar.now()));
            }
        }
    }

    boolean isOn() {
        return isOn;
    }

    /** False if it is plain that the job will not preempt. */
    boolean mightPreempt(WaitingJob job, PartitionChoice choice) {
        return isOn
                && job.mayPreempt()
                && !candidatesFor(standingOf(job, choice)).isEmpty()
                && !failedSearches.contains(keyOf(job, choice, choice.request(), null))
                && !failedSearches.contains(keyOf(job, choice, choice.request(), job.payer()));
    }

    /** Spares the payer's like jobs a search whose outcome their limits have refused. */
    void giveUpFor(WaitingJob job, PartitionChoice choice) {
        failedSearches.add(keyOf(job, choice, choice.request(), job.payer()));
    }

    /**
     * The jobs to stop, or none if that would not let the job start sooner. Room that is already being released is
     * waited for.
     *
     * @param from it cannot start before this, whoever is preempted
     * @param otherwise when the job would start if nobody were preempted
     */
    List<Candidate> victimsFor(WaitingJob job, PartitionChoice choice, SlotRequest request, long from, long otherwise) {
        Map<Integer, Candidate> theirs = candidatesFor(standingOf(job, choice));
        for (long gone : startsToTry(request, theirs)) {
            long start = Math.max(gone, from);
            if (start >= otherwise) {
                return List.of();
            }
            // As in Slurm, nobody is stopped for a licence, nor for a job that would then wait for one.
            if (!calendar.licenses().areFree(request, start)) {
                continue;
            }
            List<Candidate> victims = new VictimSearch(calendar, request, theirs, start).victims();
            if (!victims.isEmpty()) {
                return victims;
            }
        }
        failedSearches.add(keyOf(job, choice, request, null));
        return List.of();
    }

    /** What the search would find if these jobs were stopped. */
    @Nullable
    Slot supposingGone(List<Candidate> victims, Supplier<@Nullable Slot> search) {
        victims.forEach(victim -> calendar.endBy(victim.holder(), victim.goneBy()));
        Slot slot = search.get();
        victims.forEach(victim -> calendar.endBy(victim.holder(), Seconds.NEVER));
        return slot;
    }

    /** When the last of the prompt jobs on the request's nodes could be gone, and when the last of all. */
    private Set<Long> startsToTry(SlotRequest request, Map<Integer, Candidate> theirs) {
        HostSet nodes = request.job().nodes();
        TreeSet<Long> times = new TreeSet<>();
        leaving.forEach((holder, end) -> addIfOn(nodes, holder, end, times));
        theirs.forEach((holder, candidate) -> addIfOn(nodes, holder, candidate.goneBy(), times));
        Set<Long> starts = new TreeSet<>();
        Long prompt = times.floor(calendar.now() + PROMPT_SECONDS);
        if (prompt != null) {
            starts.add(prompt);
        }
        if (!times.isEmpty()) {
            starts.add(times.last());
        }
        return starts;
    }

    private void addIfOn(HostSet nodes, int holder, long time, Set<Long> times) {
        if (input.running().get(holder).claims.stream().anyMatch(claim -> nodes.contains(claim.host()))) {
            times.add(time);
        }
    }

    List<Victim> evict(List<Candidate> chosen) {
        List<Victim> victims = new ArrayList<>();
        for (Candidate candidate : chosen) {
            calendar.endBy(candidate.holder(), candidate.goneBy());
            leaving.put(candidate.holder(), candidate.goneBy());
            candidates.values().forEach(theirs -> theirs.remove(candidate.holder()));
            RunningJob job = input.running().get(candidate.holder()).job;
            Terms terms = order.termsOf(standingOf(job));
            victims.add(new Victim(job.id(), terms.mode() != Preemption.Mode.CANCEL, terms.grace()));
        }
        return List.copyOf(victims);
    }

    private Map<Integer, Candidate> candidatesFor(Standing preemptor) {
        return candidates.computeIfAbsent(preemptor, _ -> {
            Map<Integer, Candidate> theirs = new HashMap<>();
            for (int holder = 0; holder < input.running().size(); holder++) {
                Candidate candidate = candidate(holder, preemptor);
                if (candidate != null) {
                    theirs.put(holder, candidate);
                }
            }
            return theirs;
        });
    }

    /** Null if that running job is not the preemptor's to stop. */
    private @Nullable Candidate candidate(int holder, Standing preemptor) {
        RunningEntry holding = input.running().get(holder);
        RunningJob job = holding.job;
        // A first victim does not go for a job that it would preempt in turn as soon as it was requeued.
        boolean allowed = job.firstVictim()
                ? !order.mayPreempt(standingOf(job), preemptor)
                : order.mayPreempt(preemptor, standingOf(job));
        if (!allowed || job.endingBy() != null || leaving.containsKey(holder)) {
            return null;
        }
        Terms terms = order.termsOf(standingOf(job));
        Duration run =
                Duration.ofSeconds(Math.max(0, calendar.now() - job.start().getEpochSecond()));
        long goneBy =
                calendar.now() + Math.max(1, terms.grace().plus(job.grace()).toSeconds());
        if (job.firstVictim()) {
            return Candidate.first(holder, goneBy, holding.held(), run);
        }
        return terms.mode() != Preemption.Mode.OFF && run.compareTo(terms.exemptTime()) >= 0
                ? Candidate.of(holder, goneBy, terms.level(), holding.held(), run)
                : null;
    }

    private SearchKey keyOf(WaitingJob job, PartitionChoice choice, SlotRequest request, @Nullable Payer payer) {
        return new SearchKey(standingOf(job, choice), calendar.keyOf(request), request.shortest(), payer);
    }

    private static Standing standingOf(WaitingJob job, PartitionChoice choice) {
        return new Standing(choice.partition(), job.payer().qos());
    }

    private static Standing standingOf(RunningJob job) {
        return new Standing(job.partition(), job.payer().qos());
    }
}
