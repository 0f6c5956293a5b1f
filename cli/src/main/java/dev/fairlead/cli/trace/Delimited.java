package dev.fairlead.cli.trace;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.fairlead.request.InvalidRequestException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table with a header: {@code sacct -P}, or CSV with commas, semicolons or tabs. Titles and comments are passed over. */
record Delimited(int headerLine, char separator, List<String> header, Map<Column, Integer> places) {
    private static final CsvFactory CSV = new CsvFactory();
    private static final Pattern NUMBER = Pattern.compile("\\d{1,20}(\\.\\d{1,20})?([eE][+-]?\\d{1,2})?");
    private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern SACCTS_ROW = Pattern.compile("\\d+([_+.][^|\\s]*)?\\|");
    private static final int LONGEST_PREAMBLE = 100;

    /**
     * Finds the header, which is the first line that has a column for the time of submission.
     *
     * @param named headers that the user has given for some columns
     */
    static Delimited find(List<String> lines, Map<Column, String> named) {
        for (int i = 0; i < Math.min(lines.size(), LONGEST_PREAMBLE); i++) {
            if (lines.get(i).matches("-{3,}( -+)+ ?")) {
                throw new InvalidRequestException("sacct's padded table cuts names short; run sacct with -P");
            }
            for (char separator : "|,;\t".toCharArray()) {
                List<String> header = split(lines.get(i), separator).orElse(List.of());
                Map<Column, Integer> places =
                        places(header.stream().map(Column::plain).toList(), named);
                if (header.size() > 1 && places.containsKey(Column.SUBMIT)) {
                    requireEnough(header, places, named);
                    return new Delimited(i, separator, header, places);
                }
            }
        }
        throw new InvalidRequestException(
                "found no header with the column " + named.getOrDefault(Column.SUBMIT, "submit")
                        + "; if it has another name, give it, as in --column submit=timestamp");
    }

    private static Map<Column, Integer> places(List<String> header, Map<Column, String> named) {
        Map<Column, Integer> places = new EnumMap<>(Column.class);
        for (Column column : Column.values()) {
            String own = named.get(column);
            (own == null ? column.headers() : List.of(Column.plain(own)))
                    .stream()
                            .filter(header::contains)
                            .findFirst()
                            .ifPresent(name -> places.put(column, header.indexOf(name)));
        }
        return places;
    }

    private static void requireEnough(List<String> header, Map<Column, Integer> places, Map<Column, String> named) {
        String found = "; the columns are " + String.join(", ", header);
        named.forEach((column, name) -> {
            if (!places.containsKey(column)) {
                throw new InvalidRequestException("there is no column " + name + found);
            }
        });
        places.values().stream().map(header::get).forEach(name -> {
            if (header.indexOf(name) != header.lastIndexOf(name)) {
                throw new InvalidRequestException("two columns are named " + name);
            }
        });
        if (!places.containsKey(Column.RUNTIME)
                && !(places.containsKey(Column.START) && places.containsKey(Column.END))) {
            throw new InvalidRequestException("needs a column runtime, or start and end" + found);
        }
        if (List.of(Column.NODES, Column.CPUS, Column.GPUS, Column.TRES, Column.OPTIONS).stream()
                .noneMatch(places::containsKey)) {
            throw new InvalidRequestException("needs a column nodes, cpus, gpus, tres or options" + found);
        }
    }

    /** The headers of the columns that play no part. */
    List<String> unread() {
        List<Integer> read = readPlaces();
        return header.stream()
                .filter(name -> !name.isEmpty() && !read.contains(header.indexOf(name)))
                .toList();
    }

    void read(List<String> lines, RowSink sink) {
        FreeText text = separator == '|' ? FreeText.of(header, readPlaces()) : new FreeText(header.size(), List.of());
        int next = headerLine + 1;
        while (next < lines.size()) {
            int number = next + 1;
            StringBuilder line = new StringBuilder(lines.get(next++));
            if (line.indexOf("#") == 0) {
                continue;
            }
            if (!text.places().isEmpty() && SACCTS_ROW.matcher(line).lookingAt()) {
                while (next < lines.size() && continuesRow(lines.get(next))) {
                    line.append(' ').append(lines.get(next++));
                }
            }
            try {
                List<String> fields = split(line.toString(), separator)
                        .orElseThrow(() -> new InvalidRequestException("a quote is not closed on its line"));
                if (!fields.equals(header) && !fields.stream().allMatch(String::isEmpty)) {
                    sink.row(row(number, fields, text));
                }
            } catch (InvalidRequestException unreadable) {
                sink.fault(number, String.valueOf(unreadable.getMessage()));
            }
        }
    }

    /** Whether the line continues the last row's free text. That can be told only where rows start with an id. */
    private boolean continuesRow(String line) {
        return Integer.valueOf(0).equals(places.get(Column.ID))
                && header.stream().map(Column::plain).anyMatch(name -> name.matches("submitline|.*comment"))
                && !SACCTS_ROW.matcher(line).lookingAt()
                && line.chars().filter(each -> each == separator).count() < header.size() - 1;
    }

    private Row row(int line, List<String> fields, FreeText text) {
        boolean fits = withoutEmptyTail(fields) <= header.size() && fields.size() >= withoutEmptyTail(header);
        if (fields.size() > header.size() && !text.places().isEmpty()) {
            List<Row> rows = Stream.concat(text.readings(fields).stream(), fits ? Stream.of(fields) : Stream.empty())
                    .map(reading -> new Row(line, cells(reading)))
                    .distinct()
                    .toList();
            List<Row> sound = rows.size() == 1
                    ? rows
                    : rows.stream().filter(Row::isWellFormed).toList();
            if (sound.size() == 1) {
                return sound.getFirst();
            } else if (sound.size() > 1) {
                throw new InvalidRequestException("has a | that could belong to any of "
                        + text.places().stream().map(header::get).collect(joining(", "))
                        + "; leave those columns out of sacct's -o");
            }
        }
        if (!fits) {
            throw new InvalidRequestException("has " + fields.size() + " fields, and the header " + header.size());
        }
        return new Row(line, cells(fields));
    }

    private List<Integer> readPlaces() {
        return Stream.concat(places.values().stream(), requestPlace().stream()).toList();
    }

    /** Of sacct's ReqTRES, which stands in for an empty AllocTRES. */
    private Optional<Integer> requestPlace() {
        return IntStream.range(0, header.size())
                .filter(place -> header.get(place).equalsIgnoreCase("ReqTRES"))
                .boxed()
                .findFirst();
    }

    private Map<Column, String> cells(List<String> fields) {
        Map<Column, String> cells = new EnumMap<>(Column.class);
        places.forEach((column, place) -> {
            String cell = column.isNumeric() ? plainNumber(fields.get(place)) : fields.get(place);
            // sacct's TimelimitRaw alone is in minutes.
            boolean inMinutes = column == Column.LIMIT
                    && header.get(place).equalsIgnoreCase("TimelimitRaw")
                    && cell.matches("\\d+");
            cells.put(column, inMinutes ? cell + "m" : cell);
        });
        if ("".equals(cells.get(Column.TRES)) && new Row(0, cells).tookTime()) {
            requestPlace().ifPresent(place -> cells.put(Column.TRES, fields.get(place)));
        }
        return cells;
    }

    /**
     * Undoes what spreadsheets and data frames do to numbers. Beside semicolons a comma is the decimal mark and a point
     * may group thousands, so 1.200 and 1,200 could be read both ways, and are refused.
     */
    private String plainNumber(String cell) {
        if (separator == ';' && THOUSANDS_OR_DECIMALS.matcher(cell).matches()) {
            throw new InvalidRequestException(cell + " could be thousands or decimals; save numbers without grouping");
        }
        String pointed = separator == ';' ? cell.replace(',', '.') : cell;
        return NUMBER.matcher(pointed).matches()
                ? new BigDecimal(pointed).stripTrailingZeros().toPlainString()
                : cell;
    }

    private static int withoutEmptyTail(List<String> fields) {
        int size = fields.size();
        while (size > 0 && fields.get(size - 1).isEmpty()) {
            size--;
        }
        return size;
    }

    /** One line at a time, so that a stray quote spoils only its own. sacct quotes nothing. */
    private static Optional<List<String>> split(String line, char separator) {
        CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(separator);
        List<String> fields = new ArrayList<>();
        try (CsvParser parser = CSV.createParser(line)) {
            parser.setSchema(separator == '|' && !line.startsWith("\"") ? schema.withoutQuoteChar() : schema);
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    fields.add(parser.getText().replace('\u00A0', ' ').strip());
                }
            }
            return Optional.of(fields);
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }
}
