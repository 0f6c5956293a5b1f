package dev.fairlead.cli.site;

import dev.fairlead.cli.input.Abbreviations;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The arguments of scontrol and sacctmgr: plain words, and settings as KEY=VALUE in any letter case. */
record Arguments(List<String> plain, Map<String, String> settings) {

    static Arguments of(List<String> arguments) {
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        arguments.stream()
                .filter(word -> word.contains("="))
                .map(word -> word.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        return new Arguments(
                arguments.stream().filter(word -> !word.contains("=")).toList(), settings);
    }

    /** Which of the choices the plain word at this place is, or is the start or plural of. */
    String choice(int place, String what, String... choices) {
        String word = place < plain.size() ? plain.get(place).toLowerCase(Locale.ROOT) : "";
        return Stream.of(choices)
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .or(() -> Stream.of(choices)
                        .filter(each -> Abbreviations.begins(word, each + "s"))
                        .findFirst())
                .orElseThrow(() -> Abbreviations.notAmong(word, what, List.of(choices)));
    }

    /** The same, but a word that Slurm has and Fairlead lacks is refused with its reason. Keys are lists of words. */
    String choice(int place, String what, Map<String, String> refused, String... choices) {
        String word = place < plain.size() ? plain.get(place).toLowerCase(Locale.ROOT) : "";
        if (!word.isEmpty() && Stream.of(choices).noneMatch(each -> (each + "s").startsWith(word))) {
            new TreeMap<>(refused).forEach((names, why) -> {
                for (String name : names.split(" ", -1)) {
                    if ((name + "s").startsWith(word)) {
                        throw new BadInputException(name + " is not supported: " + why);
                    }
                }
            });
        }
        return choice(place, what, choices);
    }

    <E extends Enum<E>> E choice(int place, String what, Class<E> choices) {
        String[] names = Stream.of(choices.getEnumConstants()).map(Enum::name).toArray(String[]::new);
        return Enum.valueOf(choices, choice(place, what, names));
    }

    List<String> after(int place) {
        return plain.stream().skip(place + 1L).toList();
    }

    boolean has(String word) {
        return plain.stream().anyMatch(word::equalsIgnoreCase);
    }

    Optional<String> setting(String... keys) {
        return Stream.of(keys).filter(settings::containsKey).findFirst().map(settings::get);
    }

    List<String> list(String... keys) {
        return CommaList.of(setting(keys).orElse(null));
    }
}
