package dev.fairlead.schedule;

import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.Tres;
import dev.fairlead.select.Fleet;
import dev.fairlead.select.JobShape;
import dev.fairlead.select.PlacementRequest;
import dev.fairlead.select.PodSetsRequest;
import dev.fairlead.select.PodSetsShape;
import dev.fairlead.select.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Asks for fewer nodes, or for less on each, when a limit has refused what a job was to be given. */
final class Narrowing {
    private final Fleet fleet;
    private final Allocation refused;
    private final Predicate<Footprint> allows;

    Narrowing(Fleet fleet, Allocation refused, Predicate<Footprint> allows) {
        this.fleet = fleet;
        this.refused = refused;
        this.allows = allows;
    }

    /** Null if the job leaves no such choice, or if it would not help. */
    @Nullable
    JobShape of(JobShape shape) {
        return switch (shape) {
            case Shape alike -> onFewerNodes(alike.ask());
            case PodSetsShape job -> job.isWorkload() ? ofWorkload(job) : ofComponents(job);
        };
    }

    private @Nullable Shape onFewerNodes(PlacementRequest ask) {
        List<NodeShare> shares = refused.nodes();
        int fewest = ask.demand().minNodes();
        int most = (int) largest(
                fewest - 1,
                Math.min(shares.size(), ask.demand().maxNodes()) - 1,
                tried -> allows.test(new Allocation(shares.subList(0, (int) tried)).footprint()));
        return most < fewest ? null : fleet.shape(ask.onAtMost(most));
    }

    /** The last component that has more nodes than it must gives up as many as it takes, or all that it can. */
    private @Nullable PodSetsShape ofComponents(PodSetsShape job) {
        for (int set = job.podSets().size() - 1; set >= 0; set--) {
            Shape component = job.podSets().get(set);
            List<Integer> ranks = refused.ranksOf(job.podSet(set).name());
            int has = Math.min(ranks.size(), component.maxNodes());
            if (has > component.minNodes()) {
                int most = (int) largest(component.minNodes(), has - 1, tried -> {
                    List<NodeShare> shares = new ArrayList<>(refused.nodes());
                    shares.subList(ranks.get((int) tried), ranks.getLast() + 1).clear();
                    return allows.test(new Allocation(shares).footprint());
                });
                return fleet.shape(job.ask().with(set, component.ask().onAtMost(most)));
            }
        }
        return null;
    }

    /** A workload's pods are what they are, but they can be spread further or packed closer. */
    private @Nullable PodSetsShape ofWorkload(PodSetsShape job) {
        Footprint footprint = refused.footprint();
        Map<String, Double> mostOnNode = new HashMap<>();
        footprint.perNode().asMap().forEach((name, amount) -> {
            if (!allowsOnANode(name, amount)) {
                long thousandths =
                        largest(0, (long) Math.ceil(amount * 1000) - 1, tried -> allowsOnANode(name, tried / 1000.0));
                mostOnNode.put(name, thousandths / 1000.0);
            }
        });
        PodSetsRequest thinner = job.ask().withMostOnNode(Tres.of(mostOnNode));
        if (!thinner.equals(job.ask())) {
            return fleet.shape(thinner);
        }
        long nodes = Math.min(refused.byNode().size(), job.ask().nodes().max());
        int most = (int) largest(job.minNodes() - 1, nodes - 1, tried -> {
            Tres total = Tres.of(Tres.NODE, (double) tried).orElse(footprint.total());
            return allows.test(new Footprint(total, footprint.perNode()));
        });
        return most < job.minNodes() ? null : fleet.shape(job.ask().onAtMost(most));
    }

    private boolean allowsOnANode(String resource, double amount) {
        return allows.test(new Footprint(Tres.NONE, Tres.of(resource, amount)));
    }

    /** The largest number up to {@code high} that passes, or {@code low} if none above that does. */
    static long largest(long low, long high, LongPredicate passes) {
        while (low < high) {
            long middle = (low + high + 1) >>> 1;
            if (passes.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
