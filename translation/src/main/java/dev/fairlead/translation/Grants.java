package dev.fairlead.translation;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.JobAttempt;
import dev.fairlead.api.NodeGrant;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Tres;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The allocation in an attempt: as Slurm writes it, and as core sees it. */
public final class Grants {
    private static final int MOST_NODES_SHOWN = 4;
    private static final String CPU = "cpuMillis";
    private static final String MEMORY = "memoryMiB";

    private Grants() {}

    public static String nodeList(List<NodeGrant> nodes) {
        return HostList.compress(
                nodes.stream().map(node -> node.name).distinct().toList());
    }

    /** Such as {@code gpu:h100:2(IDX:0,1)}, once for each node; empty without cards. */
    public static String cards(List<NodeGrant> pods) {
        if (pods.stream().allMatch(pod -> pod.cards.isEmpty())) {
            return "";
        }
        List<NodeGrant> nodes =
                byNode(pods).stream().filter(node -> !node.cards.isEmpty()).toList();
        return nodes.stream().limit(MOST_NODES_SHOWN).map(Grants::cards).collect(joining(" "))
                + (nodes.size() > MOST_NODES_SHOWN ? " ..." : "")
                + (isSimulated(nodes) ? " (simulated)" : "");
    }

    /** One grant for each node: the sum of those that the attempt's pods have there. */
    public static List<NodeGrant> byNode(List<NodeGrant> pods) {
        if (pods.size() < 2 || pods.getFirst().podSet == null) {
            return pods;
        }
        return new Allocation(pods.stream().map(Grants::share).toList())
                .byNode().stream().map(Grants::of).toList();
    }

    public static String describe(List<NodeGrant> nodes) {
        String cards = cards(nodes);
        return nodeList(nodes) + (cards.isEmpty() ? "" : " with " + cards);
    }

    private static boolean isSimulated(List<NodeGrant> nodes) {
        return nodes.stream().flatMap(node -> node.cards.stream()).anyMatch(card -> GpuCard.isSimulated(card.uuid()));
    }

    public static String cards(NodeGrant node) {
        return node.cards.stream()
                .collect(groupingBy(card -> card.mode().gres() + ":" + card.type(), LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(kind -> kind.getKey() + ":"
                        + kind.getValue().stream().mapToInt(CardGrant::count).sum() + "(IDX:"
                        + kind.getValue().stream()
                                .map(card -> String.valueOf(card.index()))
                                .collect(joining(",")) + ")")
                .collect(joining(","));
    }

    public static Allocation allocation(JobAttempt attempt) {
        return new Allocation(
                StoredGrants.read(attempt).stream().map(Grants::share).toList(),
                attempt.licenses == null ? Tres.NONE : Licenses.parse(attempt.licenses),
                Boolean.TRUE.equals(attempt.exclusiveUser));
    }

    /** The allocation as a status stores it. */
    public static List<NodeGrant> of(Allocation allocation) {
        return allocation.nodes().stream().map(Grants::of).toList();
    }

    public static CardGrant of(Grant card) {
        return new CardGrant(
                card.index(),
                card.uuid(),
                card.type(),
                GpuMode.valueOf(card.mode().name()),
                card.count(),
                card.of());
    }

    public static Resources overhead(Map<String, Long> amounts) {
        Map<String, Long> extended = new TreeMap<>(amounts);
        extended.keySet().removeAll(List.of(CPU, MEMORY));
        return new Resources(amounts.getOrDefault(CPU, 0L), amounts.getOrDefault(MEMORY, 0L), 1, extended);
    }

    public static Map<String, Long> of(Resources overhead) {
        Map<String, Long> amounts = new TreeMap<>(overhead.extended());
        amounts.put(CPU, overhead.cpuMillis());
        amounts.put(MEMORY, overhead.memoryMiB());
        amounts.values().removeIf(amount -> amount == 0);
        return amounts;
    }

    private static NodeGrant of(NodeShare share) {
        NodeGrant grant = new NodeGrant();
        grant.name = share.node();
        grant.tasks = share.tasks();
        grant.cpus = share.cpus();
        grant.cpuMillis = share.cpuMillis() % 1000 == 0 ? null : share.cpuMillis();
        grant.podSet = share.podSet();
        if (share.overhead() != null) {
            grant.overhead = of(share.overhead());
        }
        grant.memoryMiB = share.memoryMiB();
        grant.exclusive = share.exclusive() ? Boolean.TRUE : null;
        grant.cards = share.cards().stream().map(Grants::of).toList();
        grant.aliases = new TreeMap<>();
        share.cards().stream()
                .filter(card -> !card.aliases().isEmpty())
                .forEach(card -> grant.aliases.put(card.type(), card.aliases()));
        grant.gres = share.gres().stream().map(Gres::toString).toList();
        return grant;
    }

    private static NodeShare share(NodeGrant grant) {
        List<Grant> cards = grant.cards.stream()
                .map(card -> new Grant(
                        card.index(),
                        card.uuid(),
                        card.type(),
                        grant.aliases.getOrDefault(card.type(), List.of()),
                        CardMode.valueOf(card.mode().name()),
                        card.count(),
                        card.of()))
                .toList();
        List<Gres> gres = grant.gres.stream().map(Gres::parse).toList();
        return new NodeShare(
                grant.name,
                grant.tasks,
                grant.cpus,
                grant.memoryMiB,
                cards,
                gres,
                Boolean.TRUE.equals(grant.exclusive),
                grant.cpuMillis == null ? grant.cpus * 1000L : grant.cpuMillis,
                grant.podSet,
                grant.podSet == null ? null : overhead(grant.overhead));
    }
}
