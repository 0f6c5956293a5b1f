package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import dev.fairlead.api.measured.CardUsage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One pod's record on one card. */
final class CardMeter {
    /** The driver remembers only some seconds, so after a longer pause nobody knows what the card did. */
    static final Duration LONGEST_GAP = Duration.ofSeconds(15);

    private final CardGrant grant;
    private final Mean mean = new Mean();
    private CardShare latest = CardShare.UNMEASURED;
    private @Nullable Long sampled;
    private @Nullable Long measuredSince;
    private @Nullable Long lastBusy;
    private @Nullable Long peakBytes;
    private @Nullable Long cardBytes;

    CardMeter(CardGrant grant) {
        this.grant = grant;
    }

    /** Returns the time that the sample stands for. The first stands for none, as it may show the card's last job. */
    long sample(CardShare share, @Nullable Long totalBytes, long now) {
        long since = sampled == null ? -1 : now - sampled;
        boolean unbroken = since >= 0 && since <= LONGEST_GAP.toMillis();
        long millis = unbroken ? since : 0;
        if (share.utilization() == null) {
            measuredSince = null;
        } else if (measuredSince == null || !unbroken) {
            measuredSince = now;
        }
        if (share.busy()) {
            lastBusy = now;
        }
        mean.add(share.utilization(), millis);
        peakBytes = Measurements.max(peakBytes, share.memoryBytes());
        cardBytes = Measurements.max(cardBytes, totalBytes);
        latest = share;
        sampled = now;
        return millis;
    }

    CardUsage usage(boolean running) {
        Double utilization = latest.utilization();
        return new CardUsage(
                grant.index(),
                grant.uuid(),
                sampled,
                measuredSince,
                lastBusy,
                utilization == null ? null : Integer.valueOf((int) Math.ceil(utilization)),
                mean.value(),
                mean.measuredMillis(),
                running ? latest.memoryBytes() : null,
                peakBytes,
                cardBytes);
    }
}
