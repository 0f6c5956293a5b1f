package dev.fairlead.cli.site;

import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.ReservationRow;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.PercentLayout;
import dev.fairlead.cli.print.Spelling;
import java.io.PrintStream;
import java.util.List;

/** What {@code sinfo --reservation} prints. */
final class ReservationTable {
    private ReservationTable() {}

    static void print(ClusterView view, Spelling spelling, boolean header, PrintStream out) {
        if (view.reservations().isEmpty()) {
            out.println("No reservations in the system");
            return;
        }
        List<Field<ReservationRow>> fields = List.of(
                Field.of('n', "", "RESV_NAME", ReservationRow::name),
                Field.of('t', "", "STATE", it -> it.start() <= view.now() ? "ACTIVE" : "INACTIVE"),
                Field.of('s', "", "START_TIME", it -> spelling.time(it.start(), "")),
                Field.of('e', "", "END_TIME", it -> spelling.time(it.end(), "NONE")),
                Field.of('d', "", "DURATION", ReservationTable::duration),
                Field.of('N', "", "NODELIST", ReservationRow::nodeList));
        PercentLayout.ofLetters("%#n  %.8t  %.#19s  %.#19e  %.#11d  %N", fields)
                .print(view.reservations(), header, out);
    }

    private static String duration(ReservationRow row) {
        Long end = row.end();
        return end == null ? "UNLIMITED" : Spelling.span(end - row.start(), "");
    }
}
