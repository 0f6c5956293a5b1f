package dev.fairlead.cli.print;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One record of {@code scontrol show}: lines of KEY=VALUE. */
public final class ShowRecord {
    private final List<StringJoiner> lines = new ArrayList<>();

    /** Takes keys and values in turn. A key whose value is null is left out, and so is a line of none but those. */
    public ShowRecord line(@Nullable Object... pairs) {
        lines.add(new StringJoiner(" "));
        return also(pairs);
    }

    /** Adds to the last line. */
    public ShowRecord also(@Nullable Object... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            if (pairs[i + 1] != null) {
                lines.getLast().add(pairs[i] + "=" + Printable.of(String.valueOf(pairs[i + 1])));
            }
        }
        return this;
    }

    public String text(boolean oneLine) {
        return lines.stream()
                .filter(line -> line.length() > 0)
                .map(StringJoiner::toString)
                .collect(joining(oneLine ? " " : "\n   ", "", oneLine ? "\n" : "\n\n"));
    }
}
