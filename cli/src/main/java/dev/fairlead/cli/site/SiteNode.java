package dev.fairlead.cli.site;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.PoolRow;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.request.HostList;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A node with what sinfo needs of the cluster around it.
 *
 * @param place in the order of a host list
 */
record SiteNode(NodeFacts facts, int place, boolean inMaintenance, Power power) {

    /** Slurm's words and marks for cloud nodes. */
    enum Power {
        ON("", ""),
        POWERING_UP("#", "+cloud+powering_up"),
        POWERED_DOWN("~", "+cloud+powered_down");

        private final String mark;
        private final String flags;

        Power(String mark, String flags) {
            this.mark = mark;
            this.flags = flags;
        }
    }

    /** The nodes that there are, and then those that pools could add. */
    static List<SiteNode> withAbsent(ClusterView view, Spelling spelling) {
        List<SiteNode> all = new ArrayList<>(of(view, spelling));
        for (PoolRow pool : view.pools()) {
            int firstOff = all.size() + pool.coming().size();
            for (String name : HostList.expand(pool.absentNodes())) {
                NodeRow row = pool.template().as(name, pool.template().reason());
                Power power = all.size() < firstOff ? Power.POWERING_UP : Power.POWERED_DOWN;
                all.add(new SiteNode(new NodeFacts(row, spelling), all.size(), false, power));
            }
        }
        return all;
    }

    static List<SiteNode> of(ClusterView view, Spelling spelling) {
        return IntStream.range(0, view.nodes().size())
                .mapToObj(place -> {
                    NodeRow row = view.nodes().get(place);
                    boolean maintenance = view.reservations().stream()
                            .anyMatch(each -> each.maintenance() && each.name().equals(row.reservation()));
                    return new SiteNode(new NodeFacts(row, spelling), place, maintenance, Power.ON);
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

    private boolean isDrainedOrDraining() {
        return row().state() == NodeRow.State.DRAINED || row().state() == NodeRow.State.DRAINING;
    }

    String word(boolean brief) {
        return state().word(brief) + (inMaintenance && state() != NodeState.MAINTENANCE ? "$" : power.mark);
    }

    /** Such as {@code mixed+drain}. */
    String completeState() {
        return use().word(false)
                + (isDrainedOrDraining() ? "+drain" : "")
                + (inMaintenance ? "+maintenance" : "")
                + (row().reservation() == null ? "" : "+reserved")
                + power.flags;
    }

    long freeMemory() {
        return facts.memory() - facts.inUse(Tres.MEMORY);
    }
}
