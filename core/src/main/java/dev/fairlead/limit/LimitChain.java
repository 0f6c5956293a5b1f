package dev.fairlead.limit;

import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Price;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.usage.Usage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The limits that bind the jobs of one payer in one partition.
 *
 * <p>The order of precedence is the partition's QOS, the job's QOS, the member, and then each account up to the root.
 * For each limit and resource the first that sets it decides, even if it is more generous than a later one. Only the
 * group limits of the member and the accounts all bind at once, unless a QOS sets that limit.
 */
final class LimitChain {
    /** Sums of thirds of a card must not pass a limit that they meet exactly. */
    private static final double ROUNDING = 1e-9;

    private record Bound(TresLimit kind, LimitHolder holder, String resource, double most) {}

    private record CountBound(JobCountLimit kind, LimitHolder holder, int most) {}

    private final List<LimitHolder> holders;
    private final Billing billing;
    private final double usageFactor;
    private final Set<Tally> tallies = new HashSet<>();
    private final List<Bound> bounds = new ArrayList<>();
    private final List<CountBound> running = new ArrayList<>();
    private final List<CountBound> submitted = new ArrayList<>();
    private final Minimums minimums;
    private final boolean limitsMinutes;
    private final List<LimitHolder> maxWall;
    private final List<LimitHolder> grpWall;

    /** Takes only the holders that have limits. */
    LimitChain(List<LimitHolder> holders, Billing billing, double usageFactor) {
        this.holders = holders;
        this.billing = billing;
        this.usageFactor = usageFactor;
        holders.forEach(holder -> tallies.addAll(List.of(holder.all(), holder.account(), holder.user())));
        for (TresLimit kind : TresLimit.values()) {
            addBounds(kind);
        }
        for (JobCountLimit kind : JobCountLimit.values()) {
            for (LimitHolder holder : binding(kind::in, kind.isGroup())) {
                int most = Objects.requireNonNull(kind.in(holder.limits()));
                (kind.countsWaiting() ? submitted : running).add(new CountBound(kind, holder, most));
            }
        }
        // Even a limit that is overridden here binds in other chains, which share its tally.
        limitsMinutes = Arrays.stream(TresLimit.values())
                .filter(TresLimit::isInMinutes)
                .anyMatch(kind -> holders.stream()
                        .anyMatch(holder -> !kind.in(holder.limits()).isEmpty()));
        minimums = new Minimums(holders, billing);
        maxWall = binding(Limits::maxWall, false);
        grpWall = binding(Limits::grpWall, true);
    }

    private void addBounds(TresLimit kind) {
        Set<String> decided = new HashSet<>();
        for (LimitHolder holder : holders) {
            Tres limit = kind.in(holder.limits());
            for (int i = 0; i < limit.size(); i++) {
                if (!decided.contains(limit.name(i))) {
                    bounds.add(new Bound(kind, holder, limit.name(i), limit.amount(i)));
                }
                if (holder.isQos() || !kind.isGroup()) {
                    decided.add(limit.name(i));
                }
            }
        }
    }

    private List<LimitHolder> binding(Function<Limits, @Nullable Object> limit, boolean isGroup) {
        List<LimitHolder> setting = new ArrayList<>();
        for (LimitHolder holder : holders) {
            if (limit.apply(holder.limits()) != null) {
                setting.add(holder);
            }
        }
        return setting.isEmpty() || (isGroup && !setting.getFirst().isQos()) ? setting : setting.subList(0, 1);
    }

    boolean isFree() {
        return holders.isEmpty();
    }

    boolean limitsSubmissions() {
        return !submitted.isEmpty();
    }

    void count(Tres held, TimeLimit left, @Nullable Price price) {
        if (tallies.isEmpty()) {
            return;
        }
        Tres billed = price == null ? billing.addedTo(held) : price.addedTo(held);
        for (Tally tally : tallies) {
            tally.running++;
            tally.held = tally.held.plus(billed);
        }
        if (limitsMinutes) {
            Tres ahead = billed.times(minutes(left, price == null ? usageFactor : price.usageFactor()));
            tallies.forEach(tally -> tally.minutesAhead = tally.minutesAhead.plus(ahead));
        }
    }

    Optional<Refusal> queue() {
        return countWaiting("; this one joins the queue when earlier ones end.");
    }

    Optional<Refusal> submit() {
        return countWaiting(".");
    }

    private Optional<Refusal> countWaiting(String ending) {
        Optional<Refusal> refusal = firstReached(submitted, ending);
        if (refusal.isEmpty()) {
            tallies.forEach(tally -> tally.submitted++);
        }
        return refusal;
    }

    Optional<Refusal> check(Route route) {
        Optional<Refusal> tooSmall = minimums.check(route);
        return tooSmall.isPresent() ? tooSmall : check(route.least(), route.minTime());
    }

    Optional<Refusal> check(Footprint job, TimeLimit time) {
        for (LimitHolder holder : maxWall) {
            TimeLimit most = holder.limits().maxWall();
            if (most != null && time.exceeds(most)) {
                return Optional.of(new Refusal(
                        holder.prefix() + "MaxWallDurationPerJobLimit",
                        holder.name() + " allows a job " + most + " (MaxWall); the job asks for " + time + "."));
            }
        }
        for (Bound bound : bounds) {
            Tres asked = bound.kind.asked(job);
            double amount = bound.resource.equals(Tres.BILLING) ? billing.of(asked) : asked.get(bound.resource);
            double wanted = bound.kind.isInMinutes() ? amount * minutes(time, usageFactor) : amount;
            if (wanted > 0 && bound.kind.taken(bound.holder, bound.resource) + wanted > bound.most * (1 + ROUNDING)) {
                return Optional.of(breach(bound, wanted, time));
            }
        }
        for (LimitHolder holder : grpWall) {
            TimeLimit most = Objects.requireNonNull(holder.limits().grpWall());
            if (holder.all().minutesUsed.get(Usage.WALL) + minutes(time, usageFactor) > minutes(most, 1)) {
                String need = time.isUnlimited() ? "a time limit." : time + ", more than is left.";
                return Optional.of(new Refusal(
                        holder.prefix() + "GrpWallLimit",
                        holder.name() + " allows its jobs to run for " + most + " in all (GrpWall); the job needs "
                                + need));
            }
        }
        return firstReached(running, ".");
    }

    private static Optional<Refusal> firstReached(List<CountBound> counts, String ending) {
        for (CountBound bound : counts) {
            if (bound.kind.taken(bound.holder) >= bound.most) {
                return Optional.of(bound.kind.refusal(bound.holder, bound.most, ending));
            }
        }
        return Optional.empty();
    }

    // What is taken just now is left out, for the sentence must not change with every start and end.
    private static Refusal breach(Bound bound, double wanted, TimeLimit time) {
        String unit = bound.kind.isInMinutes() ? " minutes" : "";
        String need = bound.kind.isInMinutes() && time.isUnlimited()
                ? "the job needs a time limit."
                : "the job needs " + Tres.format(bound.resource, wanted) + unit
                        + (wanted > bound.most ? "." : ", more than is left.");
        return new Refusal(
                bound.kind.reason(bound.holder.isQos(), bound.resource),
                bound.holder.name() + " allows " + bound.resource + "=" + Tres.format(bound.resource, bound.most) + unit
                        + " for " + bound.kind.scope + " (" + bound.kind.slurmName + "); " + need);
    }

    private static double minutes(TimeLimit time, double usageFactor) {
        return time.seconds() / 60.0 * usageFactor;
    }
}
