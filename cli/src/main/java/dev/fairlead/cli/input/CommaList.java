package dev.fairlead.cli.input;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of an option that takes several words. Empty ones are kept, so that they widen no filter. */
public final class CommaList {
    private CommaList() {}

    public static List<String> of(@Nullable String value) {
        return value == null ? List.of() : List.of(value.split(",", -1));
    }

    /** For the lists in which Slurm passes over an empty word. */
    public static List<String> nonEmpty(@Nullable String value) {
        return of(value).stream().filter(word -> !word.isEmpty()).toList();
    }

    /** Each also in lower case, which is how Slurm stores the names of accounts and QOS however they were written. */
    public static List<String> withLowerCase(List<String> words) {
        return words.stream()
                .flatMap(word -> Stream.of(word, word.toLowerCase(Locale.ROOT)))
                .toList();
    }

    public static List<String> withLowerCase(@Nullable String value) {
        return withLowerCase(of(value));
    }
}
