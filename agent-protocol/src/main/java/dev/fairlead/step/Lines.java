package dev.fairlead.step;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named values, one to a line, as the operator, the agents and srun exchange them. A name may have several values. */
public final class Lines {
    private final Map<String, List<String>> values = new LinkedHashMap<>();

    public static Lines parse(String text) {
        Lines lines = new Lines();
        for (String line : text.split("\n", -1)) {
            int equals = line.indexOf('=');
            if (equals > 0) {
                lines.add(
                        line.substring(0, equals),
                        line.substring(equals + 1).replace("%0A", "\n").replace("%25", "%"));
            }
        }
        return lines;
    }

    /** Adds nothing for null. */
    public Lines add(String name, @Nullable Object value) {
        if (value != null) {
            values.computeIfAbsent(name, _ -> new ArrayList<>()).add(value.toString());
        }
        return this;
    }

    public Lines addAll(String name, Collection<?> several) {
        several.forEach(value -> add(name, value));
        return this;
    }

    public List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    public List<Integer> numbers(String name) {
        return all(name).stream().map(Integer::valueOf).toList();
    }

    public @Nullable String find(String name) {
        return all(name).isEmpty() ? null : all(name).getLast();
    }

    public String text(String name) {
        return requireNonNullElse(find(name), "");
    }

    /** 0 if there is none. */
    public int number(String name) {
        return Integer.parseInt(requireNonNullElse(find(name), "0"));
    }

    public boolean flag(String name) {
        return text(name).equals("true");
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        values.forEach((name, several) -> several.forEach(value -> text.append(name)
                .append('=')
                .append(value.replace("%", "%25").replace("\n", "%0A"))
                .append('\n')));
        return text.toString();
    }
}
