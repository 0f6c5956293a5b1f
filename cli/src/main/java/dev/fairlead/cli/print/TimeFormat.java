package dev.fairlead.cli.print;

import static java.util.Map.entry;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.shell.Shell;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What SLURM_TIME_FORMAT asks for: {@code standard}, {@code relative} or a format of strftime, in the C locale. */
final class TimeFormat {
    private static final String VARIABLE = "SLURM_TIME_FORMAT";
    private static final Pattern CONVERSION = Pattern.compile("%([-_0^]?)[EO]?(.?)", Pattern.DOTALL);

    /** The conversions that are patterns of {@link DateTimeFormatter}. */
    private static final Map<String, String> PATTERNS = Map.ofEntries(
            entry("a", "EEE"),
            entry("A", "EEEE"),
            entry("b", "MMM"),
            entry("B", "MMMM"),
            entry("c", "EEE MMM ppd HH:mm:ss yyyy"),
            entry("d", "dd"),
            entry("D", "MM/dd/yy"),
            entry("e", "ppd"),
            entry("F", "yyyy-MM-dd"),
            entry("h", "MMM"),
            entry("H", "HH"),
            entry("I", "hh"),
            entry("j", "DDD"),
            entry("k", "ppH"),
            entry("l", "pph"),
            entry("m", "MM"),
            entry("M", "mm"),
            entry("n", "\n"),
            entry("p", "a"),
            entry("r", "hh:mm:ss a"),
            entry("R", "HH:mm"),
            entry("S", "ss"),
            entry("t", "\t"),
            entry("T", "HH:mm:ss"),
            entry("x", "MM/dd/yy"),
            entry("X", "HH:mm:ss"),
            entry("y", "yy"),
            entry("Y", "yyyy"),
            entry("z", "xx"),
            entry("Z", "zzz"),
            entry("%", "%"));

    private TimeFormat() {}

    static Function<ZonedDateTime, String> standard() {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME::format;
    }

    static Function<ZonedDateTime, String> of(Shell shell) {
        String format = shell.variable(VARIABLE).orElse("standard");
        if (format.equals("standard")) {
            return standard();
        } else if (format.equals("relative")) {
            LocalDate today = LocalDate.now(shell.clock());
            return time -> strftime(relative(time.toLocalDate(), today), time);
        } else if (!format.contains("%")) {
            throw new BadInputException(
                    VARIABLE + ": \"" + format + "\" is not standard, relative or a format such as %a %T");
        }
        // An unknown conversion is refused before anything is printed.
        var _ = strftime(format, ZonedDateTime.now(shell.clock()));
        return time -> strftime(format, time);
    }

    private static String relative(LocalDate day, LocalDate today) {
        long ahead = ChronoUnit.DAYS.between(today, day);
        if (Math.abs(ahead) <= 1) {
            return ahead == 0 ? "%T" : ahead < 0 ? "Ystday %R" : "Tomorr %R";
        }
        return ahead > 1 && ahead < 7 ? "%a %R" : day.getYear() == today.getYear() ? "%-d %b %R" : "%-d %b %Y";
    }

    private static String strftime(String format, ZonedDateTime time) {
        return CONVERSION.matcher(format).replaceAll(part -> Matcher.quoteReplacement(flagged(part, time)));
    }

    private static String flagged(MatchResult part, ZonedDateTime time) {
        String text = converted(part.group(2), time);
        String bare = text.replaceFirst("^[0 ]+(?=\\d+$)", "");
        return switch (part.group(1)) {
            case "-" -> bare;
            case "_" -> " ".repeat(text.length() - bare.length()) + bare;
            case "0" -> "0".repeat(text.length() - bare.length()) + bare;
            case "^" -> text.toUpperCase(Locale.ROOT);
            default -> text;
        };
    }

    private static String converted(String letter, ZonedDateTime time) {
        int weekday = time.getDayOfWeek().getValue();
        return switch (letter) {
            case "s" -> Long.toString(time.toEpochSecond());
            case "u" -> Integer.toString(weekday);
            case "w" -> Integer.toString(weekday % 7);
            case "C" -> Spelling.twoDigits(time.getYear() / 100);
            case "G" -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
            case "g" -> Spelling.twoDigits(time.get(IsoFields.WEEK_BASED_YEAR) % 100);
            case "V" -> Spelling.twoDigits(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case "U" -> Spelling.twoDigits((time.getDayOfYear() + 6 - weekday % 7) / 7);
            case "W" -> Spelling.twoDigits((time.getDayOfYear() + 7 - weekday) / 7);
            case "P" -> converted("p", time).toLowerCase(Locale.ROOT);
            default -> {
                String pattern = PATTERNS.get(letter);
                if (pattern == null) {
                    throw new BadInputException(VARIABLE + ": %" + letter + " is not a conversion of strftime");
                }
                yield DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
            }
        };
    }
}
