package dev.fairlead.schedule;

import dev.fairlead.backfill.BookingCalendar;
import dev.fairlead.backfill.Seconds;
import dev.fairlead.backfill.Slot;
import dev.fairlead.backfill.SlotFinder;
import dev.fairlead.backfill.SlotRequest;
import dev.fairlead.policy.Backfill;
import dev.fairlead.preempt.Candidate;
import dev.fairlead.schedule.Decision.Forecast;
import dev.fairlead.schedule.Decision.Victim;
import dev.fairlead.schedule.Prospect.Blocked;
import dev.fairlead.schedule.Prospect.Booked;
import dev.fairlead.schedule.Prospect.NewNodes;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.Obstacle;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Shape;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps room for the jobs that cannot start now, so that those behind them cannot delay them. */
final class SlotBooker {
    /** @param found null if no room is kept. Unless the job's QOS wants none, its nodes are closed to all behind it. */
    record Outcome(@Nullable Prospect found, List<Victim> victims) {}

    private final PassInput input;
    private final BookingCalendar calendar;
    private final SlotFinder finder;
    private final CompactSlotSearch compactSearch;
    private final LimitFitter fitter;
    private final ScaleUpRequests scaleUps;
    private final Effort effort;
    private final VictimSelector victimSelector;
    private final Backfill.Mode mode;
    private final Map<JobShape, Optional<Obstacle>> foreignPods = new HashMap<>();

    SlotBooker(
            PassInput input,
            BookingCalendar calendar,
            SlotFinder finder,
            CompactSlotSearch compactSearch,
            LimitFitter fitter,
            ScaleUpRequests scaleUps,
            Effort effort) {
        this.scaleUps = scaleUps;
        this.input = input;
        this.calendar = calendar;
        this.finder = finder;
        this.compactSearch = compactSearch;
        this.fitter = fitter;
        this.effort = effort;
        victimSelector = new VictimSelector(input, calendar);
        mode = input.snapshot().policy().backfill().mode();
    }

    /** @param choices the job's routes at this place in the queue; nothing but a lack of room stops any of them */
    Outcome keepRoomFor(QueueEntry entry, List<PartitionChoice> choices) {
        WaitingEntry queued = entry.queued();
        // A job that only new nodes could run would never get them without a slot.
        boolean reserves = entry.hasPreempted()
                || !input.rules().flags().reservesNothing(entry)
                || choices.stream().allMatch(PartitionChoice::needsPools);
        if (!reserves && choices.stream().noneMatch(choice -> victimSelector.mightPreempt(queued.job, choice))) {
            return new Outcome(null, List.of());
        }
        Outcome outcome = find(queued, choices);
        if (!reserves && outcome.victims().isEmpty()) {
            return new Outcome(null, List.of());
        }
        if (outcome.found() instanceof Booked booked) {
            SlotRequest request = queued.choices.get(booked.route()).request();
            // Jobs that wait for a new node will share it, so it is not one node for each.
            boolean wholeNodes = mode == Backfill.Mode.WHOLE_NODES && booked.newNodes() != NewNodes.AWAITED;
            calendar.book(booked.slot(), wholeNodes, request);
        }
        if (outcome.found() == null || (mode == Backfill.Mode.OFF && outcome.found() instanceof Booked)) {
            choices.forEach(choice -> calendar.close(choice.request().job().nodes()));
            calendar.licenses().close(choices.getFirst().request().licenses());
        }
        return outcome;
    }

    boolean preemptionIsOn() {
        return victimSelector.isOn();
    }

    /** False if the job will not preempt on this route, whatever is booked before its turn. */
    boolean mightPreempt(WaitingEntry queued, PartitionChoice choice) {
        if (!victimSelector.mightPreempt(queued.job, choice)) {
            return false;
        }
        input.plan().applyTo(queued);
        return effort.hasVictimSearches() || (queued.found instanceof Booked booked && booked.preempts());
    }

    private Outcome find(WaitingEntry queued, List<PartitionChoice> choices) {
        Prospect known = queued.found instanceof Booked booked && !isAmong(choices, booked) ? null : queued.found;
        if (known instanceof Blocked && queued.choices.size() > choices.size()) {
            known = null;
        }
        boolean isPlannedTo = known instanceof Booked booked && booked.preempts();
        for (PartitionChoice choice : choices) {
            if ((victimSelector.mightPreempt(queued.job, choice) || mightPreemptOnceGrown(queued, choice))
                    && effort.seeksVictims(isPlannedTo)) {
                return preemptIfSooner(queued, choices);
            }
        }
        boolean isUnplanned = switch (known) {
            case null -> true;
            case Booked booked -> booked.slot().start() <= calendar.now();
            case Blocked blocked -> blocked.byLimit();
        };
        return new Outcome(effort.searches(isUnplanned) ? search(queued, choices) : known, List.of());
    }

    private static boolean isAmong(List<PartitionChoice> choices, Booked booked) {
        for (PartitionChoice choice : choices) {
            if (choice.index() == booked.route()) {
                return true;
            }
        }
        return false;
    }

    private Outcome preemptIfSooner(WaitingEntry queued, List<PartitionChoice> choices) {
        Prospect unaided = search(queued, choices);
        if (unaided instanceof Blocked blocked && blocked.byLimit()) {
            return new Outcome(unaided, List.of());
        }
        long otherwise = unaided instanceof Booked booked ? booked.slot().start() : Seconds.NEVER;
        boolean awaitsCompact = unaided instanceof Booked booked
                && compactSearch.awaits(
                        queued.job, queued.choices.get(booked.route()).request(), booked.slot());
        for (PartitionChoice choice : choices) {
            Outcome outcome = victimSelector.mightPreempt(queued.job, choice) && !choice.needsPools()
                    ? preempt(queued, choice, otherwise, awaitsCompact)
                    : null;
            if (outcome != null) {
                return outcome;
            }
        }
        for (PartitionChoice choice : choices) {
            Booked grown = !awaitsCompact && mightPreemptOnceGrown(queued, choice)
                    ? preemptOnceGrown(queued, Objects.requireNonNull(choice.withPools()), otherwise)
                    : null;
            if (grown != null) {
                return new Outcome(grown, List.of());
            }
        }
        return new Outcome(unaided, List.of());
    }

    private boolean mightPreemptOnceGrown(WaitingEntry queued, PartitionChoice choice) {
        PartitionChoice grown = choice.withPools();
        return grown != null
                && !(grown.request().job() instanceof Shape shape && shape.isSingleNode())
                && victimSelector.mightPreempt(queued.job, grown);
    }

    /** For a gang that needs both victims and new nodes. Nobody is stopped for it until those have come. */
    private @Nullable Booked preemptOnceGrown(WaitingEntry queued, PartitionChoice grown, long otherwise) {
        long ready = input.boots().allReady(grown.allNodes());
        LimitFitter.Fit fit = scaleUps.fitter().fit(queued, grown, (request, _) -> {
            List<Candidate> victims = victimSelector.victimsFor(queued.job, grown, request, ready, otherwise);
            return victims.isEmpty() ? null : victimSelector.supposingGone(victims, () -> finder.later(request, null));
        });
        Slot slot = fit.slot();
        Booked booked = slot == null || slot.start() >= otherwise ? null : booked(grown, slot, true);
        return booked == null || booked.newNodes() == NewNodes.NONE ? null : booked;
    }

    /** Nobody is stopped until it is known that the job's limits let it have the very slot that they would leave. */
    private @Nullable Outcome preempt(
            WaitingEntry queued, PartitionChoice choice, long otherwise, boolean awaitsCompact) {
        Map<Slot, List<Candidate>> victimsBySlot = new HashMap<>();
        LimitFitter.Search withVictims = (request, former) -> {
            List<Candidate> victims = victimSelector.victimsFor(queued.job, choice, request, calendar.now(), otherwise);
            Slot slot = victims.isEmpty()
                    ? null
                    : victimSelector.supposingGone(victims, () -> finder.later(request, former));
            // The search for pod sets is not exact, and may miss the place that these victims would leave.
            if (slot == null || (request.job() instanceof PodSetsShape && slot.start() >= otherwise)) {
                return null;
            }
            victimsBySlot.put(slot, victims);
            return slot;
        };
        LimitFitter.Fit fit = fitter.fit(queued, choice, compactSearch.preempting(queued, withVictims, awaitsCompact));
        if (fit.limit() != null) {
            victimSelector.giveUpFor(queued.job, choice);
        }
        Slot slot = fit.slot();
        return slot == null
                ? null
                : new Outcome(
                        booked(choice, slot, true),
                        victimSelector.evict(Objects.requireNonNull(victimsBySlot.get(slot))));
    }

    private Prospect search(WaitingEntry queued, List<PartitionChoice> choices) {
        Booked best = null;
        Cause limit = null;
        for (PartitionChoice choice : choices) {
            if (choice.needsPools()) {
                continue;
            }
            LimitFitter.Fit fit = fitter.fit(queued, choice, compactSearch.later(queued));
            Slot slot = fit.slot();
            if (slot != null && (best == null || slot.start() < best.slot().start())) {
                best = booked(choice, slot, false);
            }
            limit = limit == null ? fit.limit() : limit;
        }
        // Nodes are added only for a start that is sooner than any on the nodes that there are.
        for (PartitionChoice choice : choices) {
            PartitionChoice grown = choice.withPools();
            long otherwise = best == null ? Seconds.NEVER : best.slot().start();
            if (grown != null && input.boots().firstReady() < otherwise) {
                LimitFitter.Fit fit = scaleUps.fitter().fit(queued, grown, compactSearch.later(queued));
                Slot slot = fit.slot();
                best = slot != null && slot.start() < otherwise ? booked(grown, slot, false) : best;
                limit = limit == null ? fit.limit() : limit;
            }
        }
        if (best != null) {
            return best;
        }
        if (limit != null) {
            return new Blocked(limit, true);
        }
        PartitionChoice first = choices.getFirst();
        JobShape shape =
                Objects.requireNonNullElse(first.withPools(), first).request().job();
        Cause cause = foreignPods
                .computeIfAbsent(shape, JobShape::foreignPods)
                .map(Cause::of)
                .orElseGet(() -> input.nodes().reservations.causeOfBlock(queued.job, shape));
        return new Blocked(cause, false);
    }

    Booked booked(PartitionChoice choice, Slot slot, boolean preempts) {
        Forecast forecast = Seconds.isForeseeable(slot.start(), calendar.now())
                ? new Forecast(
                        Instant.ofEpochSecond(slot.start()),
                        choice.partition(),
                        input.nodes().namesOf(slot))
                : null;
        NewNodes newNodes = NewNodes.NONE;
        if (input.nodes().absent.anyIn(slot, input.nodes().fleet.hosts())) {
            newNodes = input.boots().delay(slot) ? NewNodes.AWAITED : NewNodes.USED;
        }
        return new Booked(choice.index(), slot, forecast, preempts, newNodes);
    }
}
