package dev.fairlead.cli.trace;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The Standard Workload Format of the Parallel Workloads Archive: 18 numbers to a line, with -1 for unknown. Some sites
 * add columns of their own after those.
 */
final class Swf {
    private static final int FIELDS = 18;

    private Swf() {}

    static boolean recognises(List<String> lines) {
        return lines.stream()
                .filter(Swf::isJob)
                .findFirst()
                .filter(line -> line.matches("\\s*\\d[-\\d.\\s]*|\\s*(-?[\\d.]+\\s+){" + FIELDS + "}.*"))
                .isPresent();
    }

    static void read(List<String> lines, RowSink sink) {
        for (int i = 0; i < lines.size(); i++) {
            String[] fields = lines.get(i).strip().split("\\s+", -1);
            if (!isJob(lines.get(i))) {
                continue;
            }
            if (fields.length < FIELDS
                    || !Stream.of(fields).limit(FIELDS).allMatch(field -> field.matches("-?\\d{1,12}(\\.\\d+)?"))) {
                sink.fault(i + 1, "a line of SWF has " + FIELDS + " numbers");
            } else {
                sink.row(new Row(i + 1, cells(fields)));
            }
        }
    }

    private static Map<Column, String> cells(String[] fields) {
        Map<Column, String> cells = new EnumMap<>(Column.class);
        long cpus = field(fields, 8) > 0 ? field(fields, 8) : field(fields, 5);
        cells.put(Column.ID, fields[0]);
        cells.put(Column.SUBMIT, fields[1]);
        cells.put(Column.RUNTIME, Long.toString(field(fields, 4)));
        cells.put(Column.CPUS, Long.toString(cpus));
        if (field(fields, 4) < 0 || cpus <= 0) {
            cells.put(Column.START, "");
        }
        if (field(fields, 10) > 0) {
            cells.put(Column.MEMORY, Math.ceilDiv(field(fields, 10), 1024) * cpus + "M");
        }
        Map.of(Column.LIMIT, 9, Column.USER, 12, Column.ACCOUNT, 13).forEach((column, place) -> {
            if (field(fields, place) >= 0) {
                cells.put(column, Long.toString(field(fields, place)));
            }
        });
        return cells;
    }

    /** Counted from 1, as in the format's definition. */
    private static long field(String[] fields, int place) {
        return (long) Double.parseDouble(fields[place - 1]);
    }

    private static boolean isJob(String line) {
        return !line.isBlank() && !line.strip().startsWith(";");
    }
}
