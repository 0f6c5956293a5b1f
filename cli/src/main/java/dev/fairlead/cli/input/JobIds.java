package dev.fairlead.cli.input;

import java.util.List;
import java.util.stream.Stream;

/** The ids of jobs and tasks as users write them: {@code 12}, {@code 13_4} or {@code 13_[1-3,7]}. */
public final class JobIds {
    /** The regular expression for exactly one job or task. */
    public static final String ONE = "\\d{1,18}(?:_\\d{1,9})?";

    private JobIds() {}

    /** The ids in these lists, without any step after a dot. */
    public static List<String> of(List<String> lists) {
        return entries(lists)
                .map(id -> ofWholeJob(id.replaceFirst("\\..*", "")))
                .toList();
    }

    public static List<String> of(String list) {
        return of(List.of(list));
    }

    /** Splits at the commas that are not within brackets. */
    public static Stream<String> entries(List<String> lists) {
        return lists.stream()
                .flatMap(list -> Stream.of(list.split(",(?![^\\[]*])", -1)))
                .filter(entry -> !entry.isEmpty());
    }

    /** Refuses what Slurm writes for a component, such as {@code 12+1}. */
    public static String ofWholeJob(String id) {
        if (id.matches("\\d+\\+\\d+")) {
            throw new BadInputException(id + " names a component, but a heterogeneous job is shown and changed only"
                    + " as a whole; name the job, " + id.replaceFirst("\\+.*", ""));
        }
        return id;
    }

    /** What Slurm's scontrol says of an id that no job has. */
    public static String unknown(String id) {
        return "Invalid job id specified for job " + id;
    }
}
