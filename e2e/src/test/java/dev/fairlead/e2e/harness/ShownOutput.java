package dev.fairlead.e2e.harness;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Compares the output that a page shows with what a command printed. They must be the same, but for these:
 *
 * <ul>
 *   <li>Blank lines and the widths of columns do not count.
 *   <li>A line {@code ...} stands for any lines, and {@code ...} within a line for any text.
 *   <li>A timestamp, a duration such as 0:12 or an age such as 9s stands for any other of its kind.
 *   <li>1001 to 1009 are job numbers. Each stands for the number that was first printed in its place.
 * </ul>
 */
final class ShownOutput {
    private static final String ELLIPSIS = "...";
    private static final Pattern JOB = Pattern.compile("\\b100[1-9]\\b");
    private static final List<String> TIMES = List.of(
            "\\b\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\b", "\\b\\d+(?::\\d\\d)+\\b", "\\b(?:\\d+[smhd])+\\b");
    private static final Pattern VARYING =
            Pattern.compile(String.join("|", TIMES) + "|" + JOB.pattern() + "|" + Pattern.quote(ELLIPSIS));

    private final Map<String, String> realJobs = new HashMap<>();

    /** The command with the real numbers of the jobs that it names. */
    String withRealJobs(String command) {
        return JOB.matcher(command).replaceAll(job -> realJobs.getOrDefault(job.group(), job.group()));
    }

    /** If they match, remembers the numbers of the jobs that are new in it. */
    boolean matches(String shown, String printed) {
        Set<String> newJobs = new HashSet<>();
        StringBuilder pattern = new StringBuilder();
        for (String line : evenlySpaced(shown).lines().toList()) {
            pattern.append(line.equals(ELLIPSIS) ? "(?:.*\n)*" : patternOf(line, newJobs) + "\n");
        }
        Matcher matcher = Pattern.compile(pattern.toString()).matcher(evenlySpaced(printed));
        if (!matcher.matches()) {
            return false;
        }
        newJobs.forEach(job -> realJobs.put(job, matcher.group("job" + job)));
        return true;
    }

    private String patternOf(String line, Set<String> newJobs) {
        StringBuilder pattern = new StringBuilder();
        for (String part : VARYING.splitWithDelimiters(line, -1)) {
            if (part.equals(ELLIPSIS)) {
                pattern.append(".*");
            } else if (realJobs.containsKey(part)) {
                pattern.append(realJobs.get(part));
            } else if (JOB.matcher(part).matches()) {
                pattern.append(newJobs.add(part) ? "(?<job" + part + ">\\d+)" : "\\k<job" + part + ">");
            } else {
                pattern.append(TIMES.stream().filter(part::matches).findFirst().orElse(Pattern.quote(part)));
            }
        }
        return pattern.toString();
    }

    private static String evenlySpaced(String text) {
        return text.lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().replaceAll(" +", " ") + "\n")
                .collect(Collectors.joining());
    }
}
