package dev.fairlead.translation.live;

import static java.util.stream.Collectors.toSet;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Reservation;
import dev.fairlead.policy.Billing;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Sizes;
import dev.fairlead.schedule.Snapshot;
import java.util.Map;
import java.util.Set;

/**
 * What the nodes have. Each node bills as in the most expensive of its partitions.
 *
 * @param down on nodes that are down, or drained and empty, and not under maintenance
 * @param maintenance on empty nodes in a reservation for maintenance
 */
public record Capacity(Map<String, Double> total, Map<String, Double> down, Map<String, Double> maintenance) {
    public static Capacity of(Snapshot snapshot) {
        Set<String> busy = snapshot.running().stream()
                .flatMap(job -> job.allocation().nodes().stream())
                .map(NodeShare::node)
                .collect(toSet());
        Set<String> serviced = snapshot.reservations().stream()
                .filter(Reservation::maintenance)
                .filter(each -> !each.start().isAfter(snapshot.now()) && !each.endedBy(snapshot.now()))
                .flatMap(each -> each.nodes().stream())
                .collect(toSet());
        Tres total = Tres.NONE;
        Tres down = Tres.NONE;
        Tres maintenance = Tres.NONE;
        for (Node node : snapshot.nodes()) {
            Tres size = withBilling(node, snapshot);
            total = total.plus(size);
            if (busy.contains(node.name())) {
                continue;
            }
            if (serviced.contains(node.name())) {
                maintenance = maintenance.plus(size);
            } else if (node.outage() != null) {
                down = down.plus(size);
            }
        }
        return new Capacity(total.asMap(), down.asMap(), maintenance.asMap());
    }

    private static Tres withBilling(Node node, Snapshot snapshot) {
        Tres size = Sizes.of(node);
        double billing = snapshot.policy().partitions().values().stream()
                .filter(partition -> partition.nodes().contains(node.name(), node.labels()))
                .mapToDouble(partition -> partition.billing().of(size))
                .max()
                .orElseGet(() -> Billing.DEFAULT.of(size));
        return size.plus(Tres.of(Tres.BILLING, billing));
    }
}
