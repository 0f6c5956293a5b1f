package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import java.util.List;

/** The cards that a job needs on one node: none, some whole ones, or one with room for its share. */
public final class CardNeed {
    private final SuitableCards suitable;
    private final CardMode mode;
    private final int parts;
    private final int[] counts;
    private final int total;

    CardNeed(SuitableCards suitable, List<Integer> counts) {
        this.suitable = suitable;
        this.counts = counts.stream().mapToInt(Integer::intValue).toArray();
        mode = suitable.rule().mode();
        parts = suitable.rule().parts();
        total = counts.stream().mapToInt(Integer::intValue).sum();
    }

    public CardMode mode() {
        return mode;
    }

    /** Shards or MPS shares; 1 for whole cards. */
    public int parts() {
        return parts;
    }

    /** How many cards, a shared one counting as one. */
    int total() {
        return total;
    }

    /** The node's cards that are of the right kind. */
    public long allowedOn(int host) {
        return suitable.any(host);
    }

    /** Whether these cards, all of them allowed, are enough. */
    public boolean metBy(int host, long cards) {
        if (counts.length <= 1) {
            return Long.bitCount(cards) >= total;
        }
        for (int group = 0; group < counts.length; group++) {
            if (Long.bitCount(cards & suitable.group(host, group)) < counts[group]) {
                return false;
            }
        }
        return true;
    }

    long usableIn(FreeResources room) {
        return room.cardsWithRoom(mode, parts) & allowedOn(room.host().index());
    }

    int groups() {
        return counts.length;
    }

    int count(int group) {
        return counts[group];
    }

    long allowedOn(int host, int group) {
        return suitable.group(host, group);
    }

    CardRule rule() {
        return suitable.rule();
    }
}
