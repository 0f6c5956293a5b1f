package dev.fairlead.cli.report;

import dev.fairlead.cli.input.Abbreviations;
import dev.fairlead.cli.input.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each report of Slurm's sreport, with the words that it takes beside those that all do. */
enum Report {
    ACCOUNT_BY_USER("cluster user", "AccountUtilizationByUser", "Accounts Tree Users"),
    ACCOUNT_BY_QOS("cluster", "AccountUtilizationByQOS", "Accounts Tree Users"),
    USER_BY_ACCOUNT("cluster user", "UserUtilizationByAccount", "Accounts Tree Users"),
    UTILIZATION("cluster", "Utilization", ""),
    TOP_USAGE("cluster user", "TopUsage", "Accounts Group TopCount Users"),
    SIZES("job", "SizesByAccount", "Accounts AcctAsParent FlatView Grouping Jobs Nodes Partitions PrintJobCount Users");

    private static final String NO_WCKEYS = "history does not keep wckeys";

    /** Slurm's other words, and why each is refused. */
    private static final Map<String, String> REFUSED = Map.of(
            "reservation", "history does not keep reservations; sacct -o Reservation shows the jobs that named one",
            "UserUtilizationByWckey", NO_WCKEYS,
            "WCKeyUtilizationByUser", NO_WCKEYS,
            "SizesByAccountAndWcKey", NO_WCKEYS,
            "SizesByWckey", NO_WCKEYS,
            "Wckeys", NO_WCKEYS,
            "GID", "history does not keep a job's group");

    private final String kinds;
    final String word;
    private final String options;

    Report(String kinds, String word, String options) {
        this.kinds = kinds;
        this.word = word;
        this.options = options;
    }

    /** From the first two words, such as {@code cluster utilization}. */
    static Report named(List<String> words) {
        String kind =
                choose(words.isEmpty() ? "" : words.getFirst(), "a kind of report", List.of("cluster", "job", "user"));
        List<Report> ofKind =
                Stream.of(values()).filter(each -> each.kinds.contains(kind)).toList();
        List<String> names = ofKind.stream().map(each -> each.word).toList();
        return ofKind.get(names.indexOf(choose(words.size() < 2 ? "" : words.get(1), "a report", names)));
    }

    List<String> options() {
        return List.of(
                ("All_Clusters Clusters End Format Start " + options).strip().split(" ", -1));
    }

    /** In any letter case, and the start of a word will do. */
    static String choose(String given, String what, List<String> words) {
        return Abbreviations.find(given, words, word -> word)
                .orElseThrow(() -> REFUSED.keySet().stream()
                        .sorted()
                        .filter(word -> Abbreviations.begins(given, word))
                        .findFirst()
                        .map(word -> new BadInputException(word + " is not supported: " + REFUSED.get(word)))
                        .orElse(Abbreviations.notAmong(given, what, words)));
    }
}
