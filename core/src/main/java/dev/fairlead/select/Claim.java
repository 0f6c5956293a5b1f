package dev.fairlead.select;

import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.Gres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one pod of a job takes of its node, down to the cards, with its overhead.
 *
 * @param host the node's index in the fleet
 * @param parts the shards or MPS shares that it takes of its card; 1 for whole cards
 * @param podSet in a slot, the place of its pod set among the job's; otherwise 0
 */
public record Claim(
        int host,
        int tasks,
        long cpuMillis,
        long memoryMiB,
        int pods,
        boolean exclusive,
        long cards,
        CardMode mode,
        int parts,
        Map<String, Long> extras,
        int podSet) {

    public Claim(
            int host,
            int tasks,
            long cpuMillis,
            long memoryMiB,
            int pods,
            boolean exclusive,
            long cards,
            CardMode mode,
            int parts,
            Map<String, Long> extras) {
        this(host, tasks, cpuMillis, memoryMiB, pods, exclusive, cards, mode, parts, extras, 0);
    }

    /** What a running job's pod holds. A card that the node has lost is left out. */
    public static Claim of(Host host, NodeShare share, Resources jobsOverhead) {
        Resources overhead = share.overheadOr(jobsOverhead);
        long cards = 0;
        CardMode mode = CardMode.WHOLE;
        int parts = 1;
        for (Grant grant : share.cards()) {
            int position = switch (host.node().cardDelivery()) {
                case CardDelivery.ByUuid _ -> host.positionOf(grant.uuid());
                case CardDelivery.ByCount _ -> grant.index();
            };
            if (position >= 0) {
                cards |= 1L << position;
                mode = grant.mode();
                // The card may have been cut differently when the job started.
                parts = mode == CardMode.WHOLE || position >= host.cardCount()
                        ? 1
                        : (int) Math.ceilDiv(
                                (long) grant.count() * host.parts(position, mode), Math.max(1, grant.of()));
            }
        }
        return new Claim(
                host.index(),
                share.tasks(),
                share.cpuMillis() + overhead.cpuMillis(),
                share.memoryMiB() + overhead.memoryMiB(),
                Math.max(1, overhead.pods()),
                share.exclusive(),
                cards,
                mode,
                parts,
                extrasOf(share.gres(), overhead));
    }

    static Map<String, Long> extrasOf(List<Gres> gres, Resources overhead) {
        if (gres.isEmpty()) {
            return overhead.extended();
        }
        Map<String, Long> extras = new HashMap<>(overhead.extended());
        gres.forEach(each -> Host.addExtra(extras, each.name(), each.type(), each.count()));
        return Map.copyOf(extras);
    }

    public Claim on(int otherHost) {
        return new Claim(otherHost, tasks, cpuMillis, memoryMiB, pods, exclusive, cards, mode, parts, extras, podSet);
    }

    public Claim withCards(long otherCards) {
        return new Claim(host, tasks, cpuMillis, memoryMiB, pods, exclusive, otherCards, mode, parts, extras, podSet);
    }

    /** The same, but keeping every other job off the node. */
    public Claim alone() {
        return new Claim(host, tasks, cpuMillis, memoryMiB, pods, true, cards, mode, parts, extras, podSet);
    }

    Claim ofPodSet(int place) {
        return new Claim(host, tasks, cpuMillis, memoryMiB, pods, exclusive, cards, mode, parts, extras, place);
    }

    /** Whether these claims of one job on one node can be had together. */
    public static boolean allFit(List<Claim> claims, FreeResources room) {
        FreeResources left = room;
        for (Claim claim : claims) {
            if (!claim.fits(left)) {
                return false;
            }
            left = left.minus(claim);
        }
        return true;
    }

    /** Whether these very cards and amounts can be had. */
    public boolean fits(FreeResources room) {
        return room.cpuMillis() >= cpuMillis
                && room.memoryMiB() >= memoryMiB
                && room.pods() >= Math.max(pods, exclusive ? room.empty().pods() : 0)
                && (cards & ~room.cardsWithRoom(mode, parts)) == 0
                && (extras.isEmpty() || Need.extrasFit(extras, room));
    }
}
