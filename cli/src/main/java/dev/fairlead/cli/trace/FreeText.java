package dev.fairlead.cli.trace;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The unread columns of {@code sacct -P} in which a user's text may stand. sacct quotes nothing, so a constraint such
 * as {@code a100|h100} adds a field to its row, and a command of several lines adds lines.
 *
 * @param places of several such columns side by side only the first, since it does not matter which has the text
 */
record FreeText(int width, List<Integer> places) {
    private static final Set<String> SACCTS = Set.of(
            "jobname",
            "comment",
            "admincomment",
            "systemcomment",
            "constraints",
            "container",
            "extra",
            "licenses",
            "stderr",
            "stdin",
            "stdout",
            "submitline",
            "wckey",
            "workdir");

    /** Bounds the search on a row that is full of bars. */
    private static final int MOST_READINGS = 2000;

    static FreeText of(List<String> header, Collection<Integer> read) {
        List<Integer> unread = IntStream.range(0, header.size())
                .filter(place -> !read.contains(place) && !header.get(place).isEmpty())
                .boxed()
                .toList();
        List<Integer> known = unread.stream()
                .filter(place -> SACCTS.contains(Column.plain(header.get(place))))
                .toList();
        List<Integer> places = new ArrayList<>();
        for (int place : known.isEmpty() ? unread : known) {
            if (places.isEmpty() || read.stream().anyMatch(other -> other > places.getLast() && other < place)) {
                places.add(place);
            }
        }
        return new FreeText(header.size(), places);
    }

    /** Each way to cut a row down to the header's width by dropping fields at these places; none if too many. */
    List<List<String>> readings(List<String> fields) {
        List<List<String>> readings = new ArrayList<>();
        collect(fields, 0, readings);
        return readings.size() > MOST_READINGS ? List.of() : readings;
    }

    private void collect(List<String> fields, int next, List<List<String>> readings) {
        int extra = fields.size() - width;
        if (extra == 0) {
            readings.add(fields);
        } else if (next < places.size()) {
            int place = places.get(next);
            for (int dropped = next == places.size() - 1 ? extra : 0;
                    dropped <= extra && readings.size() <= MOST_READINGS;
                    dropped++) {
                List<String> rest = new ArrayList<>(fields);
                rest.subList(place, place + dropped).clear();
                collect(rest, next + 1, readings);
            }
        }
    }
}
