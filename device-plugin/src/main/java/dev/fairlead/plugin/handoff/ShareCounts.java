package dev.fairlead.plugin.handoff;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.GpuCard;
import dev.fairlead.plugin.cluster.GpuPod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The shard and MPS counts in force. A card takes those of its NodeProfile only when it is idle. */
public final class ShareCounts {
    /** When a job ends, the scheduler at once gives its card to the next under the old count; that pod is on its way. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private final Map<String, GpuCard> inForce = new HashMap<>();
    private final Map<String, Instant> lastUsed = new HashMap<>();

    /** Starts from what was published before a restart. */
    public ShareCounts(List<GpuCard> published) {
        published.forEach(card -> inForce.put(card.uuid(), card));
    }

    public List<GpuCard> apply(List<GpuCard> configured, List<GpuPod> gpuPods, Instant now) {
        gpuPods.stream()
                .flatMap(gpuPod -> gpuPod.grants().stream())
                .map(CardGrant::uuid)
                .forEach(uuid -> lastUsed.put(uuid, now));
        lastUsed.values().removeIf(used -> now.isAfter(used.plus(SETTLING)));
        return configured.stream()
                .map(card -> inForce.merge(
                        card.uuid(),
                        card,
                        (before, _) -> lastUsed.containsKey(card.uuid())
                                ? card.withShares(before.shards(), before.mps())
                                : card))
                .toList();
    }
}
