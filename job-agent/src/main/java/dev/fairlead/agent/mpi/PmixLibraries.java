package dev.fairlead.agent.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks in a job's image for the libpmix that its program most likely uses. */
final class PmixLibraries {
    /** Names the file, where the search would not find it. */
    static final String VARIABLE = "FAIRLEAD_PMIX_LIBRARY";

    private static final String NAME = "libpmix.so.2";
    private static final Pattern LINKED = Pattern.compile("libpmix\\S* => (/.*) \\(0x");
    private static final Pattern CACHED = Pattern.compile("\0(/[^\0]*/" + Pattern.quote(NAME) + ")(?=\0)");

    private PmixLibraries() {}

    /** The best first. */
    static List<String> find(String program, Map<String, String> variables) {
        String named = variables.getOrDefault(VARIABLE, "");
        if (!named.isEmpty()) {
            return List.of(named);
        }
        List<Path> folders = new ArrayList<>(folders(variables, "LD_LIBRARY_PATH"));
        List<Path> bins = new ArrayList<>(folders(variables, "PATH"));
        bins.addFirst(Path.of(program).toAbsolutePath().resolveSibling(""));
        for (Path bin : bins) {
            folders.add(bin.resolveSibling("lib"));
            folders.add(bin.resolveSibling("lib64"));
        }
        List<String> found = new ArrayList<>(linkedBy(program, variables));
        folders.stream()
                .map(folder -> folder.resolve(NAME))
                .filter(Files::isRegularFile)
                .forEach(file -> found.add(file.toString()));
        found.addAll(ofTheSystem());
        return found.stream().distinct().toList();
    }

    private static List<Path> folders(Map<String, String> variables, String name) {
        return Stream.of(variables.getOrDefault(name, "").split(":", -1))
                .filter(folder -> folder.startsWith("/"))
                .map(Path::of)
                .toList();
    }

    /** The loader's cache holds its paths as C strings. */
    private static List<String> ofTheSystem() {
        try {
            return matches(CACHED, Files.readAllBytes(Path.of("/etc/ld.so.cache")));
        } catch (IOException noCache) {
            return List.of();
        }
    }

    private static List<String> matches(Pattern pattern, byte[] text) {
        return pattern.matcher(new String(text, UTF_8))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Nothing for a script, or in an image without ldd. */
    private static List<String> linkedBy(String program, Map<String, String> variables) {
        ProcessBuilder ldd = new ProcessBuilder("/usr/bin/ldd", program)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        ldd.environment().clear();
        ldd.environment().put("LD_LIBRARY_PATH", variables.getOrDefault("LD_LIBRARY_PATH", ""));
        try (InputStream printed = ldd.start().getInputStream()) {
            return matches(LINKED, printed.readAllBytes());
        } catch (IOException noLdd) {
            return List.of();
        }
    }
}
