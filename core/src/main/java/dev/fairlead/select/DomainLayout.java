package dev.fairlead.select;

import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/** Lays a job of like pods out over domains: {@link DomainPicker} chooses those, and {@link Layout} the nodes in them. */
final class DomainLayout {
    private final Shape shape;
    private final ToDoubleFunction<Portion> cost;
    private final boolean widest;
    private final UnaryOperator<List<Portion>> overNodes;

    /** @param overNodes lays the job out with no regard to domains */
    DomainLayout(Shape shape, ToDoubleFunction<Portion> cost, boolean widest, UnaryOperator<List<Portion>> overNodes) {
        this.shape = shape;
        this.cost = cost;
        this.widest = widest;
        this.overNodes = overNodes;
    }

    /** As the job prefers, if that can be had of these nodes. */
    List<Portion> closest(List<Portion> capacities) {
        if (shape.compactness().insisting() instanceof Shape insisting) {
            List<Portion> preferred = new DomainLayout(insisting, cost, widest, overNodes).closest(capacities);
            if (!preferred.isEmpty()) {
                return preferred;
            }
        }
        if (shape.maxNodes() == 1 || !(shape.domainRule().binds() || shape.keepsClose())) {
            return overNodes.apply(capacities);
        }
        return overNodes.apply(picker(nodesToTake(capacities), cost).closest(capacities, DomainRoom.TIGHTEST));
    }

    /** Domains count only as far as they must. */
    List<Portion> cheapest(List<Portion> capacities) {
        if (!shape.domainRule().binds()) {
            return overNodes.apply(capacities);
        }
        List<Portion> best = List.of();
        double least = Double.POSITIVE_INFINITY;
        for (List<Portion> offers : picker(shape.minNodes(), cost).cheapestOfEach(capacities)) {
            List<Portion> portions = overNodes.apply(offers);
            double sum = portions.stream().mapToDouble(cost).sum();
            if (!portions.isEmpty() && sum < least) {
                best = portions;
                least = sum;
            }
        }
        return best;
    }

    /** Of a range, as many as the rule allows. */
    private int nodesToTake(List<Portion> capacities) {
        int most = Math.min(shape.maxNodes(), capacities.size());
        if (!widest || most <= shape.minNodes()) {
            return shape.minNodes();
        }
        return !shape.domainRule().binds()
                ? most
                : most
                        - DomainPicker.firstThat(
                                most - shape.minNodes(),
                                fewer -> !picker(most - fewer, _ -> 0)
                                        .cheapestOfEach(capacities)
                                        .isEmpty());
    }

    private DomainPicker picker(int nodes, ToDoubleFunction<Portion> costOfOffer) {
        DomainRule rule = shape.domainRule();
        BitSet required = shape.required();
        Predicate<List<Portion>> accepts;
        if (rule.hasSegments()) {
            accepts = offers -> required.isEmpty()
                    || !new SegmentPicker(rule, required, _ -> 0)
                            .cheapest(offers)
                            .isEmpty();
        } else {
            accepts = offers -> (required.isEmpty() && shape.quotas().isEmpty()) || Layout.fitsAnyhow(shape, offers);
        }
        // A node is priced for an even part of the job, which is all that a segment asks of it.
        int part = Math.max(1, rule.size().perNode());
        return new DomainPicker(
                rule,
                nodes,
                required,
                accepts,
                offer -> costOfOffer.applyAsDouble(new Portion(offer.room(), Math.min(part, offer.units()))));
    }
}
