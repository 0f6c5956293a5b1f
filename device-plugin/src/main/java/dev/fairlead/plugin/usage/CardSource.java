package dev.fairlead.plugin.usage;

import dev.fairlead.api.CardGrant;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the figures of cards come from. */
interface CardSource {
    Duration interval();

    /** Reads the cards of these pods, which may take as long as the driver likes. */
    Sample sample(List<PodMeter> pods);

    /** Answers from memory. */
    interface Sample {
        CardShare ofPod(MeasuredPod pod, CardGrant grant);

        /** A step is the newest if no running step of its pod began later. */
        CardShare ofStep(MeasuredPod pod, CardGrant grant, Set<Long> pids, boolean newest);

        @Nullable
        Long totalBytes(CardGrant grant);
    }
}
