package dev.fairlead.cli.print;

import dev.fairlead.cli.input.BadInputException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads the value of {@code --sort}, such as {@code P,-m}. */
public final class SortOrder {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
    private static final Comparator<String> NUMBERS_BY_SIZE = Comparator.comparingDouble(
                    (String text) -> NUMBER.matcher(text).matches() ? Double.parseDouble(text) : 0)
            .thenComparing(Comparator.naturalOrder());

    private SortOrder() {}

    /** The function is given each key without its sign. */
    public static <R> Comparator<R> of(String keys, Function<String, Comparator<R>> rising) {
        Comparator<R> order = (_, _) -> 0;
        for (String key : keys.split(",", -1)) {
            if (!key.isEmpty()) {
                Comparator<R> next = rising.apply(key.replaceFirst("^[+-]", ""));
                order = order.thenComparing(key.startsWith("-") ? next.reversed() : next);
            }
        }
        return order;
    }

    /** By what the field with this letter prints. */
    public static <R> Comparator<R> byField(String letter, List<Field<R>> fields) {
        Field<R> field = fields.stream()
                .filter(each -> each.letter() != ' ' && letter.equals(String.valueOf(each.letter())))
                .findFirst()
                .orElseThrow(() -> new BadInputException("Invalid sort specification: " + letter));
        return Comparator.comparing(field::of, NUMBERS_BY_SIZE);
    }
}
