package dev.fairlead.request;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Reads the {@code #SBATCH} lines at the head of a script. No shell is involved, so nothing is expanded. */
public final class BatchScript {
    private static final String DIRECTIVE = "#SBATCH";

    private BatchScript() {}

    /** The options up to the first line that is neither blank nor a comment. Takes CRLF and a byte-order mark. */
    public static SbatchOptions options(String script) {
        return options(script, line -> "line " + line);
    }

    /** The same, with {@code place} to name a line in messages. A heterogeneous job is refused. */
    public static SbatchOptions options(String script, IntFunction<String> place) {
        List<SbatchOptions> components = components(script, place);
        if (components.size() > 1) {
            throw new InvalidRequestException("the script is a heterogeneous job, which cannot be read here");
        }
        return components.getFirst();
    }

    /** What each component says for itself. A script without {@code #SBATCH hetjob} has one. */
    public static List<SbatchOptions> components(String script, IntFunction<String> place) {
        List<String> lines = script.replaceFirst("^\uFEFF", "").lines().toList();
        if (lines.isEmpty() || !lines.getFirst().startsWith("#!")) {
            throw new InvalidRequestException("a batch script starts with #! and an interpreter, such as #!/bin/bash")
                    .at(place.apply(1));
        }
        List<SbatchOptions> components = new ArrayList<>();
        List<String> words = new ArrayList<>();
        List<String> origins = new ArrayList<>();
        int head = firstCommand(lines);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.indexOf('\0') >= 0) {
                throw new InvalidRequestException("a batch script is text, and this one holds a NUL character")
                        .at(place.apply(i + 1));
            }
            if (i < head && line.startsWith(DIRECTIVE)) {
                List<String> own = split(line.substring(DIRECTIVE.length()), place.apply(i + 1));
                if (beginsComponent(own)) {
                    components.add(parse(words, origins));
                    words.clear();
                    origins.clear();
                } else {
                    words.addAll(own);
                    origins.addAll(Collections.nCopies(own.size(), place.apply(i + 1)));
                }
            }
        }
        components.add(parse(words, origins));
        return components;
    }

    private static boolean beginsComponent(List<String> line) {
        return line.size() == 1
                && ComponentOptions.isSeparator(line.getFirst())
                && !line.getFirst().equals(ComponentOptions.SEPARATOR);
    }

    private static SbatchOptions parse(List<String> words, List<String> origins) {
        var rest = words.listIterator();
        try {
            return SbatchOptions.parse(rest, () -> origins.get(rest.previousIndex()));
        } catch (InvalidRequestException unreadable) {
            throw unreadable.at(origins.get(rest.previousIndex()));
        }
    }

    /** A warning for each kind of line that looks like a directive and is not read as one. */
    public static List<String> oversights(String script, IntFunction<String> place) {
        List<String> lines = script.lines().toList();
        int head = firstCommand(lines);
        Map<String, Integer> firstLines = new LinkedHashMap<>();
        // What follows a here-document may be the head of another script.
        for (int i = 0; i < lines.size() && (i < head || !lines.get(i).contains("<<")); i++) {
            String line = lines.get(i);
            if (i > head && line.startsWith(DIRECTIVE)) {
                firstLines.putIfAbsent("#SBATCH is ignored after the first command, on line " + (head + 1), i + 1);
            } else if (i < head && !line.startsWith(DIRECTIVE) && line.strip().startsWith(DIRECTIVE)) {
                firstLines.putIfAbsent("#SBATCH is ignored unless it starts its line", i + 1);
            } else if (i < head && (line.startsWith("#PBS") || line.startsWith("#BSUB"))) {
                firstLines.putIfAbsent("#PBS and #BSUB lines are ignored; write them as #SBATCH", i + 1);
            }
        }
        return firstLines.entrySet().stream()
                .map(each -> place.apply(each.getValue()) + ": " + each.getKey())
                .toList();
    }

    private static int firstCommand(List<String> lines) {
        return (int) lines.stream()
                .takeWhile(line -> line.isBlank() || line.strip().startsWith("#"))
                .count();
    }

    /** Quotes hold spaces and #. A backslash protects the next character, but as in Slurm not a space. */
    private static List<String> split(String text, String place) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        boolean escaped = false;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quote == 0 && (Character.isWhitespace(next) || Character.isSpaceChar(next))) {
                words.add(word.toString());
                word.setLength(0);
            } else if (escaped) {
                word.append(next);
            } else if (quote == 0 && next == '#') {
                break;
            } else if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
                quote = quote == 0 ? next : 0;
            } else if (next != '\\') {
                word.append(next);
            }
            escaped = !escaped && next == '\\';
        }
        if (quote != 0) {
            throw new InvalidRequestException("a " + quote + " is not closed").at(place);
        }
        words.add(word.toString());
        words.removeIf(String::isEmpty);
        return words;
    }
}
