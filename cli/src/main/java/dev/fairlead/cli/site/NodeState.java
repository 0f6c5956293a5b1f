package dev.fairlead.cli.site;

import dev.fairlead.api.live.NodeRow;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A node's state as sinfo shows it, in full and in brief, and in the order in which it sorts them. */
enum NodeState {
    DOWN("down", "down"),
    IDLE("idle", "idle"),
    ALLOCATED("allocated", "alloc"),
    MIXED("mixed", "mix"),
    RESERVED("reserved", "resv"),
    DRAINED("drained", "drain"),
    DRAINING("draining", "drng"),
    MAINTENANCE("maint", "maint");

    /** Slurm has more states than a node can be in here. Asking for one of those is no mistake. */
    private static final String NEVER = "blocked completing fail future futr invalid npc perfctrs planned"
            + " power_down powering_down reboot reboot^ reboot_issued reboot_requested unknown";

    private static final Map<String, Predicate<SiteNode>> FILTERS = filters();

    private final String full;
    private final String brief;

    NodeState(String full, String brief) {
        this.full = full;
        this.brief = brief;
    }

    static NodeState of(NodeRow row) {
        return switch (row.state()) {
            case IDLE -> row.reservation() == null ? IDLE : RESERVED;
            case MIXED -> MIXED;
            case ALLOCATED -> ALLOCATED;
            case DRAINING -> DRAINING;
            case DRAINED -> DRAINED;
            case DOWN -> DOWN;
        };
    }

    /** The value of {@code sinfo -t}: words, or their starts, joined by commas for any and by {@code &} for all. */
    static Predicate<SiteNode> filter(String given) {
        List<List<Predicate<SiteNode>>> alternatives = CommaList.of(given).stream()
                .map(all -> Stream.of(all.split("&", -1)).map(NodeState::named).toList())
                .toList();
        return node -> alternatives.stream().anyMatch(all -> all.stream().allMatch(each -> each.test(node)));
    }

    String word(boolean inBrief) {
        return inBrief ? brief : full;
    }

    private static Predicate<SiteNode> named(String given) {
        String word = given.toLowerCase(Locale.ROOT);
        if (word.equals("all")) {
            return _ -> true;
        }
        return FILTERS.entrySet().stream()
                .filter(each -> !word.isEmpty() && each.getKey().startsWith(word))
                .map(Map.Entry::getValue)
                .reduce(Predicate::or)
                .orElseThrow(() -> new BadInputException("Invalid node state specified: " + given
                        + "; a node is idle, mix, alloc, resv, maint, drng, drain or down"));
    }

    /** As in Slurm, a node that is drained or reserved is idle too, and one that is mixed is allocated too. */
    private static Map<String, Predicate<SiteNode>> filters() {
        Map<String, Predicate<SiteNode>> filters = new LinkedHashMap<>();
        filters.put("allocated", node -> node.facts().isBusy());
        filters.put("idle", node -> node.use() == IDLE);
        filters.put("mixed", node -> node.use() == MIXED);
        filters.put("down", node -> node.use() == DOWN);
        filters.put("no_respond", node -> node.use() == DOWN);
        filters.put("drained", node -> node.state() == DRAINED);
        filters.put("draining", node -> node.state() == DRAINING);
        filters.put("drng", node -> node.state() == DRAINING);
        filters.put("reserved", node -> node.row().reservation() != null);
        filters.put("resv", node -> node.row().reservation() != null);
        filters.put("maint", SiteNode::inMaintenance);
        filters.put("cloud", node -> node.power() != SiteNode.Power.ON);
        filters.put("powered_down", node -> node.power() == SiteNode.Power.POWERED_DOWN);
        filters.put("powering_up", node -> node.power() == SiteNode.Power.POWERING_UP);
        Stream.of(NEVER.split(" ", -1)).forEach(word -> filters.put(word, _ -> false));
        return filters;
    }
}
