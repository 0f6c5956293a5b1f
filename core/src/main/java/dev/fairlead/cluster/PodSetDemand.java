package dev.fairlead.cluster;

import dev.fairlead.request.Demand;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pod set as one partition reads it.
 *
 * @param demand that of a whole component; or that of one of a workload's pods, which asks for its cards alone
 * @param overhead what each pod takes beyond the demand: for a workload's pod, all its requests
 */
public record PodSetDemand(PodSet podSet, Demand demand, NodeFilter filter, Resources overhead) {
    /** How many times the demand must be met: once for each pod of a workload, and once for a component. */
    public int copies() {
        return podSet instanceof PodSet.Pods pods ? pods.count() : 1;
    }

    /** The fewest nodes that these pod sets could have together, however large the nodes. */
    public static long fewestNodes(List<PodSetDemand> sets) {
        long nodes = 0;
        for (PodSetDemand set : sets) {
            nodes = switch (set.podSet) {
                case PodSet.Pods pods -> Math.max(nodes, pods.onePerNode() ? pods.count() : 1);
                case PodSet.Component _ -> nodes + set.demand.minNodes();
            };
        }
        return nodes;
    }

    /** What the pod set takes at the least, nodes apart. */
    public Footprint least() {
        Footprint one = demand.least();
        return new Footprint(withRequests(one.total()).times(copies()), withRequests(one.perNode()));
    }

    /** Its size for the job's priority, nodes apart. */
    public Tres size() {
        return withRequests(demand.size()).times(copies());
    }

    private Tres withRequests(Tres demanded) {
        Map<String, Double> amounts = new HashMap<>(demanded.asMap());
        amounts.remove(Tres.NODE);
        Tres.Builder requests = Tres.builder();
        if (podSet instanceof PodSet.Pods) {
            requests.cpus(overhead.cpuMillis() / 1000.0).memoryMiB(overhead.memoryMiB());
        }
        return Tres.of(amounts).plus(requests.build());
    }
}
