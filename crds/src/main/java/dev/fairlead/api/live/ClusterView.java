package dev.fairlead.api.live;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** What {@code sinfo} shows. Nodes are in the order of a host list, and the rest in that of their names. */
public record ClusterView(
        long now,
        List<NodeRow> nodes,
        List<PartitionRow> partitions,
        List<ReservationRow> reservations,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PoolRow> pools) {

    public ClusterView {
        pools = pools == null ? List.of() : pools;
    }

    public ClusterView(
            long now, List<NodeRow> nodes, List<PartitionRow> partitions, List<ReservationRow> reservations) {
        this(now, nodes, partitions, reservations, List.of());
    }
}
