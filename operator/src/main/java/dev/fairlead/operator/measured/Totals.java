package dev.fairlead.operator.measured;

import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up figures of which some may not have been measured. */
final class Totals {
    private Totals() {}

    /** Null if there are no parts or one has no figure, since the sum of the others would pass for the whole. */
    static <T> @Nullable Long sum(Collection<T> parts, Function<T, @Nullable Long> figure) {
        long sum = 0;
        for (T part : parts) {
            Long value = figure.apply(part);
            if (value == null) {
                return null;
            }
            sum += value;
        }
        return parts.isEmpty() ? null : Long.valueOf(sum);
    }

    /** Likewise, to a hundredth. */
    static <T> @Nullable Double sumOfPercentages(Collection<T> parts, Function<T, @Nullable Double> figure) {
        Long hundredths = Totals.<T>sum(parts, part -> {
            Double percent = figure.apply(part);
            return percent == null ? null : Long.valueOf(Math.round(percent * 100));
        });
        return hundredths == null ? null : Double.valueOf(hundredths / 100.0);
    }

    /** Among the parts that have a figure; null if none has. */
    static <T> @Nullable Long highest(Collection<T> parts, Function<T, @Nullable Long> figure) {
        return parts.stream()
                .map(figure)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    /** The first part with the highest figure; null if there are no parts or one has no figure. */
    static <T> @Nullable T largest(Collection<T> parts, Function<T, @Nullable Long> figure) {
        Long highest = sum(parts, figure) == null ? null : highest(parts, figure);
        return parts.stream()
                .filter(part -> highest != null && highest.equals(figure.apply(part)))
                .findFirst()
                .orElse(null);
    }
}
