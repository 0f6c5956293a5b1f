package dev.fairlead.request;

/**
 * What a job asks for as a whole, beside the {@link Request} for its nodes or for those of each component.
 *
 * @param licenses held for as long as it runs
 * @param prefer takes the place of its constraint if it can start at once on such nodes
 * @param exclusiveUser it shares its nodes only with jobs of the same owner
 * @param topology for all of a workload's pod sets together; admission takes it from the submission's request
 */
public record JobWideRequest(Tres licenses, Constraint prefer, boolean exclusiveUser, TopologyRequest topology) {
    public static final JobWideRequest NONE = new JobWideRequest(Tres.NONE, Constraint.NONE, false);

    public JobWideRequest(Tres licenses, Constraint prefer, boolean exclusiveUser) {
        this(licenses, prefer, exclusiveUser, TopologyRequest.NONE);
    }

    public JobWideRequest withTopology(TopologyRequest other) {
        return other.equals(topology) ? this : new JobWideRequest(licenses, prefer, exclusiveUser, other);
    }

    /** Most jobs ask for none of this, and then share one object. */
    public static JobWideRequest of(Tres licenses, Constraint prefer, boolean exclusiveUser) {
        var request = new JobWideRequest(licenses, prefer, exclusiveUser);
        return request.equals(NONE) ? NONE : request;
    }
}
