package dev.fairlead.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The layout of squeue, sinfo and sprio: {@code %.9P %j} or, by name, {@code Partition:.9,Name}. */
public final class PercentLayout<R> {
    private static final Pattern LETTERED = Pattern.compile("%(\\.?)(#?)(\\d{0,4})(.)([^%]*)", Pattern.DOTALL);
    private static final Pattern NAMED = Pattern.compile("([\\w-]+)(?::(\\.?)(\\d{0,4})(.*))?", Pattern.DOTALL);
    private static final int NAMED_WIDTH = 20;
    private static final int LEAST_FITTED_WIDTH = 9;

    private record Column<R>(Field<R> field, boolean right, int width, boolean fitted, String after) {}

    private final String before;
    private final List<Column<R>> columns;
    private final List<String> complaints;

    private PercentLayout(String before, List<Column<R>> columns, List<String> complaints) {
        this.before = before;
        this.columns = columns;
        this.complaints = complaints;
    }

    /** A width of {@code #} fits the longest value, and may be followed by the least that it should be. */
    public static <R> PercentLayout<R> ofLetters(String format, List<Field<R>> fields) {
        if (format.equalsIgnoreCase("%all")) {
            return ofLetters(everyLetter(fields), fields);
        }
        List<Column<R>> columns = new ArrayList<>();
        List<String> complaints = new ArrayList<>();
        for (Matcher part = LETTERED.matcher(format); part.find(); ) {
            char letter = part.group(4).charAt(0);
            boolean fitted = !part.group(2).isEmpty();
            int width = part.group(3).isEmpty() && fitted ? LEAST_FITTED_WIDTH : Integer.parseInt("0" + part.group(3));
            try {
                Field<R> field = letter == '%' ? text("%") : Field.lettered(letter, fields);
                columns.add(new Column<>(field, !part.group(1).isEmpty(), width, fitted, part.group(5)));
            } catch (BadInputException unknown) {
                complaints.addAll(unknown.lines());
                columns.add(new Column<>(text(""), false, 0, false, part.group()));
            }
        }
        return new PercentLayout<>(format.split("%", 2)[0], columns, complaints);
    }

    public static <R> PercentLayout<R> ofNames(String format, List<Field<R>> fields) {
        List<Column<R>> columns = new ArrayList<>();
        List<String> complaints = new ArrayList<>();
        for (String entry : format.split(",", -1)) {
            if (entry.isEmpty()) {
                continue;
            }
            Matcher part = NAMED.matcher(entry);
            boolean sized = part.matches() && part.group(2) != null;
            String after = sized ? part.group(4) : "";
            try {
                Field<R> field = Field.named(sized ? part.group(1) : entry, fields);
                int width = sized ? Integer.parseInt("0" + part.group(3)) : NAMED_WIDTH;
                columns.add(new Column<>(field, sized && !part.group(2).isEmpty(), width, false, after));
            } catch (BadInputException unknown) {
                complaints.addAll(unknown.lines());
                columns.add(new Column<>(text(""), false, 0, false, after));
            }
        }
        return new PercentLayout<>("", columns, complaints);
    }

    /** The small letters first, as Slurm has them. */
    private static <R> String everyLetter(List<Field<R>> fields) {
        return fields.stream()
                .map(Field::letter)
                .filter(Character::isLetter)
                .distinct()
                .sorted(Comparator.comparing((Character letter) -> Character.isUpperCase(letter))
                        .thenComparing(Comparator.naturalOrder()))
                .map(letter -> "%" + letter)
                .collect(joining("|"));
    }

    private static <R> Field<R> text(String text) {
        return Field.of(' ', "", text, _ -> text);
    }

    /** Names the fields that do not exist. As in Slurm, the others are printed all the same. */
    public void complain(String command, PrintStream err) {
        complaints.forEach(complaint -> err.println(command + ": error: " + Printable.of(complaint)));
    }

    public List<Field<R>> fields() {
        return columns.stream().map(Column::field).toList();
    }

    public void print(List<R> rows, boolean header, PrintStream out) {
        int[] widths = columns.stream()
                .mapToInt(column -> !column.fitted
                        ? column.width
                        : Math.max(
                                column.width,
                                rows.stream()
                                        .mapToInt(row -> column.field.of(row).length())
                                        .max()
                                        .orElse(0)))
                .toArray();
        StringBuilder text = new StringBuilder();
        if (header) {
            line(text, widths, Field::header);
        }
        rows.forEach(row -> line(text, widths, field -> field.of(row)));
        out.writeBytes(text.toString().getBytes(UTF_8));
    }

    private void line(StringBuilder text, int[] widths, Function<Field<R>, String> cell) {
        text.append(before);
        for (int i = 0; i < widths.length; i++) {
            Column<R> column = columns.get(i);
            String value = cell.apply(column.field);
            // Slurm cuts what is too long, but never a span of time.
            boolean cut = widths[i] > 0 && value.length() > widths[i] && !value.matches("\\d+-\\d\\d:\\d\\d:\\d\\d");
            text.append(Spelling.padded(cut ? value.substring(0, widths[i]) : value, widths[i], column.right))
                    .append(column.after);
        }
        text.append('\n');
    }
}
