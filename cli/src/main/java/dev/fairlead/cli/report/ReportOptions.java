package dev.fairlead.cli.report;

import dev.fairlead.api.live.JobQuery;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.CommaList;
import dev.fairlead.cli.input.When;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The words after a report's name, by their full names. The values of one that is repeated add up. */
record ReportOptions(Map<String, List<String>> given) {
    private static final Set<String> WITHOUT_VALUE =
            Set.of("All_Clusters", "AcctAsParent", "FlatView", "Group", "PrintJobCount", "Tree");

    static ReportOptions of(Report report, List<String> words) {
        Map<String, List<String>> given = new HashMap<>();
        for (String word : words) {
            String[] parts = word.split("=", 2);
            List<String> fitting = report.options().stream()
                    .filter(name -> WITHOUT_VALUE.contains(name) == (parts.length == 1))
                    .toList();
            String what = (parts.length == 1 ? "a plain word of " : "a setting of ") + report.word;
            List<String> values = given.computeIfAbsent(Report.choose(parts[0], what, fitting), _ -> new ArrayList<>());
            if (parts.length == 2) {
                values.addAll(CommaList.nonEmpty(parts[1]));
            }
        }
        return new ReportOptions(given);
    }

    boolean has(String name) {
        return given.containsKey(name);
    }

    List<String> list(String name) {
        return given.getOrDefault(name, List.of());
    }

    Optional<String> last(String name) {
        return list(name).stream().reduce((_, later) -> later);
    }

    static int count(String name, String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new BadInputException(name + ": \"" + text + "\" is not a whole number");
        }
        return Integer.parseInt(text);
    }

    /** By default yesterday. A report that begins today and is given no end runs until now. */
    JobQuery period(ZonedDateTime now) {
        long midnight = When.past("today", now);
        long since = last("Start").map(text -> time(text, now)).orElseGet(() -> When.past("today", now.minusDays(1)));
        long until = last("End").map(text -> time(text, now)).orElse(since < midnight ? midnight : now.toEpochSecond());
        if (until < since && has("End")) {
            throw new BadInputException("End is before Start");
        }
        return JobQuery.ALL.between(since, until > since ? until : since + 3600);
    }

    /** Slurm has only whole hours, and rounds to the nearest. A time that counts from now is taken as it is. */
    private static long time(String text, ZonedDateTime now) {
        long exact = When.past(text, now);
        return text.regionMatches(true, 0, "now", 0, 3)
                ? exact
                : Instant.ofEpochSecond(exact + 30 * 60 + 30)
                        .atZone(now.getZone())
                        .truncatedTo(ChronoUnit.HOURS)
                        .toEpochSecond();
    }
}
