package dev.fairlead.cli.print;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The layout of sacct, sshare, sacctmgr and sreport, as a mixin with their common options. */
public final class RuledLayout {
    private static final Pattern ENTRY = Pattern.compile("([^%]*)(?:%(-?\\d{1,4}))?");

    @Option(
            names = {"-n", "--noheader"},
            description = "Leave out the header.")
    private boolean noHeader;

    @Option(
            names = {"-p", "--parsable"},
            description = "Put | after each field.")
    private boolean terminated;

    @Option(
            names = {"-P", "--parsable2"},
            description = "Put | between fields.")
    private boolean separated;

    @Option(
            names = "--delimiter",
            paramLabel = "TEXT",
            description = "In place of |. With a comma or semicolon, fields are quoted as in CSV.")
    private String delimiter = "|";

    @Mixin
    private JsonOptions json = new JsonOptions();

    public JsonOptions json() {
        return json;
    }

    public boolean wantsJson() {
        return json.isWanted();
    }

    public boolean isParsable() {
        return terminated || separated;
    }

    public boolean hasHeader() {
        return !noHeader && !wantsJson();
    }

    /** The fields that a format such as {@code JobID,JobName%30} names, with their widths. */
    public static <R> List<Field<R>> choose(String format, List<Field<R>> fields) {
        return Stream.of(format.split("[,\\s]+", -1))
                .filter(entry -> !entry.isEmpty())
                .flatMap(entry -> {
                    Matcher part = ENTRY.matcher(entry);
                    if (entry.equalsIgnoreCase("all")) {
                        return fields.stream();
                    }
                    Field<R> field = Field.named(part.matches() ? part.group(1) : entry, fields);
                    return Stream.of(
                            part.group(2) == null
                                    ? field
                                    : new Field<>(
                                            ' ',
                                            field.name(),
                                            field.header(),
                                            Integer.parseInt(part.group(2)),
                                            field.value()));
                })
                .toList();
    }

    /** What --helpformat prints: four names to a line, each padded to this width. */
    public static void printNames(Stream<String> names, int width, PrintStream out) {
        names.map(name -> Spelling.padded(name, width, false))
                .gather(Gatherers.windowFixed(4))
                .forEach(line -> out.println(String.join(" ", line)));
    }

    /** By the fields' names. */
    public static <R> Map<String, @Nullable Object> valuesOf(List<Field<R>> fields, R row) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        fields.forEach(field -> object.put(field.name(), field.value().apply(row)));
        return object;
    }

    public <R> void print(List<Field<R>> fields, List<R> rows, PrintStream out) {
        if (wantsJson()) {
            json.requirePlainJson();
            Documents.printJson(rows.stream().map(row -> valuesOf(fields, row)).toList(), out);
            return;
        }
        if (!noHeader) {
            out.println(line(fields, Field::header, false));
            if (!terminated && !separated) {
                out.println(line(fields, field -> "-".repeat(Math.abs(field.width())), false));
            }
        }
        rows.forEach(row -> out.println(line(fields, field -> field.of(row), true)));
    }

    private <R> String line(List<Field<R>> fields, Function<Field<R>, String> cell, boolean markCuts) {
        if (terminated || separated) {
            return fields.stream()
                    .map(field -> escaped(cell.apply(field)))
                    .collect(joining(delimiter, "", separated ? "" : delimiter));
        }
        StringBuilder line = new StringBuilder();
        for (Field<R> field : fields) {
            int width = Math.abs(field.width());
            String value = cell.apply(field);
            if (value.length() > width && width > 0) {
                value = markCuts ? value.substring(0, width - 1) + "+" : value.substring(0, width);
            }
            line.append(Spelling.padded(value, width, field.width() > 0)).append(' ');
        }
        return line.toString();
    }

    /** A job's name must neither add a field, nor be a formula to a spreadsheet. */
    private String escaped(String value) {
        if (!List.of(",", ";", "\t").contains(delimiter)) {
            return delimiter.isEmpty() ? value : value.replace(delimiter, "?");
        }
        String text = value.matches("\\s*[=+@-].*") ? "'" + value : value;
        return text.contains(delimiter) || text.contains("\"") ? "\"" + text.replace("\"", "\"\"") + "\"" : text;
    }
}
