package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotFinder;
import dev.fairlead.schedule.Decision.Preempt;
import dev.fairlead.schedule.Decision.Start;
import dev.fairlead.schedule.Decision.Wait;
import dev.fairlead.schedule.Prospect.Blocked;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.schedule.WaitingEntry.Progress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One walk down the queue: conservative backfill. Each job starts now if that fits beside all that is booked for the
 * jobs ahead of it; otherwise room is kept for it, and the jobs behind must fit around that too.
 */
final class Pass {
    /** A pass that may stop early looks ahead each time that it has come this many entries further. */
    private static final int LOOKAHEAD_INTERVAL = 16;

    private final PassInput input;
    private final List<QueueEntry> queue;
    private final Consumer<WaitingEntry> onReached;
    private final BookingCalendar calendar;
    private final SlotFinder finder;
    private final EligibilityCheck eligibility;
    private final LimitFitter fitter;
    private final SlotBooker booker;
    private final CompactSlotSearch compactSearch;
    private final CompactnessCost compactnessCost;
    private final ScaleUpRequests scaleUps;
    private final WaitCauses causes;

    private final List<Decision> decisions = new ArrayList<>();

    private final List<WaitingEntry> reached = new ArrayList<>();
    private boolean hasPreempted;

    Pass(PassInput input, SortedQueue sorted, Effort effort, Consumer<WaitingEntry> onReached) {
        this.input = input;
        this.onReached = onReached;
        queue = sorted.entries();
        calendar = input.calendar();
        finder = new SlotFinder(calendar, input.selector());
        eligibility = new EligibilityCheck(input, sorted.jobs());
        fitter = new LimitFitter(input.nodes(), eligibility);
        scaleUps = new ScaleUpRequests(input);
        causes = new WaitCauses(input, calendar, scaleUps);
        compactSearch = new CompactSlotSearch(finder, calendar.now());
        compactnessCost = new CompactnessCost(finder, compactSearch, calendar.now());
        booker = new SlotBooker(input, calendar, finder, compactSearch, fitter, scaleUps, effort);
    }

    ScaleUpRequests scaleUps() {
        return scaleUps;
    }

    /** Decides on every job, and leaves its search result with its {@link WaitingEntry}. */
    List<Decision> walkAll() {
        int place = 0;
        while (place < queue.size()) {
            place = visit(place);
        }
        reached.forEach(Pass::dropUnusedSlot);
        return decisions;
    }

    /** The same, but only for as long as some job that is yet to come might start or preempt. */
    List<Decision> walkWhileAnyMightAct() {
        Lookahead lookahead = new Lookahead(queue, finder, eligibility, booker);
        int place = 0;
        do {
            for (int until = Math.min(queue.size(), place + LOOKAHEAD_INTERVAL); place < until; ) {
                place = visit(place);
            }
        } while (place < queue.size() && (hasPreempted || !lookahead.rulesOutAllFrom(place)));
        return settledDecisions();
    }

    private List<Decision> settledDecisions() {
        BitSet provisional = new BitSet();
        for (WaitingEntry queued : reached) {
            if (isSettled(queued)) {
                dropUnusedSlot(queued);
            } else {
                provisional.set(queued.decision);
            }
        }
        return provisional.isEmpty()
                ? decisions
                : IntStream.range(0, decisions.size())
                        .filter(index -> !provisional.get(index))
                        .mapToObj(decisions::get)
                        .toList();
    }

    /** Returns the place of the next job. Entries of one job with no other between them are one choice of partition. */
    private int visit(int first) {
        QueueEntry entry = queue.get(first);
        WaitingEntry queued = entry.queued();
        int end = first + 1;
        while (end < queue.size() && queue.get(end).queued().equals(queued)) {
            end++;
        }
        if (queued.enter(input.number())) {
            queued.entriesLeft = entry.hasPreempted() ? 1 : queued.choices.size();
            reached.add(queued);
            input.plan().applyTo(queued);
            onReached.accept(queued);
        }
        queued.entriesLeft -= end - first;
        if (queued.progress == Progress.NO_ROOM || queued.progress == Progress.BOOKED) {
            consider(queue.subList(first, end));
        }
        return end;
    }

    /** A job without room may yet be given some, and another reason to wait, at its entry for another partition. */
    private static boolean isSettled(WaitingEntry queued) {
        return queued.progress != Progress.NO_ROOM || queued.entriesLeft == 0;
    }

    private static void dropUnusedSlot(WaitingEntry queued) {
        if (queued.progress == Progress.NO_ROOM && queued.found instanceof Booked) {
            queued.found = null;
        }
    }

    private void consider(List<QueueEntry> entries) {
        QueueEntry first = entries.getFirst();
        List<PartitionChoice> lackingRoom = new ArrayList<>(entries.size());
        Cause objection = null;
        for (QueueEntry entry : entries) {
            Cause cause = eligibility.objectionTo(entry.queued(), entry.choice());
            if (cause == null) {
                cause = tryToStart(entry);
            }
            if (entry.queued().progress == Progress.STARTED) {
                return;
            }
            if (cause == null) {
                lackingRoom.add(entry.choice());
            }
            objection = objection == null ? cause : objection;
        }
        if (!lackingRoom.isEmpty() && first.queued().progress == Progress.NO_ROOM) {
            keepRoom(first, lackingRoom);
        } else if (objection != null && first.queued().decision < 0) {
            decide(
                    first,
                    new Wait(
                            first.queued().job.id(), first.priority(), objection.reason(), objection.sentence(), null));
        }
    }

    /** Returns the limit that is in the way, if the job has room and waiting for other room would not help. */
    private @Nullable Cause tryToStart(QueueEntry entry) {
        LimitFitter.Search search = compactSearch.now(entry.queued());
        PartitionChoice preferred = entry.choice().preferred();
        Slot best = preferred == null
                ? null
                : fitter.fit(entry.queued(), preferred, search).slot();
        if (best != null) {
            start(entry, best);
            return null;
        }
        LimitFitter.Fit fit = fitter.fit(entry.queued(), entry.choice(), search);
        if (fit.slot() != null) {
            start(entry, fit.slot());
        }
        return fit.isFinal() ? fit.limit() : null;
    }

    private void start(QueueEntry entry, Slot slot) {
        eligibility.count(entry.queued().job, entry.choice(), slot);
        scaleUps.noteStart(entry.queued(), entry.choice(), slot);
        calendar.book(slot, false, entry.request());
        entry.queued().progress = Progress.STARTED;
        entry.queued().found = booker.booked(entry.choice(), slot, false);
        decide(entry, startOf(entry, entry.choice(), slot));
    }

    private Start startOf(QueueEntry entry, PartitionChoice choice, Slot slot) {
        return new Start(
                entry.queued().job.id(),
                entry.priority(),
                choice.partition(),
                choice.request().job().allocation(slot.claims()),
                slot.limit(),
                causes.isContested(slot),
                StartWindow.of(entry.queued().job, choice, slot, calendar));
    }

    private void keepRoom(QueueEntry entry, List<PartitionChoice> choices) {
        WaitingEntry queued = entry.queued();
        JobId id = queued.job.id();
        CompactnessCost.Alternative alternative = compactnessCost.alternativeOf(queued.job, choices.getFirst());
        SlotBooker.Outcome outcome = booker.keepRoomFor(entry, choices);
        queued.found = outcome.found();
        Start afterVictims =
                outcome.found() instanceof Booked room && !outcome.victims().isEmpty()
                        ? startOf(entry, queued.choices.get(room.route()), room.slot())
                        : null;
        Cause cause = switch (outcome.found()) {
            case Booked room -> compactnessCost.explain(causes.withSlot(queued, room), alternative, room);
            case Blocked blocked -> blocked.cause();
            case null -> causes.withoutSlot(queued.job, choices.getFirst());
        };
        queued.progress = outcome.found() instanceof Booked ? Progress.BOOKED : Progress.NO_ROOM;
        Decision.Forecast forecast = outcome.found() instanceof Booked room ? room.forecast() : null;
        decide(entry, new Wait(id, entry.priority(), cause.reason(), cause.sentence(), forecast));
        boolean asks = outcome.found() instanceof Booked room && scaleUps.noteBooking(queued, room);
        // Limits keep room for a preemptor too, or its owner's other jobs would stop victims that they cannot replace;
        // and for a job whose nodes are asked for, unless it may yet start in another partition.
        if (outcome.found() instanceof Booked room
                && ((asks && queued.entriesLeft == 0)
                        || entry.hasPreempted()
                        || !outcome.victims().isEmpty())) {
            eligibility.count(queued.job, queued.choices.get(room.route()), room.slot());
        }
        if (afterVictims != null) {
            queued.progress = Progress.PREEMPTING;
            hasPreempted = true;
            decisions.add(new Preempt(id, outcome.victims(), afterVictims));
        }
    }

    /** A decision at a later entry takes the place of the earlier one. */
    private void decide(QueueEntry entry, Decision decision) {
        WaitingEntry queued = entry.queued();
        if (queued.decision < 0) {
            queued.decision = decisions.size();
            decisions.add(decision);
        } else {
            decisions.set(queued.decision, decision);
        }
    }
}
