package dev.fairlead.translation.slurm;

import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Slurm's commands print with -P or -p: a header, and rows whose cells are parted by bars. */
final class Table {
    /** The cells of a row, which keep their spaces. */
    record Row(String place, List<String> header, List<String> cells) {
        boolean has(String column) {
            return indexOf(column) >= 0;
        }

        /** Empty also where there is no such column. */
        String cell(String column) {
            return has(column) ? unquoted(cells.get(indexOf(column))) : "";
        }

        int indent(String column) {
            String cell = cells.get(indexOf(column)).replaceFirst("^\"", "");
            return cell.length() - cell.stripLeading().length();
        }

        /** The cells that are not empty. */
        Line settings() {
            Line line = new Line(place);
            header.stream().filter(column -> !cell(column).isEmpty()).forEach(column -> line.put(column, cell(column)));
            return line;
        }

        private int indexOf(String column) {
            for (int at = 0; at < header.size(); at++) {
                if (header.get(at).equalsIgnoreCase(column)) {
                    return at;
                }
            }
            return -1;
        }
    }

    private Table() {}

    /**
     * The rows below each line that looks like a header.
     *
     * @param command the one that prints the columns that are needed
     */
    static List<Row> rows(SourceFile file, Pattern looksLikeHeader, List<String> needed, String command) {
        List<Row> rows = new ArrayList<>();
        List<String> header = List.of();
        List<String> lines = file.text().lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            String text = lines.get(at);
            String place = file.name() + ":" + (at + 1);
            List<String> cells = List.of(text.split("\\|", -1));
            if (looksLikeHeader.matcher(text).find()) {
                header = Stream.of(text.replaceFirst("\\|\\h*$", "").split("\\|", -1))
                        .map(cell -> unquoted(cell).replaceAll("\\h", ""))
                        .toList();
                if (!needed.stream().allMatch(new Row(place, header, cells)::has)) {
                    throw new InvalidRequestException("it needs the columns " + String.join(", ", needed) + ", as "
                                    + command + " prints them")
                            .at(place);
                }
            } else if (!header.isEmpty() && !text.matches("[\\h|]*|\\h*#.*")) {
                if (cells.size() < header.size()
                        || cells.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
                    throw new InvalidRequestException(
                                    "it has " + cells.size() + " columns, and the header has " + header.size())
                            .at(place);
                }
                rows.add(new Row(place, header, cells));
            }
        }
        return rows;
    }

    private static String unquoted(String cell) {
        return cell.replaceAll("\\h", " ")
                .strip()
                .replaceFirst("^\"(.*)\"$", "$1")
                .strip();
    }
}
