package dev.fairlead.plugin.driver;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a card or MIG slice is doing, with null for what the driver does not tell. Processes go by their ids on the node.
 *
 * @param utilization the percentage of the time since the reading before in which some kernel ran
 * @param usedBytes without what the driver keeps for itself
 * @param contexts the processes that have the card open, each with its memory or {@link #UNKNOWN}
 * @param mpsClients those of them that go through an MPS server; null for a driver that does not list them
 * @param active the processes that have used any of the card's engines, each with its part of the utilisation
 */
public record CardReading(
        @Nullable Double utilization,
        @Nullable Long totalBytes,
        @Nullable Long usedBytes,
        @Nullable Map<Long, Long> contexts,
        @Nullable Set<Long> mpsClients,
        Map<Long, Double> active) {

    public static final long UNKNOWN = -1;
    public static final CardReading NOTHING = new CardReading(null, null, null, null, null, Map.of());
}
