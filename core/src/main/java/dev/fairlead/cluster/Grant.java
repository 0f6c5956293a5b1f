package dev.fairlead.cluster;

import dev.fairlead.request.CardMode;
import java.util.List;

/**
 * One card, or a share of one, given to a job.
 *
 * @param aliases the card's other type names, under which limits count it too
 * @param count shards or MPS shares; 1 for a whole card
 * @param of how many of them the card has; 1 for a whole card
 */
public record Grant(int index, String uuid, String type, List<String> aliases, CardMode mode, int count, int of) {
    public Grant {
        aliases = List.copyOf(aliases);
    }

    public static Grant of(Card card, CardMode mode, int count) {
        return new Grant(card.index(), card.uuid(), card.type(), card.aliases(), mode, count, card.capacity(mode));
    }

    public CardDelivery delivery() {
        return CardDelivery.ofUuid(uuid);
    }

    /** This share together with another of the same card. */
    Grant plus(Grant other) {
        return new Grant(index, uuid, type, aliases, mode, count + other.count, of);
    }
}
