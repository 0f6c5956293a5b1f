package dev.fairlead.cli.input;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** As in Slurm, a field or a verb may be written in any letter case, and the start of it will do. */
public final class Abbreviations {
    private Abbreviations() {}

    /** The choice that has this name, or else the first whose name begins so. */
    public static <T> Optional<T> find(String given, List<T> choices, Function<T, String> name) {
        for (T choice : choices) {
            if (name.apply(choice).equalsIgnoreCase(given)) {
                return Optional.of(choice);
            }
        }
        for (T choice : choices) {
            if (begins(given, name.apply(choice))) {
                return Optional.of(choice);
            }
        }
        return Optional.empty();
    }

    /** An empty word begins no name. */
    public static boolean begins(String given, String name) {
        return !given.isEmpty() && name.regionMatches(true, 0, given, 0, given.length());
    }

    /** The error for a word that is missing, or is none of the choices. */
    public static BadInputException notAmong(String given, String what, List<String> choices) {
        return new BadInputException(
                (given.isEmpty() ? "give " : "\"" + given + "\" is not ") + what + ": " + String.join(", ", choices));
    }
}
