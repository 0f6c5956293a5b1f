package dev.fairlead.plugin.usage;

import org.jspecify.annotations.Nullable;

/** A time-weighted mean of a figure that some samples lack. */
final class Mean {
    private double sum;
    private long measuredMillis;
    private long allMillis;

    void add(@Nullable Double value, long millis) {
        allMillis += millis;
        if (value != null) {
            sum += value * millis;
            measuredMillis += millis;
        }
    }

    long measuredMillis() {
        return measuredMillis;
    }

    /**
     * Null unless most of the time was measured. A shared card can be measurable just while it is idle, and the mean of
     * those times would be a false zero.
     */
    @Nullable
    Double value() {
        return measuredMillis == 0 || 2 * measuredMillis < allMillis ? null : Double.valueOf(sum / measuredMillis);
    }
}
