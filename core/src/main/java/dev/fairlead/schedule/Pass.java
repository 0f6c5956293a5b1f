package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotFinder;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.Decision.Preempt;
import dev.fairlead.schedule.Decision.Start;
import dev.fairlead.schedule.Decision.Wait;
import dev.fairlead.schedule.Prospect.Blocked;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.schedule.Prospect.NewNodes;
import dev.fairlead.schedule.WaitingEntry.Progress;
import dev.fairlead.select.Claim;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.HostSet;
import dev.fairlead.select.PodSetsShape;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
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
    private final Patience patience;
    private final CompactnessCost compactnessCost;
    private final NodeRequests nodeRequests;
    private final PoolCauses poolCauses;

    private final List<Decision> decisions = new ArrayList<>();

    private final List<WaitingEntry> reached = new ArrayList<>();
    private boolean hasPreempted;

    /** The nodes that some job ahead is waiting for. */
    private final BitSet contested = new BitSet();

    Pass(PassInput input, SortedQueue sorted, Effort effort, Consumer<WaitingEntry> onReached) {
        this.input = input;
        this.onReached = onReached;
        queue = sorted.entries();
        calendar = input.calendar();
        finder = new SlotFinder(calendar, input.selector());
        eligibility = new EligibilityCheck(input, sorted.jobs());
        fitter = new LimitFitter(input.site(), eligibility);
        nodeRequests = new NodeRequests(input);
        poolCauses = new PoolCauses(input.boots());
        patience = new Patience(finder, calendar.now());
        compactnessCost = new CompactnessCost(finder, patience, calendar.now());
        booker = new SlotBooker(input, calendar, finder, patience, fitter, nodeRequests, effort);
    }

    NodeRequests nodeRequests() {
        return nodeRequests;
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
        LimitFitter.Search search = patience.now(entry.queued());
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
        nodeRequests.noteStart(entry.queued(), entry.choice(), slot);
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
                slot.claims().stream().anyMatch(claim -> contested.get(claim.host())),
                windowOf(entry.queued().job, choice, slot));
    }

    /** Only the jobs ahead are in the calendar yet, so those behind wait for a late start instead of cutting it short. */
    private StartWindow windowOf(WaitingJob job, PartitionChoice choice, Slot slot) {
        Route route = choice.route();
        long closes = choice.request().window().end();
        long licensed = calendar.licenses().nextUseFrom(choice.request().licenses(), slot.end());
        long endBy = Math.min(Math.min(closes, licensed), calendar.nextUseAfter(slot));
        boolean isCutAnyway = endBy == closes && !route.timeLimit().exceeds(route.minTime());
        Instant expected = Instant.ofEpochSecond(slot.start()).plus(job.startAllowance());
        return Seconds.isForeseeable(endBy, calendar.now())
                ? new StartWindow(
                        expected,
                        Instant.ofEpochSecond(endBy),
                        isCutAnyway ? new TimeLimit(1) : route.minTime().min(slot.limit()))
                : StartWindow.open(expected);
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
            case Booked room -> compactnessCost.explain(causeOfWait(queued, room), alternative, room);
            case Blocked blocked -> blocked.cause();
            case null -> causeOfWait(queued.job, choices.getFirst(), null);
        };
        queued.progress = outcome.found() instanceof Booked ? Progress.BOOKED : Progress.NO_ROOM;
        Decision.Forecast forecast = outcome.found() instanceof Booked room ? room.forecast() : null;
        decide(entry, new Wait(id, entry.priority(), cause.reason(), cause.sentence(), forecast));
        boolean asks = outcome.found() instanceof Booked room && nodeRequests.noteBooking(queued, room);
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

    private Cause causeOfWait(WaitingEntry queued, Booked booked) {
        PartitionChoice choice = queued.choices.get(booked.route());
        Cause newNodes = booked.newNodes() == NewNodes.AWAITED && !nodeRequests.isClosedTo(booked.slot())
                ? poolCauses.causeOfWait(booked.slot())
                : null;
        if (newNodes == null) {
            return causeOfWait(queued.job, choice, booked.slot());
        }
        choice.allNodes().addTo(contested);
        return newNodes;
    }

    private Cause causeOfWait(WaitingJob job, PartitionChoice choice, @Nullable Slot slot) {
        Reservations reservations = input.site().reservations;
        Cause reserved =
                slot == null || reservations.isEmpty() ? null : reservations.causeOfDelay(job, slot, calendar.now());
        if (reserved != null) {
            return reserved;
        }
        if (!calendar.licenses().areFree(choice.request(), calendar.now())) {
            return new Cause(
                    Reason.LICENSES,
                    "It waits for the licences "
                            + Licenses.format(choice.request().licenses())
                            + ", which running jobs hold or jobs ahead of it will need.");
        }
        HostSet nodes = choice.allNodes();
        boolean isBehind = nodes.intersects(contested);
        nodes.addTo(contested);
        if (isBehind) {
            return choice.behindOthers();
        }
        Fleet fleet = input.site().fleet;
        String where = slot == null
                ? nodes.describe(fleet)
                : fleet.names().of(input.site().namesOf(slot));
        String checked = slot == null ? null : input.healthChecks().nodeThatDelays(slot);
        if (checked != null) {
            return new Cause(
                    Reason.RESOURCES,
                    "It is next in line for " + where + ", and waits for the health check of " + checked + " to end.");
        }
        OptionalInt last = slot == null ? OptionalInt.empty() : calendar.lastBefore(slot);
        if (slot == null || last.isEmpty()) {
            return new Cause(Reason.RESOURCES, "It is next in line for " + where + ".");
        }
        RunningJob blocker = input.running().get(last.getAsInt()).job;
        boolean endless = blocker.timeLimit().isUnlimited() && blocker.endingBy() == null;
        return new Cause(
                Reason.RESOURCES,
                "It is next in line for " + where + ", and " + podSetBehind(last.getAsInt(), choice, slot)
                        + "waits for job " + blocker.id() + " to end" + (endless ? ", which has no time limit." : ".")
                        + exclusion(job, choice, blocker));
    }

    private static String exclusion(WaitingJob job, PartitionChoice choice, RunningJob blocker) {
        boolean either =
                choice.route().jobWide().exclusiveUser() || blocker.allocation().exclusiveUser();
        return either && !job.payer().owner().equals(blocker.payer().owner())
                ? " The two have different owners, and one of them shares no node with another owner."
                : "";
    }

    /** If the job has several, the largest pod set that is to have one of this running job's nodes, and a space. */
    private String podSetBehind(int holder, PartitionChoice choice, Slot slot) {
        if (!(choice.request().job() instanceof PodSetsShape job)
                || job.podSets().size() == 1) {
            return "";
        }
        BitSet hosts = new BitSet();
        IntStream.of(calendar.hostsOf(holder)).forEach(hosts::set);
        return slot.claims().stream()
                .filter(claim -> hosts.get(claim.host()))
                .map(Claim::podSet)
                .min(Comparator.comparingInt(job.largestFirst()::indexOf))
                .map(set -> job.podSet(set).describe() + " ")
                .orElse("");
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
