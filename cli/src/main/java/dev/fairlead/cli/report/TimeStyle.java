package dev.fairlead.cli.report;

import dev.fairlead.cli.print.Field;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** How sreport's -t spells an amount of resource-seconds. */
enum TimeStyle {
    SECONDS("Seconds", "Seconds", 1, false),
    MINUTES("Minutes", "Minutes", 60, false),
    HOURS("Hours", "Hours", 3600, false),
    PERCENT("Percent", "Percentage of Total", 0, true),
    SEC_PER("SecPer", "Seconds/Percentage of Total", 1, true),
    MIN_PER("MinPer", "Minutes/Percentage of Total", 60, true),
    HOUR_PER("HourPer", "Hours/Percentage of Total", 3600, true);

    private final String word;
    final String title;
    private final int unitSeconds;
    final boolean hasPercent;

    TimeStyle(String word, String title, int unitSeconds, boolean hasPercent) {
        this.word = word;
        this.title = title;
        this.unitSeconds = unitSeconds;
        this.hasPercent = hasPercent;
    }

    static TimeStyle named(String given) {
        List<String> words = Stream.of(values()).map(each -> each.word).toList();
        return List.of(values()).get(words.indexOf(Report.choose(given, "a unit", words)));
    }

    /** A number, unless it has a percentage. */
    Object of(double seconds, double total) {
        if (this == PERCENT) {
            return percent(seconds, total);
        }
        long amount = (long) Math.rint(seconds / unitSeconds);
        return hasPercent ? amount + "(" + percent(seconds, total) + ")" : Long.valueOf(amount);
    }

    /** As wide as the largest amount would be in seconds. */
    <R> Field<R> column(
            String name, String header, List<R> rows, ToDoubleFunction<R> seconds, ToDoubleFunction<R> total) {
        long most = (long) rows.stream().mapToDouble(seconds).max().orElse(0);
        int width = Math.max(8, Long.toString(most).length()) + (hasPercent && this != PERCENT ? 9 : 0);
        return new Field<>(' ', name, header, width, row -> of(seconds.applyAsDouble(row), total.applyAsDouble(row)));
    }

    static String percent(double part, double total) {
        return String.format(Locale.ROOT, "%.2f%%", total == 0 ? 0 : 100 * part / total);
    }
}
