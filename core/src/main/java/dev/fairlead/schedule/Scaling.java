package dev.fairlead.schedule;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a plan wants of the autoscaler. It is the whole wish, not a change: a coming node that no request counts is no
 * longer needed, and every idle member of a pool that is not to be kept is free to go.
 *
 * @param requests in the order of the queue; no node is counted in two of them
 * @param keep the idle members of pools that the plan needs soon
 */
public record Scaling(List<Request> requests, Set<String> keep) {
    public static final Scaling NONE = new Scaling(List.of(), Set.of());

    /**
     * All the nodes that a job still lacks, whether or not they are coming already. A job that has room on the nodes
     * of the requests before has none of its own.
     *
     * @param nodes how many, by the name of their pool
     */
    public record Request(JobId job, Map<String, Integer> nodes) {
        public Request {
            nodes = Map.copyOf(nodes);
        }
    }

    public Scaling {
        requests = List.copyOf(requests);
        keep = Set.copyOf(keep);
    }

    /** How many nodes of this pool should be coming. */
    public int wanted(String pool) {
        return requests.stream()
                .mapToInt(request -> request.nodes().getOrDefault(pool, 0))
                .sum();
    }
}
