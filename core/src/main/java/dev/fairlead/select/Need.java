package dev.fairlead.select;

import java.util.Map;

/**
 * The least that must be free on a node for its part of a job, the pod's overhead included.
 *
 * @param allMemory it takes all of the node's memory, and {@code memoryMiB} is the most that it may take
 * @param exclusive no other job may be there
 * @param extras by the names of the hosts' columns
 */
public record Need(
        long cpuMillis,
        long memoryMiB,
        boolean allMemory,
        int pods,
        boolean exclusive,
        CardNeed cards,
        Map<String, Long> extras) {

    public long memoryOn(FreeResources empty) {
        return allMemory ? Math.max(1, Math.min(memoryMiB, empty.memoryMiB())) : memoryMiB;
    }

    /** Every job takes a pod slot, so to have the node to itself a job needs them all. */
    public long podsOn(FreeResources empty) {
        return exclusive ? Math.max(pods, empty.pods()) : pods;
    }

    public boolean fits(FreeResources room) {
        return room.cpuMillis() >= cpuMillis
                && room.memoryMiB() >= memoryOn(room.empty())
                && room.pods() >= podsOn(room.empty())
                && cards.metBy(room.host().index(), cards.usableIn(room))
                && (extras.isEmpty() || extrasFit(extras, room));
    }

    static boolean extrasFit(Map<String, Long> extras, FreeResources room) {
        return extras.entrySet().stream().allMatch(extra -> {
            int column = room.host().column(extra.getKey());
            return column < 0 || room.extra(column) >= extra.getValue();
        });
    }

    /** A need that fits wherever this one does, and that many others round down to as well. */
    public Need roundedDown() {
        long memory = allMemory ? 1 : Long.highestOneBit(memoryMiB);
        return new Need(Long.highestOneBit(cpuMillis / 1000) * 1000, memory, false, 1, exclusive, cards, Map.of());
    }

    /** A need for these cards and the least that any job takes, which for a workload's pod can be nothing. */
    public Need cardsAlone() {
        return new Need(cpuMillis < 1000 ? 0 : 1000, Math.min(1, memoryMiB), false, 1, false, cards, Map.of());
    }
}
