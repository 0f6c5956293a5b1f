package dev.fairlead.plugin.usage;

import org.jspecify.annotations.Nullable;

/** Arithmetic on figures that may not have been measured. The result is null only if both are. */
final class Measurements {
    private Measurements() {}

    static @Nullable Long max(@Nullable Long one, @Nullable Long other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return Math.max(one, other);
    }

    static @Nullable Long sum(@Nullable Long one, @Nullable Long other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return one + other;
    }
}
