package dev.fairlead.usage;

import dev.fairlead.policy.Association;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Price;
import dev.fairlead.request.Tres;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Adds up usage as jobs run. For one thread.
 *
 * <p>A second of use at time t counts 2^((t - now) / halfLife). That is integrated exactly, so the totals do not depend
 * on how often, how late or in what order a run is charged.
 */
public final class Ledger {
    /** Totals are worth this at {@link #base}; later charges are scaled up to match, by at most e to this power. */
    private static final double MOST_GROWTH = 20;

    private static final double FORGOTTEN = 1e-3;

    private final Map<Association, Tres> byAssociation;
    private final Map<String, Tres> byQos;
    private Instant base;

    /** Carries on from a checkpoint, or from {@link Usage#NONE}. */
    public Ledger(Usage checkpoint) {
        byAssociation = new LinkedHashMap<>(checkpoint.byAssociation());
        byQos = new LinkedHashMap<>(checkpoint.byQos());
        base = checkpoint.asOf();
    }

    /** Charges the time from {@code from} to {@code to} of a job that holds these resources in this partition. */
    public void charge(Policy policy, Payer payer, String partition, Tres held, Instant from, Instant to) {
        charge(policy, payer, Price.of(policy, payer, partition, held), held, from, to);
    }

    /** Likewise at a price that was fixed earlier. The policy says only how usage decays. */
    public void charge(Policy policy, Payer payer, Price price, Tres held, Instant from, Instant to) {
        enter(policy, payer, price, held, from, to, 1);
    }

    /** Takes back a charge for time that the job turns out not to have run. No total falls below zero. */
    public void refund(Policy policy, Payer payer, String partition, Tres held, Instant from, Instant to) {
        refund(policy, payer, Price.of(policy, payer, partition, held), held, from, to);
    }

    public void refund(Policy policy, Payer payer, Price price, Tres held, Instant from, Instant to) {
        enter(policy, payer, price, held, from, to, -1);
    }

    /** Adds billing-seconds that were used elsewhere, as if just now; or, if they are negative, takes some back. */
    public void bringIn(Policy policy, Association association, double billingSeconds, Instant now) {
        advance(policy, now);
        add(byAssociation, association, Tres.of(Tres.BILLING, billingSeconds));
    }

    /** Likewise for any resources, of associations and of QOS. */
    public void bringIn(Policy policy, Usage elsewhere, Instant now) {
        advance(policy, now);
        elsewhere.byAssociation().forEach((association, used) -> add(byAssociation, association, used));
        elsewhere.byQos().forEach((qos, used) -> add(byQos, qos, used));
    }

    private void enter(Policy policy, Payer payer, Price price, Tres held, Instant from, Instant to, int sign) {
        if (!to.isAfter(from)) {
            return;
        }
        if (rate(policy) * seconds(base, to) > MOST_GROWTH || resetsBy(policy, to)) {
            advance(policy, to);
        }
        Tres counted = countsWall(policy, price) ? held.plus(Tres.of(Usage.WALL, 1)) : held;
        Tres perSecond = price.addedTo(counted).times(sign * price.usageFactor());
        Tres fading = perSecond.times(worth(policy, from, to));
        add(byAssociation, payer.association(), fading);
        for (String qos : price.qos()) {
            add(byQos, qos, decays(policy, qos) ? fading : perSecond.times(seconds(from, to)));
        }
    }

    private static boolean countsWall(Policy policy, Price price) {
        for (String qos : price.qos()) {
            if (policy.qosNamed(qos).limits().grpWall() != null) {
                return true;
            }
        }
        return policy.accounts().limitsWall();
    }

    private static boolean decays(Policy policy, String qos) {
        return !policy.qosNamed(qos).noDecay();
    }

    private static <K> void add(Map<K, Tres> totals, K key, Tres amount) {
        totals.put(key, totals.getOrDefault(key, Tres.NONE).plus(amount).atLeastZero());
    }

    /** The totals as they stand at this moment, which is also the checkpoint. */
    public Usage usage(Policy policy, Instant now) {
        advance(policy, now);
        return new Usage(base, byAssociation, byQos);
    }

    private double worth(Policy policy, Instant from, Instant to) {
        Instant reset = policy.decay().reset().latest(base);
        double length = Math.max(0, seconds(from.isBefore(reset) ? reset : from, to));
        double rate = rate(policy);
        return rate == 0 ? length : Math.exp(rate * seconds(base, to)) * -Math.expm1(-rate * length) / rate;
    }

    private void advance(Policy policy, Instant now) {
        if (!now.isAfter(base)) {
            return;
        }
        double kept = resetsBy(policy, now) ? 0 : Math.exp(-rate(policy) * seconds(base, now));
        byAssociation.replaceAll((_, used) -> used.times(kept));
        byQos.replaceAll((name, used) -> decays(policy, name) ? used.times(kept) : used);
        byAssociation.values().removeIf(Ledger::isForgotten);
        byQos.values().removeIf(Ledger::isForgotten);
        base = now;
    }

    private boolean resetsBy(Policy policy, Instant time) {
        return policy.decay().reset().latest(time).isAfter(base);
    }

    private static boolean isForgotten(Tres used) {
        for (int i = 0; i < used.size(); i++) {
            if (used.amount(i) >= FORGOTTEN) {
                return false;
            }
        }
        return true;
    }

    private static double rate(Policy policy) {
        Duration halfLife = policy.decay().halfLife();
        return halfLife.isZero() ? 0 : Math.log(2) / (halfLife.toMillis() / 1e3);
    }

    private static double seconds(Instant from, Instant to) {
        return (to.toEpochMilli() - from.toEpochMilli()) / 1e3;
    }
}
