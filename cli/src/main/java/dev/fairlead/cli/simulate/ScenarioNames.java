package dev.fairlead.cli.simulate;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Heads each column with its file's name, and with as much of the path as tells it from the others. */
final class ScenarioNames {
    static final String BASELINE = "baseline";

    private ScenarioNames() {}

    /** A name for each path. No two are alike, and none is {@link #BASELINE}. */
    static List<String> of(List<Path> paths) {
        List<Path> whole =
                paths.stream().map(path -> path.toAbsolutePath().normalize()).toList();
        List<String> names = new ArrayList<>();
        for (int place = 0; place < whole.size(); place++) {
            Path path = whole.get(place);
            int repeats = Collections.frequency(whole.subList(0, place), path);
            names.add(shortest(path, whole) + (repeats == 0 ? "" : " (" + (repeats + 1) + ")"));
        }
        return names;
    }

    private static String shortest(Path path, List<Path> all) {
        for (int parts = 1; parts <= path.getNameCount(); parts++) {
            int kept = parts;
            String name = tail(path, kept);
            if (!name.equals(BASELINE)
                    && all.stream()
                            .allMatch(other ->
                                    other.equals(path) || !tail(other, kept).equals(name))) {
                return name;
            }
        }
        return path.toString();
    }

    private static String tail(Path path, int parts) {
        return IntStream.range(Math.max(0, path.getNameCount() - parts), path.getNameCount())
                .mapToObj(part -> path.getName(part).toString())
                .collect(joining("/"))
                .replaceFirst("\\.(ya?ml|json)$", "");
    }
}
