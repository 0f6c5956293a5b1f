package dev.fairlead.policy;

import dev.fairlead.request.CardMode;
import dev.fairlead.request.Tres;

/**
 * What a job costs each second: the sum of its resources, each times its weight.
 *
 * <p>A shard or MPS share costs its fraction of the card, unless it has a weight of its own. A card that no weight
 * covers costs as much as {@value #CPUS_PER_CARD} CPUs, so that GPU time is free only where a weight of 0 says so.
 *
 * @param weights memory's is for each MiB
 * @param maxTres only the dearest of the resources of nodes counts, and licences are added to that
 */
public record Billing(Tres weights, boolean maxTres) {
    public static final Billing DEFAULT = new Billing(Tres.of(Tres.CPU, 1));

    private static final int CPUS_PER_CARD = 10;

    public Billing(Tres weights) {
        this(weights, false);
    }

    public double of(Tres job) {
        double licenses = 0;
        double others = 0;
        double cards = 0;
        double coveredCards = 0;
        boolean sharesHaveWeight = false;
        for (int i = 0; i < weights.size(); i++) {
            String name = weights.name(i);
            double amount = job.get(name);
            if (isOf(Tres.GPU, name)) {
                cards = combine(cards, amount * weights.amount(i));
                coveredCards += amount;
            } else if (name.startsWith(Tres.LICENSE)) {
                licenses += amount * weights.amount(i);
            } else {
                others = combine(others, amount * weights.amount(i));
                sharesHaveWeight |= amount > 0 && (isOf("gres/shard", name) || isOf("gres/mps", name));
            }
        }
        double cpu = weights.get(Tres.CPU) > 0 ? weights.get(Tres.CPU) : 1;
        cards += Math.max(0, job.get(Tres.GPU) - coveredCards) * CPUS_PER_CARD * cpu;
        return licenses + (sharesHaveWeight ? others : combine(others, cards));
    }

    private double combine(double one, double other) {
        return maxTres ? Math.max(one, other) : one + other;
    }

    /** The resources, with what they cost as one more, unless that was fixed when the job started. */
    public Tres addedTo(Tres job) {
        return job.has(Tres.BILLING) ? job : job.plus(Tres.of(Tres.BILLING, of(job)));
    }

    /** Whether such shares, of some type at least, cost a weight of their own in place of their fraction of a card. */
    boolean hasWeightForShares(CardMode mode) {
        return mode != CardMode.WHOLE
                && weights.asMap().keySet().stream().anyMatch(name -> isOf(Tres.GRES + mode.gres(), name));
    }

    private static boolean isOf(String gres, String name) {
        return name.startsWith(gres) && (name.length() == gres.length() || name.charAt(gres.length()) == ':');
    }
}
