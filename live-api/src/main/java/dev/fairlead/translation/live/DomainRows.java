package dev.fairlead.translation.live;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.live.DomainRow;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import dev.fairlead.request.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The domains of the network, as the nodes' labels have them just now. */
final class DomainRows {
    private DomainRows() {}

    /** Level by level from the finest, and within one in the order of the nodes. */
    static List<DomainRow> of(Topology topology, List<Node> nodes) {
        Map<List<String>, List<String>> members = new LinkedHashMap<>();
        Map<List<String>, Set<List<String>>> children = new HashMap<>();
        for (Node node : nodes) {
            List<String> path = topology.pathOf(node.labels());
            List<String> parent = List.of();
            for (int depth = 1; depth <= path.size(); depth++) {
                List<String> domain = path.subList(0, depth);
                if (!domain.getLast().isEmpty()) {
                    members.computeIfAbsent(domain, _ -> new ArrayList<>()).add(node.name());
                    children.computeIfAbsent(parent, _ -> new LinkedHashSet<>()).add(domain);
                    parent = domain;
                }
            }
        }
        Map<String, Long> namesakes = members.keySet().stream().collect(groupingBy(List::getLast, counting()));
        Function<List<String>, String> name = domain ->
                namesakes.getOrDefault(domain.getLast(), 0L) > 1 ? String.join("/", domain) : domain.getLast();
        return members.entrySet().stream()
                .map(each -> new DomainRow(
                        name.apply(each.getKey()),
                        topology.levels().get(each.getKey().size() - 1).name(),
                        topology.levels().size() - each.getKey().size(),
                        HostList.compress(each.getValue()),
                        children.getOrDefault(each.getKey(), Set.of()).stream()
                                .map(name)
                                .toList()))
                .sorted(Comparator.comparingInt(DomainRow::height))
                .toList();
    }
}
