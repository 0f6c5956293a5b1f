package dev.fairlead.plugin.health;

import dev.fairlead.api.GpuCard;
import dev.fairlead.api.GpuInventoryStatus.Problem;
import dev.fairlead.plugin.driver.FoundCard;
import dev.fairlead.plugin.driver.Scan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The node's cards over time. A card keeps its index for as long as it is listed, and stays listed while the driver
 * cannot be asked about it. It is removed when the driver accounts for all its cards and this is not among them.
 */
public final class CardTracker {
    private static final Problem VANISHED = new Problem("Vanished", "it had vanished from the driver's list");

    private final Duration firstProbation;
    private final Map<String, Probation> probations = new HashMap<>();
    private List<GpuCard> cards;

    /** Starts from what was published before a restart, so that a faulty card does not return through one. */
    public CardTracker(List<GpuCard> published, Duration firstProbation, Instant now) {
        this.firstProbation = firstProbation;
        this.cards = published;
        published.forEach(card -> recordCheck(card.uuid(), card.problem(), now));
    }

    public List<GpuCard> cards() {
        return cards;
    }

    public void update(Scan scan, Instant now) {
        Set<String> found = scan.cards().stream().map(FoundCard::uuid).collect(Collectors.toSet());
        List<GpuCard> next = new ArrayList<>();
        Map<String, Integer> indexes = new HashMap<>();
        for (GpuCard card : cards) {
            Problem whyUnread = scan.whyUnread(card).orElse(null);
            if (found.contains(card.uuid())) {
                indexes.put(card.uuid(), card.index());
            } else if (whyUnread != null) {
                indexes.put(card.uuid(), card.index());
                next.add(card.withProblem(recordCheck(card.uuid(), whyUnread, now)));
            } else {
                recordCheck(card.uuid(), VANISHED, now);
            }
        }
        scan.cards().forEach(card -> indexes.putIfAbsent(card.uuid(), lowestFree(indexes)));
        scan.cards()
                .forEach(card ->
                        next.add(describe(card, indexes).withProblem(recordCheck(card.uuid(), card.fault(), now))));
        next.sort(Comparator.comparingInt(GpuCard::index));
        cards = List.copyOf(next);
    }

    /** A card's record outlives its listing, so that one that comes and goes is backed off like any other. */
    private @Nullable Problem recordCheck(String uuid, @Nullable Problem fault, Instant now) {
        return probations
                .computeIfAbsent(uuid, _ -> new Probation(firstProbation))
                .after(fault, now);
    }

    private static int lowestFree(Map<String, Integer> indexes) {
        int index = 0;
        while (indexes.containsValue(index)) {
            index++;
        }
        return index;
    }

    private static GpuCard describe(FoundCard card, Map<String, Integer> indexes) {
        List<Long> peers = indexes.entrySet().stream()
                .filter(other -> card.nvlinkPeers().contains(other.getKey()))
                .map(other -> other.getValue().longValue())
                .sorted()
                .toList();
        return new GpuCard(
                indexes.getOrDefault(card.uuid(), 0),
                card.uuid(),
                card.types().getFirst(),
                card.types().subList(1, card.types().size()),
                card.memoryMiB(),
                card.minor(),
                card.slice() == null ? null : card.slice().parent(),
                card.numaNode(),
                peers,
                0,
                0,
                null);
    }
}
