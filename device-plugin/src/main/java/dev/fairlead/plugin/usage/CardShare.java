package dev.fairlead.plugin.usage;

import org.jspecify.annotations.Nullable;

/**
 * What some processes did on a card at one sample, with null for what cannot be told.
 *
 * @param busy they used some engine, which may be one that the utilisation does not count, such as the video decoder
 */
record CardShare(
        @Nullable Double utilization,
        boolean busy,
        @Nullable Long memoryBytes) {

    static final CardShare UNMEASURED = new CardShare(null, false, null);

    /** The sum over two cards, which is unknown if either part is. */
    CardShare plus(CardShare other) {
        return new CardShare(
                utilization == null || other.utilization == null
                        ? null
                        : Double.valueOf(utilization + other.utilization),
                busy || other.busy,
                memoryBytes == null || other.memoryBytes == null
                        ? null
                        : Long.valueOf(memoryBytes + other.memoryBytes));
    }
}
