package dev.fairlead.operator.usage;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.policy.Association;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.usage.Ledger;
import dev.fairlead.usage.Usage;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Charges attempts to the ledger, on the scheduling thread.
 *
 * <p>An attempt that has ended is charged in full at once. Running ones are charged up to a common cut-off that trails
 * the clock, because the kubelet reports a start or an end some seconds late. An end that is reported later still
 * brings a refund.
 */
public final class Accountant {
    private static final long LAG_SECONDS = 10;
    private static final long LONGEST_HOLD_SECONDS = 3600;
    private static final long LEAST_ADVANCE_SECONDS = 2;

    private interface Booking {
        void enter(Policy policy, Payer payer, Price price, Tres held, Instant from, Instant to);
    }

    private final Checkpoints checkpoints;
    private final Ledger ledger;
    private final Set<String> running;
    private final Map<String, Long> settled;
    private Map<String, Long> imported;
    private boolean hasImported;
    private long chargedUntil;
    private Usage usage;

    public Accountant(Checkpoints checkpoints) {
        Checkpoint stored = checkpoints.stored();
        this.checkpoints = checkpoints;
        this.usage = stored.usage();
        this.ledger = new Ledger(usage);
        this.running = new HashSet<>(stored.running());
        this.settled = new HashMap<>(stored.settled());
        this.imported = stored.imported();
        this.chargedUntil = stored.chargedUntil();
    }

    /** Adds what has not been added before. The record of that outlives the Account, which may be applied again. */
    public void importUsage(Policy policy, Map<Association, Long> usageElsewhere, Instant now) {
        Map<String, Long> after = new HashMap<>(imported);
        usageElsewhere.forEach((association, seconds) -> {
            long more = seconds - requireNonNullElse(after.put(association.toString(), seconds), 0L);
            if (more != 0) {
                ledger.bringIn(policy, association, (double) more, now);
                hasImported = true;
            }
        });
        imported = Map.copyOf(after);
    }

    /** Likewise for what was spent of budgets, resource by resource. */
    public void importUsage(Policy policy, Usage elsewhere, Instant now) {
        Map<String, Long> after = new HashMap<>(imported);
        Usage more = new Usage(
                now, notYetAdded(elsewhere.byAssociation(), "", after), notYetAdded(elsewhere.byQos(), "QOS ", after));
        if (!after.equals(imported)) {
            ledger.bringIn(policy, more, now);
            hasImported = true;
            imported = Map.copyOf(after);
        }
    }

    private static <K> Map<K, Tres> notYetAdded(Map<K, Tres> totals, String kind, Map<String, Long> added) {
        Map<K, Tres> more = new LinkedHashMap<>();
        totals.forEach((holder, used) -> used.asMap().forEach((resource, amount) -> {
            long seconds = Math.round(amount);
            long before = requireNonNullElse(added.put(resource + " of " + kind + holder, seconds), 0L);
            if (seconds != before) {
                more.merge(holder, Tres.of(resource, (double) (seconds - before)), Tres::plus);
            }
        }));
        return more;
    }

    /**
     * Brings the ledger up to date. The answer is the same object for as long as usage has hardly changed.
     *
     * @param runs the attempts that the stored checkpoint does not cover
     * @param current false until the pods of the attempts that ran before a restart have been looked at
     */
    public Usage charge(Policy policy, List<Run> runs, boolean current, Instant now) {
        long cutOff = current ? nextCutOff(runs, now) : chargedUntil;
        boolean changed = hasImported;
        hasImported = false;
        if (cutOff > chargedUntil) {
            // Those of jobs that were removed by force would stay for ever.
            running.retainAll(runs.stream()
                    .map(run -> Checkpoint.key(run.jobUid(), run.attempt()))
                    .collect(toSet()));
        }
        for (Run run : runs) {
            changed |= charge(policy, run, cutOff);
        }
        chargedUntil = cutOff;
        settled.values().removeIf(end -> end <= cutOff);
        if (changed || now.isAfter(usage.asOf().plusSeconds(60))) {
            usage = ledger.usage(policy, now);
        }
        if (changed || isAheadOfStore(runs)) {
            Usage amounts = usage;
            Set<String> open = Set.copyOf(running);
            Map<String, Long> included = Map.copyOf(settled);
            Map<String, Long> brought = imported;
            checkpoints.offer(() -> Checkpoint.of(cutOff, open, included, amounts, brought));
        }
        return usage;
    }

    /** The cut-off waits, within reason, for an attempt that is starting, whose start may be reported at any time. */
    private long nextCutOff(List<Run> runs, Instant now) {
        long cutOff = now.getEpochSecond() - LAG_SECONDS;
        for (Run run : runs) {
            if (run.isActive() && run.attempt().start().isEmpty()) {
                cutOff = Math.min(
                        cutOff,
                        Math.max(
                                run.attempt().assignment().time().getEpochSecond(),
                                now.getEpochSecond() - LONGEST_HOLD_SECONDS));
            }
        }
        return cutOff < chargedUntil + LEAST_ADVANCE_SECONDS ? chargedUntil : cutOff;
    }

    private boolean charge(Policy policy, Run run, long cutOff) {
        Instant start = run.attempt().start().orElse(null);
        Instant end = run.attempt().end().orElse(null);
        if (start == null || (end == null && cutOff == chargedUntil)) {
            return false;
        }
        String key = Checkpoint.key(run.jobUid(), run.attempt());
        long from = Math.max(start.getEpochSecond(), chargedUntil);
        long to = end == null ? cutOff : end.getEpochSecond();
        boolean wasRunning = end != null && running.remove(key);
        if (wasRunning && to <= chargedUntil) {
            enter(ledger::refund, policy, run, to, chargedUntil);
            return true;
        }
        if (end == null ? to <= from : to <= chargedUntil || settled.put(key, to) != null) {
            return false;
        }
        if (end == null) {
            running.add(key);
        }
        enter(ledger::charge, policy, run, from, to);
        return true;
    }

    private static void enter(Booking booking, Policy policy, Run run, long from, long to) {
        RunningJob job = run.job();
        Tres held = job.allocation().footprint().total();
        booking.enter(
                policy,
                job.payer(),
                job.priceUnder(policy),
                held,
                Instant.ofEpochSecond(from),
                Instant.ofEpochSecond(to));
    }

    /** An attempt whose end was reported after the cut-off had passed it adds nothing, yet waits for a checkpoint. */
    private boolean isAheadOfStore(List<Run> runs) {
        Checkpoint stored = checkpoints.stored();
        return runs.stream().anyMatch(run -> !run.isActive() && !stored.covers(run.jobUid(), run.attempt()));
    }
}
