package dev.fairlead.cli.print;

import static java.util.stream.Collectors.joining;

import dev.fairlead.cli.input.Abbreviations;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.Printable;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column that a command can show.
 *
 * @param letter its name after a %; a space if it has none
 * @param width as sacct's layout has it; negative to align left
 */
public record Field<R>(char letter, String name, String header, int width, Function<R, @Nullable Object> value) {

    /** For sacct's layout, whose headers are the names. */
    public static <R> Field<R> of(String name, int width, Function<R, @Nullable Object> value) {
        return new Field<>(' ', name, name, width, value);
    }

    /** For squeue's layout. */
    public static <R> Field<R> of(char letter, String name, String header, Function<R, @Nullable Object> value) {
        return new Field<>(letter, name, header, 0, value);
    }

    /** For squeue's layout, from lines of a letter or {@code -}, a name, a header and a value. */
    public static <R> List<Field<R>> constants(String table) {
        return table.lines()
                .map(line -> line.split(" +", -1))
                .map(cells -> Field.<R>of(cells[0].replace('-', ' ').charAt(0), cells[1], cells[2], _ -> cells[3]))
                .toList();
    }

    public String of(R row) {
        return Printable.of(Objects.toString(value.apply(row), ""));
    }

    /** The name may be abbreviated. */
    public static <R> Field<R> named(String name, List<Field<R>> fields) {
        return Abbreviations.find(name, fields, Field::name)
                .orElseThrow(() -> new BadInputException("Invalid field requested: \"" + name + "\"; the fields are "
                        + fields.stream().map(Field::name).distinct().collect(joining(", "))));
    }

    static <R> Field<R> lettered(char letter, List<Field<R>> fields) {
        return fields.stream()
                .filter(field -> field.letter == letter && letter != ' ')
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException("Invalid format specification: %" + letter + "; the fields are "
                                + fields.stream()
                                        .filter(field -> field.letter != ' ')
                                        .map(field -> "%" + field.letter + " " + field.name)
                                        .collect(joining(", "))));
    }
}
