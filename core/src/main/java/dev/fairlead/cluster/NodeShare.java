package dev.fairlead.cluster;

import dev.fairlead.request.Gres;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one pod of a job has on its node.
 *
 * @param cpus {@code cpuMillis}, rounded up
 * @param gres its generic resources there, apart from cards
 * @param exclusive no other job may run on the node
 * @param cpuMillis what is billed and limited; only a workload's pod can have a fraction of a CPU
 * @param podSet the name of its {@link PodSet}; null in a job that has none
 * @param overhead what the pod takes beyond this share; null in a job that has no pod sets, whose pods all take alike
 */
public record NodeShare(
        String node,
        int tasks,
        int cpus,
        long memoryMiB,
        List<Grant> cards,
        List<Gres> gres,
        boolean exclusive,
        long cpuMillis,
        @Nullable String podSet,
        @Nullable Resources overhead) {

    public NodeShare {
        cards = List.copyOf(cards);
        gres = List.copyOf(gres);
    }

    /** The share of a job that has no pod sets. */
    public NodeShare(
            String node, int tasks, int cpus, long memoryMiB, List<Grant> cards, List<Gres> gres, boolean exclusive) {
        this(node, tasks, cpus, memoryMiB, cards, gres, exclusive, cpus * 1000L, null, null);
    }

    /** What the pod takes beyond this share, given what its job says of all its pods. */
    public Resources overheadOr(Resources jobs) {
        return overhead == null ? jobs : overhead;
    }

    public Tres tres() {
        Tres.Builder tres = Tres.builder().nodes(1).cpus(cpuMillis / 1000.0).memoryMiB(memoryMiB);
        for (Grant card : cards) {
            List<String> types = new ArrayList<>(card.aliases());
            types.add(card.type());
            tres.cards(card.mode(), types, card.count(), card.of());
        }
        gres.forEach(each -> tres.gres(each.name(), each.type(), each.count()));
        return tres.build();
    }

    /** The sum of some shares of one node, with one grant for each card. It is of no pod set. */
    static NodeShare sumOf(List<NodeShare> shares) {
        Map<String, Grant> cards = new LinkedHashMap<>();
        shares.forEach(share -> share.cards.forEach(card -> cards.merge(card.uuid(), card, Grant::plus)));
        long cpuMillis = shares.stream().mapToLong(NodeShare::cpuMillis).sum();
        return new NodeShare(
                shares.getFirst().node,
                shares.stream().mapToInt(NodeShare::tasks).sum(),
                (int) Math.ceilDiv(cpuMillis, 1000),
                shares.stream().mapToLong(NodeShare::memoryMiB).sum(),
                cards.values().stream()
                        .sorted(Comparator.comparingInt(Grant::index))
                        .toList(),
                shares.stream().flatMap(share -> share.gres.stream()).toList(),
                shares.stream().anyMatch(NodeShare::exclusive),
                cpuMillis,
                null,
                null);
    }
}
