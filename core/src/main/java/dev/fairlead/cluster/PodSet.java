package dev.fairlead.cluster;

import dev.fairlead.request.Gres;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.Request;
import dev.fairlead.request.TopologyRequest;
import org.jspecify.annotations.Nullable;

/**
 * One part of a job whose pods differ. All of a job's pod sets start together or not at all, and they are either all
 * {@link Pods} or all {@link Component}s.
 *
 * <p>A reader takes these steps.
 *
 * <ol>
 *   <li>It makes the {@code Submission} as for any job, and adds the pod sets with {@code Submission.withPodSets}.
 *   <li>Once the job is admitted, it gives each pod set of each route the rules of Kubernetes for its pods, with {@code
 *       Route.withFilter}; and each component its sidecars, with {@code Route.withOverhead}.
 *   <li>It makes the {@code WaitingJob} from those routes as for any job. That job's node filter binds every pod set
 *       besides the set's own, so it is usually {@link NodeFilter#ANY}. Its overhead is not used.
 * </ol>
 *
 * <p>The job's {@link Allocation} has one share for each pod, pod set by pod set. The share of rank {@code r} is {@code
 * allocation.nodes().get(r)}, and it knows its {@link NodeShare#podSet} and its {@link NodeShare#overheadOr overhead}.
 */
public sealed interface PodSet {
    /** Unique in the job. Sentences quote it, and each share of the allocation carries it. */
    String name();

    /** Such as "pod set workers" or "component 1". */
    default String describe() {
        return switch (this) {
            case Pods _ -> "pod set " + name();
            case Component _ -> "component " + name();
        };
    }

    /**
     * So many like pods of a workload. Each takes exactly its requests, and gets no default of a partition. Of the
     * submission's request, only the times, the constraint and the topology apply to them, the last to all of the
     * job's pods together.
     *
     * @param onePerNode no two of them may be on one node
     * @param requests all that one pod takes but its cards: its CPUs and memory, which are billed and may be zero,
     *     one pod slot, and its extended resources
     * @param cards those of one pod, named {@code gpu}, {@code shard} or {@code mps}, with a type or without; null for
     *     none
     * @param topology for these pods by themselves; a segment counts pods
     */
    record Pods(
            String name,
            int count,
            boolean onePerNode,
            Resources requests,
            @Nullable Gres cards,
            TopologyRequest topology)
            implements PodSet {
        public Pods {
            if (count < 1) {
                throw new InvalidRequestException("pod set " + name + " has no pods");
            }
            if (requests.cpuMillis() < 0 || requests.memoryMiB() < 0 || (cards != null && cards.count() < 0)) {
                throw new InvalidRequestException("pod set " + name + " requests less than nothing");
            }
        }

        public Pods(String name, int count, boolean onePerNode, Resources requests, @Nullable Gres cards) {
            this(name, count, onePerNode, requests, cards, TopologyRequest.NONE);
        }
    }

    /**
     * A component of a heterogeneous job: one pod on each of its nodes, which no other component has. A partition's
     * defaults apply to it as to any job.
     *
     * @param request its times are not used, since those of the submission's request hold for the whole job; nothing
     *     else of the submission's request is used
     */
    record Component(String name, Request request) implements PodSet {}
}
