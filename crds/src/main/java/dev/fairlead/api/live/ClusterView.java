package dev.fairlead.api.live;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * What {@code sinfo} shows. Nodes are in the order of a host list, and the rest in that of their names.
 *
 * @param levels the names of the network's levels, coarsest first
 * @param domains the network's domains, finest first
 */
public record ClusterView(
        long now,
        List<NodeRow> nodes,
        List<PartitionRow> partitions,
        List<ReservationRow> reservations,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> levels,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<DomainRow> domains,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PoolRow> pools) {
    public ClusterView {
        levels = requireNonNullElse(levels, List.of());
        domains = requireNonNullElse(domains, List.of());
        pools = requireNonNullElse(pools, List.of());
    }

    public ClusterView(
            long now, List<NodeRow> nodes, List<PartitionRow> partitions, List<ReservationRow> reservations) {
        this(now, nodes, partitions, reservations, List.of(), List.of(), List.of());
    }
}
