package dev.fairlead.schedule;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.Policy;
import dev.fairlead.priority.Multifactor;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sizes of the cluster and of its partitions, against which priority measures a job. */
public record Sizes(Tres cluster, Map<String, Tres> partitions) {
    public static Sizes of(List<Node> nodes, Policy policy) {
        Tres cluster = policy.licenses();
        Map<String, Tres> partitions = new HashMap<>();
        for (Node node : nodes) {
            Tres size = of(node);
            cluster = cluster.plus(size);
            policy.partitions().forEach((name, partition) -> {
                if (partition.nodes().contains(node.name(), node.labels())) {
                    partitions.merge(name, size, Tres::plus);
                }
            });
        }
        partitions.replaceAll((_, size) -> size.plus(policy.licenses()));
        return new Sizes(cluster, Map.copyOf(partitions));
    }

    /** All that the node has, whether in use, free or out of service. */
    public static Tres of(Node node) {
        Tres.Builder tres = Tres.builder()
                .nodes(1)
                .cpus(Math.floor(node.allocatable().cpuMillis() / 1000.0))
                .memoryMiB(node.allocatable().memoryMiB());
        for (Card card : node.cards()) {
            List<String> types = new ArrayList<>(card.aliases());
            types.add(card.type());
            tres.cards(CardMode.WHOLE, types, 1, 1)
                    .gres(CardMode.SHARD.gres(), null, card.shards())
                    .gres(CardMode.MPS.gres(), null, card.mps());
        }
        node.gres().stream()
                .filter(gres -> gres.consumable())
                .forEach(gres -> tres.gres(gres.name(), gres.type(), gres.count()));
        return tres.build();
    }

    public Multifactor multifactor(Policy policy, FairShare fairShare) {
        return new Multifactor(policy, fairShare, cluster, partitions);
    }
}
