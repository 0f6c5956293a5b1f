package dev.fairlead.policy;

import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Footprint;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;

/**
 * A job's request as one partition reads it.
 *
 * @param demand that of the first pod set, if the job has any
 * @param minTime the shortest limit that the job accepts; {@code timeLimit} if it named none
 * @param least {@link Demand#least} for the whole job, kept since every pass asks for it
 * @param size {@link Demand#size}, likewise
 * @param podSets in the order of the submission's
 */
public record Route(
        Partition partition,
        Demand demand,
        TimeLimit timeLimit,
        TimeLimit minTime,
        Footprint least,
        Tres size,
        List<PodSetDemand> podSets,
        JobWideRequest jobWide) {
    public Route {
        podSets = List.copyOf(podSets);
    }

    public Route(
            Partition partition,
            Demand demand,
            TimeLimit timeLimit,
            TimeLimit minTime,
            Footprint least,
            Tres size,
            List<PodSetDemand> podSets) {
        this(partition, demand, timeLimit, minTime, least, size, podSets, JobWideRequest.NONE);
    }

    public Route(
            Partition partition, Demand demand, TimeLimit timeLimit, TimeLimit minTime, Footprint least, Tres size) {
        this(partition, demand, timeLimit, minTime, least, size, List.of());
    }

    public Route(Partition partition, Demand demand, TimeLimit timeLimit, TimeLimit minTime) {
        this(partition, demand, timeLimit, minTime, demand.least());
    }

    private Route(Partition partition, Demand demand, TimeLimit timeLimit, TimeLimit minTime, Footprint least) {
        this(partition, demand, timeLimit, minTime, least, demand.cpusPerGpu() == 0 ? least.total() : demand.size());
    }

    static Route of(Partition partition, List<PodSetDemand> podSets, TimeLimit timeLimit, TimeLimit minTime) {
        long nodes = Math.max(
                PodSetDemand.fewestNodes(podSets), partition.nodeBounds().min());
        Tres total = Tres.of(Tres.NODE, (double) nodes);
        Tres size = total;
        Tres perNode = Tres.of(Tres.NODE, 1);
        for (PodSetDemand set : podSets) {
            Footprint least = set.least();
            total = total.plus(least.total());
            perNode = perNode.max(least.perNode());
            size = size.plus(set.size());
        }
        Demand first = podSets.getFirst().demand();
        return new Route(partition, first, timeLimit, minTime, new Footprint(total, perNode), size, podSets);
    }

    /** For a route that has none yet. */
    Route withJobWide(JobWideRequest asked) {
        var wide = JobWideRequest.of(
                        asked.licenses(), asked.prefer(), asked.exclusiveUser() || partition.exclusiveUser())
                .withTopology(asked.topology());
        if (wide.equals(jobWide)) {
            return this;
        }
        Footprint licensed = new Footprint(least.total().plus(wide.licenses()), least.perNode());
        return new Route(partition, demand, timeLimit, minTime, licensed, size.plus(wide.licenses()), podSets, wide);
    }

    /** Keeps the pod set at this place in the list to the nodes that the filter passes. */
    public Route withFilter(int podSet, NodeFilter filter) {
        PodSetDemand was = podSets.get(podSet);
        return with(podSet, new PodSetDemand(was.podSet(), was.demand(), filter, was.overhead()));
    }

    /** Says what each pod of the component at this place takes beyond its request: its slot, sidecars and so on. */
    public Route withOverhead(int component, Resources overhead) {
        PodSetDemand was = podSets.get(component);
        if (was.podSet() instanceof PodSet.Pods) {
            throw new IllegalArgumentException("a workload's pod takes its requests and no more");
        }
        return with(component, new PodSetDemand(was.podSet(), was.demand(), was.filter(), overhead));
    }

    private Route with(int place, PodSetDemand podSet) {
        List<PodSetDemand> changed = new ArrayList<>(podSets);
        changed.set(place, podSet);
        return new Route(partition, demand, timeLimit, minTime, least, size, changed, jobWide);
    }
}
