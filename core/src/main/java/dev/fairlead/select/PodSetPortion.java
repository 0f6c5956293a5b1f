package dev.fairlead.select;

/**
 * So much of a pod set on one node.
 *
 * @param podSet its place among the job's
 * @param units a workload's pods, or a component's units
 */
public record PodSetPortion(int podSet, int host, int units) {}
