package dev.fairlead.cli.trace;

import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.simulation.TraceJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a trace file holds.
 *
 * @param faults the rows that could not be read, each as "file:line: cause"
 * @param notes what else was left out
 */
public record Trace(List<TraceJob> jobs, List<String> faults, List<String> notes) {

    /** Tells the format from the content. */
    public static Trace read(Path file, Map<Column, String> headers, TimeLimitSource limits) {
        List<String> lines = TextFile.read(file).lines().toList();
        Collector rows = new Collector(file, limits);
        List<String> notes = new ArrayList<>();
        if (Swf.recognises(lines)) {
            Swf.read(lines, rows);
        } else {
            Delimited table;
            try {
                table = Delimited.find(lines, headers);
            } catch (InvalidRequestException unreadable) {
                throw new BadInputException(file + ": " + unreadable.getMessage());
            }
            table.read(lines, rows);
            if (!table.unread().isEmpty()) {
                notes.add("Columns that were not read: " + String.join(", ", table.unread()) + ".");
            }
        }
        if (rows.unfinished > 0) {
            notes.add("Jobs left out since they never started or have not ended: " + rows.unfinished + ".");
        }
        return new Trace(rows.jobs, rows.faults, notes);
    }

    private static final class Collector implements RowSink {
        private final Path file;
        private final TimeLimitSource limits;
        private final List<TraceJob> jobs = new ArrayList<>();
        private final List<String> faults = new ArrayList<>();
        private int unfinished;

        Collector(Path file, TimeLimitSource limits) {
            this.file = file;
            this.limits = limits;
        }

        @Override
        public void row(Row row) {
            if (row.isStep()) {
                return;
            }
            if (row.isUnfinished()) {
                unfinished++;
                return;
            }
            try {
                jobs.add(row.job(limits));
            } catch (InvalidRequestException unreadable) {
                fault(row.line(), String.valueOf(unreadable.getMessage()));
            }
        }

        @Override
        public void fault(int line, String cause) {
            faults.add(file + ":" + line + ": " + cause);
        }
    }
}
