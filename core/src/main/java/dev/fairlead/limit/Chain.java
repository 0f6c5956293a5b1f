package dev.fairlead.limit;

import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Price;
import dev.fairlead.policy.Refusal;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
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
final class Chain {
    /** Sums of thirds of a card must not pass a limit that they meet exactly. */
    private static final double ROUNDING = 1e-9;

    private record Bound(TresLimit kind, Holder holder, String resource, double most) {}

    private final List<Holder> holders;
    private final Billing billing;
    private final double usageFactor;
    private final Set<Tally> tallies = new HashSet<>();
    private final List<Bound> bounds = new ArrayList<>();
    private final boolean limitsMinutes;
    private final List<Holder> grpJobs;
    private final List<Holder> maxJobs;
    private final List<Holder> maxSubmitJobs;
    private final List<Holder> maxWall;

    /** Takes only the holders that have limits. */
    Chain(List<Holder> holders, Billing billing, double usageFactor) {
        this.holders = holders;
        this.billing = billing;
        this.usageFactor = usageFactor;
        holders.forEach(holder -> tallies.addAll(List.of(holder.all(), holder.user())));
        for (TresLimit kind : TresLimit.values()) {
            addBounds(kind);
        }
        // Even a limit that is overridden here binds in other chains, which share its tally.
        limitsMinutes = Arrays.stream(TresLimit.values())
                .filter(TresLimit::isInMinutes)
                .anyMatch(kind -> holders.stream()
                        .anyMatch(holder -> !kind.in(holder.limits()).isEmpty()));
        grpJobs = binding(Limits::grpJobs, true);
        maxJobs = binding(Limits::maxJobs, false);
        maxSubmitJobs = binding(Limits::maxSubmitJobs, false);
        maxWall = binding(Limits::maxWall, false);
    }

    private void addBounds(TresLimit kind) {
        Set<String> decided = new HashSet<>();
        for (Holder holder : holders) {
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

    private List<Holder> binding(Function<Limits, @Nullable Object> limit, boolean isGroup) {
        List<Holder> setting = holders.stream()
                .filter(holder -> limit.apply(holder.limits()) != null)
                .toList();
        return setting.isEmpty() || (isGroup && !setting.getFirst().isQos()) ? setting : setting.subList(0, 1);
    }

    boolean isFree() {
        return holders.isEmpty();
    }

    boolean limitsSubmissions() {
        return !maxSubmitJobs.isEmpty();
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
        for (Holder holder : maxSubmitJobs) {
            Integer most = holder.limits().maxSubmitJobs();
            if (most != null && holder.user().running + holder.user().submitted >= most) {
                return refusal(
                        holder.isQos() ? "QOSMaxSubmitJobPerUserLimit" : "AssocMaxSubmitJobLimit",
                        holder.name() + " allows one user " + most + " jobs, running or waiting (MaxSubmitJobs);"
                                + " this one joins the queue when earlier ones end.");
            }
        }
        tallies.forEach(tally -> tally.submitted++);
        return Optional.empty();
    }

    Optional<Refusal> check(Footprint job, TimeLimit time) {
        for (Holder holder : maxWall) {
            TimeLimit most = holder.limits().maxWall();
            if (most != null && time.exceeds(most)) {
                return refusal(
                        prefix(holder) + "MaxWallDurationPerJobLimit",
                        holder.name() + " allows a job " + most + " (MaxWall); the job asks for " + time + ".");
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
        return checkJobCounts();
    }

    private Optional<Refusal> checkJobCounts() {
        for (Holder holder : grpJobs) {
            Integer most = holder.limits().grpJobs();
            if (most != null && holder.all().running >= most) {
                return refusal(
                        prefix(holder) + "GrpJobsLimit",
                        holder.name() + " allows " + most + " running jobs in all (GrpJobs), and has them.");
            }
        }
        for (Holder holder : maxJobs) {
            Integer most = holder.limits().maxJobs();
            if (most != null && holder.user().running >= most) {
                return refusal(
                        holder.isQos() ? "QOSMaxJobsPerUserLimit" : "AssocMaxJobsLimit",
                        holder.name() + " allows one user " + most + " running jobs (MaxJobs), and they are running.");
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

    private static String prefix(Holder holder) {
        return holder.isQos() ? "QOS" : "Assoc";
    }

    private static Optional<Refusal> refusal(String reason, String sentence) {
        return Optional.of(new Refusal(reason, sentence));
    }
}
