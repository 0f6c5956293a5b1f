package dev.fairlead.select;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import dev.fairlead.request.HostList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's nodes, numbered, with all that has been worked out about which of them suit which jobs. It serves one
 * thread for as long as nothing changes about the nodes but their foreign pods.
 */
public final class Fleet {
    private final List<Host> hosts;
    private final Map<String, Host> byName = new HashMap<>();
    private final NodeNames names;
    private final HostSet all;
    private final Domains domains;
    private final boolean hasDomains;
    private final Node[] current;
    private final FreeResources[] empty;
    private final Map<CardRule, SuitableCards> cardSets = new HashMap<>();
    private final Map<NodeRule, HostSet> hostSets = new HashMap<>();
    private final Map<PlacementRequest, Shape> shapes = new HashMap<>();
    private final Map<PodSetsRequest, PodSetsShape> podSetsShapes = new HashMap<>();

    public Fleet(List<Node> nodes, Topology topology, NodeNames names) {
        this.names = names;
        Map<String, Integer> ranks = new HashMap<>();
        HostList.sorted(nodes.stream().map(Node::name).toList()).forEach(name -> ranks.put(name, ranks.size()));
        current = nodes.stream()
                .sorted(Comparator.comparingInt(Node::weight).thenComparing(node -> ranks.getOrDefault(node.name(), 0)))
                .toArray(Node[]::new);
        empty = new FreeResources[current.length];
        int[] nameOrder = IntStream.range(0, current.length)
                .boxed()
                .sorted(Comparator.comparingInt(index -> ranks.getOrDefault(current[index].name(), 0)))
                .mapToInt(Integer::intValue)
                .toArray();
        domains = new Domains(topology, List.of(current), nameOrder);
        hasDomains = domains.areKnown();
        List<Host> numbered = new ArrayList<>();
        for (Node node : current) {
            Host host = new Host(node, numbered.size(), domains.rankOf(numbered.size()));
            numbered.add(host);
            byName.put(node.name(), host);
            empty[host.index()] = FreeResources.ofService(host, node);
        }
        hosts = List.copyOf(numbered);
        BitSet every = new BitSet();
        every.set(0, hosts.size());
        all = new HostSet(every);
    }

    /** Takes up the nodes' present load, or returns false if more than that has changed and a new fleet is needed. */
    public boolean follow(List<Node> nodes) {
        if (nodes.size() != current.length) {
            return false;
        }
        for (Node node : nodes) {
            Host host = byName.get(node.name());
            if (host == null) {
                return false;
            }
            if (!node.equals(current[host.index()])) {
                if (!node.sameApartFromLoad(host.node())) {
                    return false;
                }
                current[host.index()] = node;
                empty[host.index()] = FreeResources.ofService(host, node);
            }
        }
        return true;
    }

    public List<Host> hosts() {
        return hosts;
    }

    public NodeNames names() {
        return names;
    }

    public Host host(int index) {
        return hosts.get(index);
    }

    public @Nullable Host named(String name) {
        return byName.get(name);
    }

    /** What the node offers while no job is on it. */
    public FreeResources empty(int host) {
        return empty[host];
    }

    public Shape shape(PlacementRequest ask) {
        return shapes.computeIfAbsent(ask, _ -> new Shape(ask, this));
    }

    public PodSetsShape shape(PodSetsRequest ask) {
        return podSetsShapes.computeIfAbsent(ask, _ -> new PodSetsShape(ask, this));
    }

    /** How many shapes it remembers. */
    public int shapeCount() {
        return shapes.size() + podSetsShapes.size();
    }

    /** For each of another fleet's hosts its index here, or -1 if it is gone or has changed. */
    public int[] indexesOf(List<Host> others) {
        return others.stream()
                .mapToInt(other -> {
                    Host host = byName.get(other.name());
                    return host != null && isSame(host.node(), other.node()) ? host.index() : -1;
                })
                .toArray();
    }

    private static boolean isSame(Node one, Node other) {
        return Objects.equals(one, other) || one.sameApartFromLoad(other);
    }

    public Topology topology() {
        return domains.topology();
    }

    Domains domains() {
        return domains;
    }

    /** False if there are no levels, or no node has their labels. */
    boolean hasDomains() {
        return hasDomains;
    }

    SuitableCards cards(CardRule rule) {
        return cardSets.computeIfAbsent(rule, _ -> new SuitableCards(rule, hosts));
    }

    HostSet nodesOrAll(@Nullable NodeRule rule) {
        return rule == null ? all : nodes(rule);
    }

    HostSet nodes(NodeRule rule) {
        return hostSets.computeIfAbsent(rule, _ -> {
            SuitableCards suitable = cards(rule.cards());
            BitSet members = new BitSet();
            for (Host host : hosts) {
                Node node = host.node();
                members.set(
                        host.index(),
                        (rule.cards().types().isEmpty() || suitable.any(host.index()) != 0)
                                && rule.considers(node)
                                && !rule.avoid().contains(node.name())
                                && rule.objectionTo(node).isEmpty());
            }
            return new HostSet(members);
        });
    }
}
