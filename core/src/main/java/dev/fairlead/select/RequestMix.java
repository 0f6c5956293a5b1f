package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How often jobs of each size have been seen, with older ones fading. Packing keeps room for more of the same. */
public final class RequestMix {
    /** All counts are halved when they add up to this. */
    private static final int HALVING_TOTAL = 20_000;

    /** The model is rebuilt when this share of what it knows is new. */
    private static final double REBUILD_SHARE = 0.05;

    /**
     * One node's part of a job.
     *
     * @param milli the thousandths of each of its cards that it takes
     * @param rule the nodes on which it could run; null if that is not known
     */
    record Size(
            long cpuMillis,
            long memoryMiB,
            int cards,
            int milli,
            @Nullable NodeRule rule) {}

    record Seen(Size size, double count) {}

    private final Map<Size, Double> counts = new LinkedHashMap<>();
    private double total;
    private int seenSinceBuild;
    private @Nullable Stranding model;

    /** Counts a job, unless it fits no node: one absurd request would otherwise skew every average. */
    public void observe(Shape shape) {
        Need need = shape.least();
        CardNeed cards = need.cards();
        for (int place = 0; place < shape.nodes().size(); place++) {
            FreeResources empty = shape.fleet().empty(shape.nodes().get(place));
            if (need.fits(empty)) {
                int milli = milli(empty.host(), cards.usableIn(empty), cards.mode(), cards.parts());
                NodeRule rule = shape.rule().byKindAlone();
                if (need.exclusive() && cards.mode() == CardMode.WHOLE) {
                    add(empty.cpuMillis(), need.memoryOn(empty), Long.bitCount(empty.idle()), Stranding.CARD, rule);
                } else {
                    add(need.cpuMillis(), need.memoryOn(empty), cards.total(), milli, rule);
                }
                return;
            }
        }
    }

    /** For a job that was already running when it was first seen. */
    public void observe(Host host, Claim claim) {
        long cards = claim.cards() & host.cardsThat(_ -> true);
        add(
                claim.cpuMillis(),
                claim.memoryMiB(),
                Long.bitCount(cards),
                milli(host, cards, claim.mode(), claim.parts()),
                null);
    }

    private static int milli(Host host, long cards, CardMode mode, int parts) {
        return cards == 0
                ? 0
                : Math.max(1, Stranding.milli(parts, host.parts(Long.numberOfTrailingZeros(cards), mode)));
    }

    private void add(long cpuMillis, long memoryMiB, int cards, int milli, @Nullable NodeRule rule) {
        counts.merge(
                new Size(coarse(cpuMillis / 1000) * 1000, coarse(memoryMiB), cards, milli, rule), 1.0, Double::sum);
        total++;
        seenSinceBuild++;
        if (total >= HALVING_TOTAL) {
            counts.replaceAll((_, count) -> count / 2);
            counts.values().removeIf(count -> count < 0.5);
            total = counts.values().stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    /** Keeps the first four binary digits, so that nearly equal sizes count as one. */
    private static long coarse(long amount) {
        return amount & -Math.max(1, Long.highestOneBit(amount) >> 3);
    }

    Stranding modelFor(Fleet fleet) {
        if (model == null || !model.isFor(fleet) || seenSinceBuild > total * REBUILD_SHARE) {
            List<Seen> seen = new ArrayList<>();
            counts.forEach((size, count) -> seen.add(new Seen(size, count)));
            seen.sort(Comparator.comparingDouble(each -> -each.count()));
            model = new Stranding(fleet, seen);
            seenSinceBuild = 0;
        }
        return model;
    }
}
