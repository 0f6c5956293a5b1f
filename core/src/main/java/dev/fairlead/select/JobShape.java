package dev.fairlead.select;

import dev.fairlead.cluster.Allocation;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a job needs of one fleet: like pods, one to a node, or else pod sets. Like jobs share one object. */
public sealed interface JobShape permits Shape, PodSetsShape {
    /** The nodes of the right kind for any of its pods, those out of service included. */
    HostSet nodes();

    /** Why the job could not start even on an idle fleet. */
    Optional<Obstacle> obstacle();

    /** Whether foreign pods are in the way just now of a job that has no lasting obstacle. */
    Optional<Obstacle> foreignPods();

    /** One for each pod set, or the job's only one. */
    List<Shape> podSets();

    /** Of those, the one that needs most of a node. */
    Shape largest();

    Allocation allocation(List<Claim> claims);

    /** The same job, kept from these types of card. */
    JobShape barring(Set<String> types);

    Compactness compactness();
}
