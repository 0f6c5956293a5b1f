package dev.fairlead.cli.report;

import dev.fairlead.api.live.Utilization;
import dev.fairlead.cli.print.Field;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.RuledLayout;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A report, ready to print.
 *
 * @param title what stands before the period
 * @param usual the fields that it shows unless others are asked for
 * @param always those that follow either
 */
record ReportTable<R>(
        String title, String units, List<Field<R>> fields, String usual, List<Field<R>> always, List<R> rows) {
    static <R> Field<R> cluster() {
        return Field.of("Cluster", 9, _ -> ReportedCluster.NAME);
    }

    static double secondsOf(List<Utilization.Row> rows, String resource) {
        return rows.stream()
                .mapToDouble(row -> row.seconds().getOrDefault(resource, 0.0))
                .sum();
    }

    void print(List<String> format, String period, RuledLayout layout, PrintStream out) {
        String names = format.isEmpty() ? usual : String.join(",", format).replaceAll("(?i)\\baccounts\\b", "Account");
        List<Field<R>> chosen = new ArrayList<>(RuledLayout.choose(names, fields));
        chosen.addAll(always);
        if (layout.hasHeader()) {
            String rule = "-".repeat(80);
            List.of(rule, title + " " + period, units, rule).forEach(out::println);
        }
        layout.print(chosen, rows, out);
    }
}
