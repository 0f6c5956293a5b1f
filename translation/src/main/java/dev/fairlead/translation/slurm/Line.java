package dev.fairlead.translation.slurm;

import dev.fairlead.request.InvalidRequestException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one line of a Slurm file, in any letter case. It remembers which were taken, so the rest can be reported. */
public final class Line {
    private record Setting(String key, String value, String place) {}

    private final String place;
    private final Map<String, Setting> settings = new LinkedHashMap<>();
    private final Set<String> taken = new HashSet<>();

    public Line(String place) {
        this.place = place;
    }

    public void put(String key, String value) {
        settings.put(lower(key), new Setting(key, value, place));
    }

    String place() {
        return place;
    }

    /** Where the key is set, or else where it would be. */
    String placeOf(String key) {
        Setting setting = settings.get(lower(key));
        return setting == null ? place : setting.place;
    }

    /** Its first key, in lower case. */
    String kind() {
        return settings.keySet().iterator().next();
    }

    /** This line, with the settings of another where it has none. */
    Line over(Line defaults) {
        Line merged = new Line(place);
        merged.settings.putAll(settings);
        defaults.settings.forEach(merged.settings::putIfAbsent);
        return merged;
    }

    /** The value under the first of these spellings that is there. */
    Optional<String> take(String... keys) {
        return take(text -> text, keys);
    }

    <T> Optional<T> take(Function<String, @Nullable T> parser, String... keys) {
        Stream.of(keys).map(Line::lower).forEach(taken::add);
        Setting setting = Stream.of(keys)
                .map(Line::lower)
                .map(settings::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (setting == null) {
            return Optional.empty();
        }
        try {
            T value = parser.apply(setting.value);
            return value == null ? Optional.empty() : Optional.of(value);
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(setting.place + ": " + setting.key);
        }
    }

    /** Empty also for Slurm's words for no limit. */
    Optional<Integer> number(String... keys) {
        return take(Line::parseNumber, keys);
    }

    List<String> names(String... keys) {
        return take(text -> words(text).stream().map(Names::requireValid).toList(), keys)
                .orElse(List.of());
    }

    boolean isYes(String key) {
        return take(key).filter(value -> value.matches("(?i)yes|true|1|up")).isPresent();
    }

    public void reportRest(Omissions omissions) {
        settings.forEach((key, setting) -> {
            if (!taken.contains(key)) {
                omissions.leftOut(setting.place, setting.key);
            }
        });
    }

    static List<String> words(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }

    static @Nullable Integer parseNumber(String text) {
        if (text.matches("(?i)|-1|unlimited|infinite")) {
            return null;
        }
        if (!text.matches("\\d{1,10}")) {
            throw InvalidRequestException.notA("a number", text, "64");
        }
        return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(text));
    }
}
