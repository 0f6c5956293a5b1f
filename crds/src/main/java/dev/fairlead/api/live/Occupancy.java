package dev.fairlead.api.live;

import java.util.List;
import java.util.Map;

/**
 * What the rows of jobs and nodes leave unsaid about who has the cards, and who will. Jobs go by ids such as {@code 12}
 * and {@code 12_3}.
 *
 * @param plannedTasks the waiting tasks of arrays that have a planned start; their row has only the first of those
 * @param stopping the jobs that have been told to stop, each with the time by which it should be gone
 * @param healthChecks the nodes that a health check has to itself, each with the time by which it should have ended
 * @param countedNodes a host list of the nodes on which NVIDIA's plugin chooses the cards, so that indexes mean nothing
 */
public record Occupancy(
        List<PlannedTask> plannedTasks,
        Map<String, Long> stopping,
        Map<String, Long> healthChecks,
        String countedNodes,
        List<IdleCard> idleCards) {
    public record PlannedTask(String job, long start, String nodeList) {}

    /** A card, or a part of one, that a job holds and has been measured not to use. */
    public record IdleCard(String job, String node, int index, long since) {}
}
