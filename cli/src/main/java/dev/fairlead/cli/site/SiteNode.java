package dev.fairlead.cli.site;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A node with what sinfo needs of the cluster around it.
 *
 * @param place in the order of a host list
 */
record SiteNode(NodeFacts facts, int place, boolean inMaintenance) {

    static List<SiteNode> of(ClusterView view, Spelling spelling) {
        return IntStream.range(0, view.nodes().size())
                .mapToObj(place -> {
                    NodeRow row = view.nodes().get(place);
                    boolean maintenance = view.reservations().stream()
                            .anyMatch(each -> each.maintenance() && each.name().equals(row.reservation()));
                    return new SiteNode(new NodeFacts(row, spelling), place, maintenance);
                })
                .toList();
    }

    NodeRow row() {
        return facts.row();
    }

    NodeState state() {
        NodeState state = NodeState.of(row());
        return state == NodeState.RESERVED && inMaintenance ? NodeState.MAINTENANCE : state;
    }

    /** Its state apart from drains and reservations. */
    NodeState use() {
        return switch (row().state()) {
            case IDLE, DRAINED -> NodeState.IDLE;
            case DRAINING -> facts.inUse(Tres.CPU) >= facts.cpus() ? NodeState.ALLOCATED : NodeState.MIXED;
            case MIXED, ALLOCATED, DOWN -> NodeState.of(row());
        };
    }

    boolean isDrainedOrDraining() {
        return row().state() == NodeRow.State.DRAINED || row().state() == NodeRow.State.DRAINING;
    }

    String word(boolean brief) {
        return state().word(brief) + (inMaintenance && state() != NodeState.MAINTENANCE ? "$" : "");
    }

    /** Such as {@code mixed+drain}. */
    String completeState() {
        return use().word(false)
                + (isDrainedOrDraining() ? "+drain" : "")
                + (inMaintenance ? "+maintenance" : "")
                + (row().reservation() == null ? "" : "+reserved");
    }

    long freeMemory() {
        return facts.memory() - facts.inUse(Tres.MEMORY);
    }
}
