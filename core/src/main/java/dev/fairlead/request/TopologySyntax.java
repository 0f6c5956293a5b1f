package dev.fairlead.request;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How options, fields and annotations spell the parts of a {@link TopologyRequest}. */
public final class TopologySyntax {
    /** A level's name, or the key of its label. */
    private static final String LEVEL = "[A-Za-z0-9][\\w./-]{0,316}";

    private static final Pattern SWITCHES = Pattern.compile("(\\d{0,6})(?:@(.*))?");
    private static final Pattern PREFERRED =
            Pattern.compile("(?!\\d+(?:@|$))(" + LEVEL + ")(?::([1-9]\\d{0,5}))?(?:@(.*))?");
    private static final Pattern SEGMENT = Pattern.compile("(?:(" + LEVEL + "):)?(\\d{1,6})");

    private TopologySyntax() {}

    /** Null for empty text, with which a script clears an option. */
    public static @Nullable String level(String text) {
        if (!text.isEmpty() && !text.matches(LEVEL)) {
            throw InvalidRequestException.notA("the name or label of a level", text, "rack");
        }
        return text.isEmpty() ? null : text;
    }

    /** Slurm's {@code COUNT[@TIME]}. Null without a count, or with 0. */
    public static TopologyRequest.@Nullable Preference switches(String text) {
        Matcher parts = SWITCHES.matcher(text);
        if (!parts.matches()) {
            throw InvalidRequestException.notA("a count of switches and a time to wait", text, "1 or 2@30:00");
        }
        Duration patience = patience(parts.group(2));
        int count = Integer.parseInt("0" + parts.group(1));
        return count == 0 ? null : new TopologyRequest.Preference(TopologyRequest.FINEST, count, patience);
    }

    /** {@code LEVEL[:COUNT][@TIME]}. */
    public static TopologyRequest.@Nullable Preference preferred(String text) {
        if (text.isEmpty()) {
            return null;
        }
        Matcher parts = PREFERRED.matcher(text);
        if (!parts.matches()) {
            throw InvalidRequestException.notA("a level and a time to wait", text, "rack@30m or rack:2@1h");
        }
        return new TopologyRequest.Preference(
                parts.group(1), Integer.parseInt(requireNonNullElse(parts.group(2), "1")), patience(parts.group(3)));
    }

    /** {@code [LEVEL:]SIZE}. Null for a size of 0. */
    public static TopologyRequest.@Nullable Segments segments(String text) {
        if (text.isEmpty()) {
            return null;
        }
        Matcher parts = SEGMENT.matcher(text);
        if (!parts.matches()) {
            throw InvalidRequestException.notA("the size of a segment", text, "4 or block:16");
        }
        int size = Integer.parseInt(parts.group(2));
        return size == 0
                ? null
                : new TopologyRequest.Segments(requireNonNullElse(parts.group(1), TopologyRequest.FINEST), size);
    }

    /** As in Slurm, a later {@code --switches} keeps the count or the time of an earlier one if it states none. */
    static String mergeSwitches(String earlier, String later) {
        int at = earlier.indexOf('@');
        if (later.startsWith("@")) {
            return (at < 0 ? earlier : earlier.substring(0, at)) + later;
        }
        return at < 0 || later.isEmpty() || later.contains("@") ? later : later + earlier.substring(at);
    }

    /** Unlike in a time limit, seconds count, and 0 is no time at all. */
    private static @Nullable Duration patience(@Nullable String text) {
        if (text == null) {
            return null;
        } else if (text.matches("(?i)unlimited|infinite")) {
            return TopologyRequest.Preference.ENDLESS;
        }
        return text.matches("[\\d:-]*") ? TimeLimit.parseClock(text) : TimeLimit.parseDuration(text);
    }
}
