package dev.fairlead.translation.live;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.live.CardRow;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.api.live.PoolRow;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeGres;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Outage;
import dev.fairlead.cluster.Topology;
import dev.fairlead.policy.Partition;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Sizes;
import dev.fairlead.schedule.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Nodes, partitions and reservations as sinfo shows them. */
final class ClusterRows {
    private record JobOnNode(String job, NodeShare share) {}

    private ClusterRows() {}

    static ClusterView of(Snapshot snapshot) {
        Map<String, List<JobOnNode>> jobsByNode = new HashMap<>();
        snapshot.running()
                .forEach(job -> job.allocation()
                        .byNode()
                        .forEach(share -> jobsByNode
                                .computeIfAbsent(share.node(), _ -> new ArrayList<>())
                                .add(new JobOnNode(job.id().toString(), share))));
        Map<String, Node> byName = snapshot.nodes().stream().collect(toMap(Node::name, node -> node));
        List<NodeRow> nodes = HostList.sorted(byName.keySet()).stream()
                .map(name -> node(requireNonNull(byName.get(name)), jobsByNode.getOrDefault(name, List.of()), snapshot))
                .toList();
        Map<String, Tres> sizes = Sizes.of(snapshot.nodes(), snapshot.policy()).partitions();
        return new ClusterView(
                snapshot.now().getEpochSecond(),
                nodes,
                snapshot.policy().partitions().values().stream()
                        .map(partition -> partition(partition, nodes, sizes))
                        .toList(),
                snapshot.reservations().stream()
                        .filter(each -> !each.endedBy(snapshot.now()))
                        .map(ClusterRows::reservation)
                        .sorted(Comparator.comparing(ReservationRow::name))
                        .toList(),
                snapshot.policy().topology().levels().stream()
                        .map(Topology.Level::name)
                        .toList(),
                DomainRows.of(
                        snapshot.policy().topology(),
                        nodes.stream()
                                .map(row -> requireNonNull(byName.get(row.name())))
                                .toList()),
                snapshot.pools().stream()
                        .map(pool -> pool(pool, snapshot))
                        .sorted(Comparator.comparing(PoolRow::name))
                        .toList());
    }

    private static PoolRow pool(NodePool pool, Snapshot snapshot) {
        NodePool.Backoff backoff = pool.backsOffAt(snapshot.now()) ? pool.backoff() : null;
        return new PoolRow(
                pool.name(),
                pool.maxNodes(),
                HostList.compress(pool.absentNodes().stream().map(Node::name).toList()),
                pool.coming().stream().map(Instant::getEpochSecond).toList(),
                backoff == null ? null : Long.valueOf(backoff.until().getEpochSecond()),
                node(pool.template(), List.of(), snapshot).as(pool.name(), backoff == null ? null : backoff.cause()));
    }

    private static NodeRow node(Node node, List<JobOnNode> jobs, Snapshot snapshot) {
        Tres configured = Sizes.of(node);
        Tres allocated = jobs.stream().map(onNode -> onNode.share.tres()).reduce(Tres.NONE, Tres::plus);
        Tres foreign = Tres.builder()
                .cpus(node.foreign().cpuMillis() / 1000.0)
                .memoryMiB(node.foreign().memoryMiB())
                .gres("gpu", null, node.foreignCards())
                .build();
        boolean full = jobs.stream().anyMatch(onNode -> onNode.share.exclusive())
                || allocated.get(Tres.CPU) + 1
                        > (node.allocatable().cpuMillis() - node.foreign().cpuMillis()) / 1000.0;
        Outage outage = node.outage();
        NodeRow.State state;
        if (outage == null) {
            state = jobs.isEmpty() ? NodeRow.State.IDLE : full ? NodeRow.State.ALLOCATED : NodeRow.State.MIXED;
        } else {
            state = outage.kind() == Outage.Kind.DOWN
                    ? NodeRow.State.DOWN
                    : jobs.isEmpty() ? NodeRow.State.DRAINED : NodeRow.State.DRAINING;
        }
        String reason = outage != null
                ? outage.cause()
                : node.cards().stream()
                        .filter(card -> card.fault() != null)
                        .findFirst()
                        .map(card -> "card " + card.index() + ": " + card.fault())
                        .orElse(null);
        String reservation = snapshot.reservations().stream()
                .filter(each -> each.nodes().contains(node.name())
                        && !each.start().isAfter(snapshot.now())
                        && !each.endedBy(snapshot.now()))
                .map(each -> each.name())
                .findFirst()
                .orElse(null);
        List<String> partitions = snapshot.policy().partitions().values().stream()
                .filter(partition -> partition.nodes().contains(node.name(), node.labels()))
                .map(Partition::name)
                .toList();
        Map<String, Double> inUse = new TreeMap<>(allocated.asMap());
        inUse.remove(Tres.NODE);
        return new NodeRow(
                node.name(),
                state,
                reason,
                reservation,
                partitions,
                node.features().stream().sorted().toList(),
                node.weight(),
                configured.asMap(),
                inUse,
                foreign.asMap(),
                node.cards().stream().map(card -> card(card, jobs)).toList(),
                node.gres().stream().map(gres -> gres(gres, allocated)).toList());
    }

    private static CardRow card(Card card, List<JobOnNode> jobs) {
        List<CardRow.Holder> holders = new ArrayList<>();
        String mode = null;
        for (JobOnNode onNode : jobs) {
            for (Grant grant : onNode.share.cards()) {
                if (grant.uuid().equals(card.uuid())) {
                    holders.add(new CardRow.Holder(onNode.job, grant.count()));
                    mode = grant.mode().gres();
                }
            }
        }
        return new CardRow(
                card.index(),
                card.type(),
                card.memoryMiB(),
                card.shards(),
                card.mps(),
                GpuCard.isSimulated(card.uuid()),
                mode,
                card.fault(),
                holders);
    }

    private static NodeRow.GresRow gres(NodeGres gres, Tres allocated) {
        String name =
                (Tres.GRES + gres.name() + (gres.type() == null ? "" : ":" + gres.type())).toLowerCase(Locale.ROOT);
        return new NodeRow.GresRow(
                gres.name(), gres.type(), gres.count(), (long) allocated.get(name), gres.consumable());
    }

    private static PartitionRow partition(Partition partition, List<NodeRow> nodes, Map<String, Tres> sizes) {
        int most = partition.nodeBounds().max();
        return new PartitionRow(
                partition.name(),
                partition.isDefault(),
                partition.state().name(),
                RowFields.seconds(partition.defaultTime()),
                RowFields.seconds(partition.maxTime()),
                partition.nodeBounds().min(),
                most == Integer.MAX_VALUE ? null : Integer.valueOf(most),
                partition.priorityTier(),
                partition.priorityFactor(),
                HostList.compress(nodes.stream()
                        .filter(node -> node.partitions().contains(partition.name()))
                        .map(NodeRow::name)
                        .toList()),
                partition
                        .billing()
                        .addedTo(sizes.getOrDefault(partition.name(), Tres.NONE))
                        .asMap());
    }

    private static ReservationRow reservation(dev.fairlead.cluster.Reservation reservation) {
        Instant end = reservation.end();
        return new ReservationRow(
                reservation.name(),
                reservation.start().getEpochSecond(),
                end == null ? null : Long.valueOf(end.getEpochSecond()),
                HostList.compress(HostList.sorted(reservation.nodes())),
                reservation.users().stream().sorted().toList(),
                reservation.accounts().stream().sorted().toList(),
                reservation.maintenance());
    }
}
