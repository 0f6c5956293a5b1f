package dev.fairlead.cli.print;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.shell.Shell;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Times and amounts as Slurm's commands spell them. */
public record Spelling(ZoneId zone, Function<ZonedDateTime, String> timeFormat) {
    private static final List<String> TRES_ORDER = List.of(Tres.CPU, Tres.MEMORY, Tres.NODE, Tres.BILLING);

    /** With times in the standard form. */
    public Spelling(ZoneId zone) {
        this(zone, TimeFormat.standard());
    }

    /** With times as SLURM_TIME_FORMAT asks. */
    public static Spelling of(Shell shell) {
        return new Spelling(shell.clock().getZone(), TimeFormat.of(shell));
    }

    public String time(@Nullable Long seconds, String otherwise) {
        return seconds == null
                ? otherwise
                : timeFormat.apply(Instant.ofEpochSecond(seconds).atZone(zone));
    }

    /** The line above a long listing. */
    public String heading(long seconds) {
        return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US)
                .format(Instant.ofEpochSecond(seconds).atZone(zone));
    }

    /** As squeue has it: {@code 0:27}, {@code 1:00:00}, {@code 1-12:00:00}. */
    public static String shortSpan(@Nullable Long seconds, String otherwise) {
        if (seconds == null) {
            return otherwise;
        }
        long left = Math.max(0, seconds);
        String tail = twoDigits(left % 60);
        if (left < 3600) {
            return left / 60 + ":" + tail;
        }
        tail = twoDigits(left / 60 % 60) + ":" + tail;
        return left < 86_400
                ? left / 3600 + ":" + tail
                : left / 86_400 + "-" + twoDigits(left / 3600 % 24) + ":" + tail;
    }

    /** As sacct and scontrol have it: {@code 00:00:27}. */
    public static String span(@Nullable Long seconds, String otherwise) {
        return seconds == null ? otherwise : new TimeLimit(Math.max(0, seconds)).toString();
    }

    public static String memory(double mib) {
        return mib >= 1024 && mib % 512 == 0 && mib % 1024 != 0
                ? String.format(Locale.ROOT, "%.2fG", mib / 1024)
                : Tres.format(Tres.MEMORY, mib);
    }

    /** In scontrol's order. */
    public static String tres(Map<String, Double> amounts) {
        return amounts.keySet().stream()
                .sorted(Comparator.<String>comparingInt(
                                name -> TRES_ORDER.contains(name) ? TRES_ORDER.indexOf(name) : TRES_ORDER.size())
                        .thenComparing(name -> name))
                .map(name -> amount(name, amounts, Spelling::memory))
                .collect(joining(","));
    }

    /** In sacct's order, which is that of the text, with the caller's way to spell MiB. */
    public static String sortedTres(Map<String, Double> amounts, DoubleFunction<String> memory) {
        return amounts.keySet().stream()
                .map(name -> amount(name, amounts, memory))
                .sorted()
                .collect(joining(","));
    }

    public static String fraction(@Nullable Double value) {
        return value == null ? "" : value.isInfinite() ? "inf" : String.format(Locale.ROOT, "%.6f", value);
    }

    public static String orNull(@Nullable String text) {
        return text == null || text.isEmpty() ? "(null)" : text;
    }

    static String padded(String text, int width, boolean right) {
        String spaces = " ".repeat(Math.max(0, width - text.length()));
        return right ? spaces + text : text + spaces;
    }

    private static String amount(String name, Map<String, Double> amounts, DoubleFunction<String> memory) {
        double amount = amounts.getOrDefault(name, 0.0);
        return name + "=" + (name.equals(Tres.MEMORY) ? memory.apply(amount) : Tres.format(name, amount));
    }

    static String twoDigits(long number) {
        return number < 10 ? "0" + number : Long.toString(number);
    }
}
