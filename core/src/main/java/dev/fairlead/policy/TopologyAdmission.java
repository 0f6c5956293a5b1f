package dev.fairlead.policy;

import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Topology;
import dev.fairlead.request.Demand;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologyRequest.Preference;
import dev.fairlead.request.TopologyRequest.Segments;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds what a job asks of the topology against the levels that there are, and against the job's own size. */
final class TopologyAdmission {
    private final Topology topology;

    TopologyAdmission(Topology topology) {
        this.topology = topology;
    }

    /** What a workload asks for all its pods is what its pod set asks, if it has just one that asks nothing itself. */
    static TopologyRequest of(PodSet.Pods pods, Submission job) {
        return isOfItsPodSet(job) ? job.request().topology() : pods.topology();
    }

    /** The job's own, with what a workload asks for all its pod sets together. */
    static JobWideRequest jobWideOf(Submission job) {
        boolean isWorkload = !job.podSets().isEmpty() && job.podSets().getFirst() instanceof PodSet.Pods;
        return isWorkload && !isOfItsPodSet(job)
                ? job.jobWide().withTopology(job.request().topology())
                : job.jobWide();
    }

    private static boolean isOfItsPodSet(Submission job) {
        return job.podSets().size() == 1
                && job.podSets().getFirst() instanceof PodSet.Pods pods
                && pods.topology().isEmpty();
    }

    void check(Route route) throws Refused {
        TopologyRequest ofAll = route.jobWide().topology();
        checkLevels(ofAll);
        require(segmentsOf(ofAll) == null, "Segments belong to one pod set, and cannot be asked for all together.");
        if (route.podSets().isEmpty()) {
            checkNodes(route.demand(), "the job");
        }
        for (PodSetDemand set : route.podSets()) {
            String who = set.podSet().describe();
            if (set.podSet() instanceof PodSet.Pods pods) {
                checkLevels(set.demand().topology());
                checkMultiple(set.demand().topology(), pods.count(), "pods", who);
            } else {
                checkNodes(set.demand(), who);
            }
        }
    }

    private void checkNodes(Demand demand, String who) throws Refused {
        checkLevels(demand.topology());
        Segments segments = segmentsOf(demand.topology());
        if (segments != null && segments.size() < demand.maxNodes()) {
            require(
                    demand.minNodes() == demand.maxNodes(),
                    "Segments need an exact number of nodes, which " + who + " does not give.");
            require(
                    demand.constraint().counts().isEmpty(),
                    "Segments cannot be combined with the constraint " + demand.constraint() + ", which counts nodes.");
            checkMultiple(demand.topology(), demand.minNodes(), "nodes", who);
        }
    }

    private void checkMultiple(TopologyRequest asked, int count, String things, String who) throws Refused {
        Segments segments = segmentsOf(asked);
        if (segments != null) {
            require(
                    count <= segments.size() || count % segments.size() == 0,
                    "The " + count + " " + things + " of " + who + " cannot be cut into segments of " + segments.size()
                            + ".");
        }
    }

    private void checkLevels(TopologyRequest asked) throws Refused {
        Optional<String> objection = topology.objectionTo(asked);
        require(objection.isEmpty(), objection.orElse(""));
        Segments segments = segmentsOf(asked);
        Preference preferred = asked.preferred();
        if (segments != null) {
            int level = levelOf(segments.level());
            require(
                    (asked.required() == null || levelOf(asked.required()) <= level)
                            && (preferred == null || levelOf(preferred.level()) <= level),
                    "The level of the segments, " + topology.levels().get(level).name()
                            + ", is coarser than the one that is required or preferred for all of them.");
        }
    }

    /** Without levels, any nodes make whole segments. */
    private @Nullable Segments segmentsOf(TopologyRequest asked) {
        return topology.isFlat() ? null : asked.segments();
    }

    private int levelOf(String level) {
        return topology.indexOf(level).orElseThrow();
    }

    private static void require(boolean holds, String otherwise) throws Refused {
        if (!holds) {
            throw new Refused("BadConstraints", otherwise);
        }
    }
}
