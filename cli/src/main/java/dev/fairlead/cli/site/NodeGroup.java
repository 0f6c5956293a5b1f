package dev.fairlead.cli.site;

import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PartitionRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * A line of sinfo. It has no nodes if its partition has none that is wanted.
 *
 * @param partition the first, if the line spans several
 */
record NodeGroup(PartitionRow partition, List<SiteNode> nodes) {

    /** A line for each node and partition. */
    static List<NodeGroup> ofEach(List<PartitionRow> partitions, List<SiteNode> nodes) {
        return nodes.stream()
                .flatMap(node -> partitions.stream()
                        .filter(each -> node.row().partitions().contains(each.name()))
                        .map(partition -> new NodeGroup(partition, List.of(node))))
                .toList();
    }

    /** Nodes share a line if they agree in these fields. */
    static List<NodeGroup> alike(
            List<PartitionRow> partitions, List<SiteNode> nodes, List<Field<NodeGroup>> fields, boolean emptyToo) {
        Map<List<String>, NodeGroup> groups = new LinkedHashMap<>();
        Set<List<Object>> seen = new HashSet<>();
        for (PartitionRow partition : partitions) {
            List<NodeGroup> single = ofEach(List.of(partition), nodes);
            for (NodeGroup one : single.isEmpty() && emptyToo ? List.of(new NodeGroup(partition, List.of())) : single) {
                List<String> key = fields.stream().map(field -> field.of(one)).toList();
                if (seen.add(List.of(key, one.names()))) {
                    groups.computeIfAbsent(key, _ -> new NodeGroup(partition, new ArrayList<>()))
                            .nodes
                            .addAll(one.nodes);
                }
            }
        }
        return List.copyOf(groups.values());
    }

    Object first(Function<SiteNode, Object> value, String otherwise) {
        return nodes.isEmpty() ? otherwise : value.apply(nodes.getFirst());
    }

    long least(ToLongFunction<SiteNode> value) {
        return nodes.stream().mapToLong(value).min().orElse(0);
    }

    /** Such as {@code 16+} if some have more. */
    String atLeast(ToLongFunction<SiteNode> value) {
        long least = least(value);
        return least + (nodes.stream().mapToLong(value).anyMatch(each -> each > least) ? "+" : "");
    }

    String range(ToLongFunction<SiteNode> value) {
        LongSummaryStatistics all = nodes.stream().mapToLong(value).summaryStatistics();
        return least(value) + (all.getMax() > all.getMin() ? "-" + all.getMax() : "");
    }

    String busyAndIdle() {
        return count(node -> node.facts().isBusy()) + "/"
                + count(node -> node.row().state() == NodeRow.State.IDLE);
    }

    String nodesByState() {
        return busyAndIdle() + "/"
                + count(node -> node.facts().isOutOfService() && !node.facts().isBusy()) + "/" + nodes.size();
    }

    String cpusByState() {
        List<NodeFacts> facts = nodes.stream().map(SiteNode::facts).toList();
        long all = facts.stream().mapToLong(NodeFacts::cpus).sum();
        long busy = facts.stream().mapToLong(node -> node.inUse(Tres.CPU)).sum();
        long other = facts.stream()
                .filter(NodeFacts::isOutOfService)
                .mapToLong(node -> node.cpus() - node.inUse(Tres.CPU))
                .sum();
        return busy + "/" + (all - busy - other) + "/" + other + "/" + all;
    }

    String names() {
        return HostList.compress(
                HostList.sorted(nodes.stream().map(node -> node.row().name()).toList()));
    }

    private long count(Predicate<SiteNode> test) {
        return nodes.stream().filter(test).count();
    }
}
