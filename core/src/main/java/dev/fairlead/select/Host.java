package dev.fairlead.select;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeGres;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A node laid out for searching. A set of its cards is a bit mask over their positions in {@link Node#cards}; its
 * <em>extras</em>, consumable GRES and extended resources, are columns of an array.
 */
public final class Host {
    private final Node node;
    private final int index;
    private final int rank;
    private final Card[] cards;
    private final long[] linked;
    private final long[] near;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Map<String, Integer> columns = new HashMap<>();
    private final long[] extras;

    Host(Node node, int index, int rank) {
        this.node = node;
        this.index = index;
        this.rank = rank;
        cards = node.cards().toArray(Card[]::new);
        linked = new long[cards.length];
        near = new long[cards.length];
        for (int position = 0; position < cards.length; position++) {
            Card card = cards[position];
            positions.put(card.uuid(), position);
            linked[position] = cardsThat(other -> card.nvlinkPeers().contains(other.index()));
            near[position] = cardsThat(other -> other.numaNode() == card.numaNode());
        }
        Map<String, Long> amounts = new HashMap<>(node.allocatable().extended());
        for (NodeGres gres : node.gres()) {
            if (gres.consumable()) {
                addExtra(amounts, gres.name(), gres.type(), gres.count());
            }
        }
        extras = new long[amounts.size()];
        amounts.forEach((name, amount) -> {
            extras[columns.size()] = amount;
            columns.put(name, columns.size());
        });
    }

    /** A typed GRES counts under its type and under its bare name, which is all that an untyped request draws on. */
    static void addExtra(Map<String, Long> extras, String gres, @Nullable String type, long count) {
        extras.merge(Tres.GRES + gres, count, Long::sum);
        if (type != null) {
            extras.merge(Tres.GRES + gres + ":" + type, count, Long::sum);
        }
    }

    /** The node as it was laid out: what foreign pods hold may have changed since. */
    public Node node() {
        return node;
    }

    public String name() {
        return node.name();
    }

    /** Its place in the fleet, which is in order of weight and then of name. */
    public int index() {
        return index;
    }

    /** Its place in the order of ranks: domain by domain, and within the finest by name. */
    int rank() {
        return rank;
    }

    public int weight() {
        return node.weight();
    }

    public int cardCount() {
        return cards.length;
    }

    Card card(int position) {
        return cards[position];
    }

    public int parts(int position, CardMode mode) {
        return cards[position].capacity(mode);
    }

    /** The cards that this one reaches by NVLink. */
    long linkedTo(int position) {
        return linked[position];
    }

    /** The cards of this one's NUMA node. */
    long nearTo(int position) {
        return near[position];
    }

    /** -1 if the node has no such card any more. */
    int positionOf(String uuid) {
        return positions.getOrDefault(uuid, -1);
    }

    long cardsThat(Predicate<Card> test) {
        long mask = 0;
        for (int position = 0; position < cards.length; position++) {
            mask |= test.test(cards[position]) ? 1L << position : 0;
        }
        return mask;
    }

    List<Card> cardsIn(long mask) {
        return Masks.positions(mask).mapToObj(this::card).toList();
    }

    /** -1 if the node does not count that resource. */
    public int column(String extra) {
        return columns.getOrDefault(extra, -1);
    }

    long[] extras() {
        return extras.clone();
    }
}
