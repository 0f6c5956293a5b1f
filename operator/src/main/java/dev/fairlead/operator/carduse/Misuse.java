package dev.fairlead.operator.carduse;

import java.time.Instant;

/** Whether the latest samples show one kind of misuse in an attempt. */
sealed interface Misuse {
    /** It was so when the cards were sampled, at this time on the operator's clock. */
    record Found(String sentence, Instant sampled) implements Misuse {}

    record Absent() implements Misuse {}

    /** Figures are missing or old, so nobody knows. */
    record Unmeasured() implements Misuse {}
}
