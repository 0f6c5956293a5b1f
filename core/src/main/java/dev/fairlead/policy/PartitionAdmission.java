package dev.fairlead.policy;

import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.Cards;
import dev.fairlead.request.Constraint;
import dev.fairlead.request.Demand;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Memory;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.Request;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;

/** Reads a job's request by one partition's defaults, and holds it to that partition's bounds on nodes and memory. */
final class PartitionAdmission {
    private final Partition partition;
    private final String name;
    private final NodeRange bounds;

    PartitionAdmission(Partition partition) {
        this.partition = partition;
        name = "Partition " + partition.name();
        bounds = partition.nodeBounds();
    }

    /** @param who the job, or its component, as sentences call it */
    Demand demand(Request request, String who) throws Refused {
        Demand demand = request.resolve(partition.resources());
        requireNodes(demand.minNodes(), demand.maxNodes(), who);
        return demand.within(bounds);
    }

    void requireMemory(double mib, long most, String who) throws Refused {
        if (mib > (double) most) {
            throw new Refused(
                    "MaxMemPerLimit",
                    name + " allows " + Tres.format(Tres.MEMORY, (double) most) + " of memory on a node; " + who
                            + " asks for " + Tres.format(Tres.MEMORY, mib) + ".");
        }
    }

    List<PodSetDemand> podSets(Submission job) throws Refused {
        List<PodSet> sets = job.podSets();
        if (sets.stream().map(PodSet::name).distinct().count() < sets.size()) {
            throw new InvalidRequestException("two pod sets have one name");
        }
        if (sets.stream().map(PodSet::getClass).distinct().count() > 1) {
            throw new InvalidRequestException("a job has a workload's pods or components, never both");
        }
        List<PodSetDemand> demands = new ArrayList<>();
        long most = 0;
        for (PodSet set : sets) {
            try {
                PodSetDemand demand = switch (set) {
                    case PodSet.Pods pods -> ofPods(pods, job.request().constraint(), TopologyAdmission.of(pods, job));
                    case PodSet.Component component -> ofComponent(component);
                };
                demands.add(demand);
                most += (long) demand.copies() * demand.demand().maxNodes();
            } catch (InvalidRequestException invalid) {
                throw invalid.at(set.describe());
            }
        }
        requireNodes(PodSetDemand.fewestNodes(demands), most, "the job");
        requireOneWayOfBilling(demands);
        return demands;
    }

    /** Billing sees a job's totals, and counts no cards where shares have a weight. Other cards would be free. */
    private void requireOneWayOfBilling(List<PodSetDemand> sets) throws Refused {
        PodSetDemand weighted = null;
        PodSetDemand other = null;
        for (PodSetDemand set : sets) {
            Cards cards = set.demand().cards();
            if (!cards.isEmpty() && partition.billing().hasWeightForShares(cards.mode())) {
                weighted = set;
            } else if (!cards.isEmpty()) {
                other = set;
            }
        }
        if (weighted != null && other != null) {
            throw new Refused(
                    "BadConstraints",
                    name + " has a billing weight for " + modeOf(weighted) + ", which "
                            + weighted.podSet().describe() + " asks for, so "
                            + other.podSet().describe() + " of the same job cannot ask for " + modeOf(other) + ".");
        }
    }

    private static String modeOf(PodSetDemand set) {
        return Tres.GRES + set.demand().cards().mode().gres();
    }

    private PodSetDemand ofComponent(PodSet.Component component) throws Refused {
        Demand demand = demand(component.request(), component.describe());
        requireMemory(demand.least().perNode().get(Tres.MEMORY), demand.maxMemoryMiB(), component.describe());
        return new PodSetDemand(component, demand, NodeFilter.ANY, Resources.ONE_POD);
    }

    private PodSetDemand ofPods(PodSet.Pods pods, Constraint constraint, TopologyRequest topology) throws Refused {
        if (!constraint.counts().isEmpty()) {
            throw new InvalidRequestException("the constraint " + constraint + " counts nodes, which pods cannot");
        }
        Resources requests = pods.requests();
        Memory ceiling = partition.resources().maxMemory();
        long most = ceiling != null && ceiling.per() == Memory.Per.NODE ? ceiling.mib() : Long.MAX_VALUE;
        requireMemory((double) requests.memoryMiB(), most, "a pod of " + pods.describe());
        // A job would be given more CPUs to meet this ceiling, but a pod's requests cannot be changed.
        long cpus = Math.max(1, Math.ceilDiv(requests.cpuMillis(), 1000));
        if (ceiling != null && ceiling.per() == Memory.Per.CPU) {
            long needed = Math.ceilDiv(requests.memoryMiB(), ceiling.mib());
            if (needed > cpus) {
                throw new Refused(
                        "MaxMemPerLimit",
                        name + " allows " + Tres.format(Tres.MEMORY, (double) ceiling.mib())
                                + " of memory for each CPU; a pod of " + pods.describe() + " asks for "
                                + Tres.format(Tres.MEMORY, (double) requests.memoryMiB()) + ", and so must request "
                                + needed + " CPUs.");
            }
        }
        Demand demand = Demand.ofPod(pods.cards(), constraint, most).withTopology(topology);
        return new PodSetDemand(pods, demand, NodeFilter.ANY, requests);
    }

    private void requireNodes(long fewest, long most, String who) throws Refused {
        if (fewest > bounds.max()) {
            throw new Refused(
                    "PartitionNodeLimit",
                    name + " allows at most " + bounds.max() + " nodes; " + who + " needs " + fewest + ".");
        }
        if (most < bounds.min()) {
            throw new Refused(
                    "PartitionNodeLimit",
                    name + " wants at least " + bounds.min() + " nodes; " + who + " can use " + most + ".");
        }
    }
}
