package dev.fairlead.schedule;

import dev.fairlead.backfill.Slot;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Grant;
import dev.fairlead.limit.Limiter;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says, during one pass, what besides a lack of room keeps a job from starting: obstacles, reservations, limits. */
final class EligibilityCheck {
    private final PassInput input;
    private final Limiter limiter;
    private final Map<JobId, Cause> overSubmitted = new HashMap<>();

    EligibilityCheck(PassInput input, List<WaitingEntry> waiting) {
        this.input = input;
        Sizes sizes = input.rules().sizes();
        limiter = new Limiter(input.snapshot().policy(), input.snapshot().usage(), sizes.cluster(), sizes.partitions());
        for (RunningEntry holding : input.running()) {
            RunningJob job = holding.job;
            if (!limiter.isFree(job.payer(), job.partition())) {
                limiter.count(job.payer(), job.partition(), holding.held(), holding.timeLeft(input.now()), job.price());
            }
        }
        if (input.rules().limitsSubmissions()) {
            countSubmissions(waiting);
        }
    }

    private void countSubmissions(List<WaitingEntry> waiting) {
        List<WaitingEntry> limited = new ArrayList<>();
        for (WaitingEntry queued : waiting) {
            if (isLimited(queued)) {
                limited.add(queued);
            }
        }
        limited.sort(Comparator.comparing(queued -> queued.job.id()));
        for (WaitingEntry queued : limited) {
            limiter.queue(queued.job.payer(), queued.choices.getFirst().partition())
                    .ifPresent(refusal -> overSubmitted.put(queued.job.id(), Cause.of(refusal)));
        }
    }

    private boolean isLimited(WaitingEntry queued) {
        long version = input.rules().version();
        if (queued.limitsVersion != version) {
            queued.limitsVersion = version;
            queued.limited =
                    !queued.choices.stream().allMatch(choice -> limiter.isFree(queued.job.payer(), choice.partition()));
        }
        return queued.limited;
    }

    /** What stops the job wherever it might be placed. */
    @Nullable
    Cause objectionTo(WaitingEntry queued, PartitionChoice choice) {
        WaitingJob job = queued.job;
        Snapshot snapshot = input.snapshot();
        Cause cause =
                input.nodes().reservations.refusalOf(job, snapshot.policy().accounts(), snapshot.now());
        if (cause == null) {
            cause = choice.obstacle();
        }
        if (cause == null && !overSubmitted.isEmpty()) {
            cause = overSubmitted.get(job.id());
        }
        if (cause == null && isLimited(queued)) {
            cause = limiter.check(job.payer(), choice.route()).map(Cause::of).orElse(null);
        }
        return cause != null ? cause : input.rules().flags().objectionTo(job, snapshot.fairShare());
    }

    /** The limit that the job would pass if it started now with what the slot holds. */
    @Nullable
    Cause objectionTo(WaitingJob job, PartitionChoice choice, Slot slot) {
        return limiter.isFree(job.payer(), choice.partition())
                ? null
                : check(job, choice, footprintOf(choice, slot), slot.limit());
    }

    boolean allows(WaitingJob job, PartitionChoice choice, Footprint footprint, TimeLimit time) {
        return check(job, choice, footprint, time) == null;
    }

    /** From here on, the job counts as running in the slot. */
    void count(WaitingJob job, PartitionChoice choice, Slot slot) {
        if (!limiter.isFree(job.payer(), choice.partition())) {
            limiter.count(
                    job.payer(), choice.partition(), footprintOf(choice, slot).total(), slot.limit());
        }
    }

    private static Footprint footprintOf(PartitionChoice choice, Slot slot) {
        return choice.request().job().allocation(slot.claims()).footprint();
    }

    /** The types of card in a refused allocation that have a limit of their own in the way. */
    Set<String> typesAtFault(WaitingJob job, PartitionChoice choice, Allocation allocation, TimeLimit time) {
        Footprint whole = allocation.footprint();
        Set<String> types = new HashSet<>();
        Set<List<?>> kinds = new HashSet<>();
        allocation.nodes().stream()
                .flatMap(share -> share.cards().stream())
                .filter(card -> kinds.add(List.of(card.type(), card.aliases(), card.mode())))
                .forEach(card -> {
                    Footprint typed = new Footprint(onlyOfType(whole.total(), card), onlyOfType(whole.perNode(), card));
                    if (!allows(job, choice, typed, time)) {
                        types.add(card.type());
                    }
                });
        return types;
    }

    private static Tres onlyOfType(Tres tres, Grant card) {
        List<String> names = new ArrayList<>(card.aliases());
        names.add(card.type());
        Map<String, Double> amounts = new HashMap<>(tres.asMap());
        Tres own = Tres.builder()
                .cards(CardMode.WHOLE, names, 1, 1)
                .cards(card.mode(), names, 1, 1)
                .build();
        amounts.keySet().removeIf(name -> !name.contains(":") || !own.has(name));
        return Tres.of(amounts);
    }

    private @Nullable Cause check(WaitingJob job, PartitionChoice choice, Footprint footprint, TimeLimit time) {
        return limiter.check(job.payer(), choice.partition(), footprint, time)
                .map(Cause::of)
                .orElse(null);
    }
}
