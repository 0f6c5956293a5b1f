package dev.fairlead.select;

import java.util.Arrays;
import java.util.List;

/**
 * Picks the node of a job that has only one: the cheapest. If that has no job on it yet, then any idle node that costs
 * about as little will do, and the one with the fewest idle neighbours is taken, so that whole domains stay free.
 */
public final class NodePicker {
    /** In thousandths of a card. Like nodes differ by a little, since other pods hold a little of each. */
    private static final double ABOUT_AS_CHEAP = 50;

    private NodePicker() {}

    /** There must be at least one capacity, and all of one weight. */
    public static Portion best(Shape shape, List<Portion> capacities, Selector selector) {
        double[] costs = new double[capacities.size()];
        int best = 0;
        for (int place = 0; place < costs.length; place++) {
            Portion portion = capacities.get(place);
            costs[place] = selector.cost(shape, portion.room(), portion.units());
            best = costs[place] < costs[best] ? place : best;
        }
        return shape.keepsClose() && capacities.get(best).room().hasNoJob()
                ? inTheFullestDomain(shape.fleet().domains(), capacities, costs, best)
                : capacities.get(best);
    }

    private static Portion inTheFullestDomain(Domains domains, List<Portion> capacities, double[] costs, int cheapest) {
        int[][] idle = new int[domains.finest() + 1][];
        Arrays.setAll(idle, level -> new int[domains.count(level)]);
        for (Portion portion : capacities) {
            for (int level = 0; level < idle.length && portion.room().hasNoJob(); level++) {
                idle[level][domains.of(level, portion.host())]++;
            }
        }
        int best = cheapest;
        for (int place = 0; place < costs.length; place++) {
            Portion portion = capacities.get(place);
            if (portion.room().hasNoJob() && costs[place] <= costs[cheapest] + ABOUT_AS_CHEAP) {
                int order = 0;
                for (int level = domains.finest(); level >= 0 && order == 0; level--) {
                    order = idle[level][domains.of(level, portion.host())]
                            - idle[level][domains.of(level, capacities.get(best).host())];
                }
                best = order < 0 || (order == 0 && costs[place] < costs[best]) ? place : best;
            }
        }
        return capacities.get(best);
    }
}
