package dev.fairlead.cli.report;

import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.api.live.Utilization;
import dev.fairlead.api.live.Utilization.Row;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.print.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The report of how each account's time divides among jobs of different numbers of CPUs. */
final class JobSizes {
    private record Entry(String account, List<Row> rows) {}

    private record Range(String header, int least, int most) {}

    private final ReportRequest request;
    private final ReportOptions options;
    private final String resource;

    JobSizes(ReportRequest request) {
        this.request = request;
        this.options = request.options();
        this.resource = request.resources().getFirst();
        if (request.resources().size() > 1) {
            throw new BadInputException("-T: this report is of one TRES at a time");
        }
    }

    ReportTable<?> of(Utilization figures, AccountHierarchy accounts) {
        List<Entry> rows = entries(figures.rows(), accounts);
        List<Row> shown =
                rows.stream().flatMap(entry -> entry.rows.stream()).distinct().toList();
        double total = amount(shown);
        List<Field<Entry>> sizes = new ArrayList<>();
        for (Range range : ranges(shown)) {
            sizes.add(Field.of(
                    range.header,
                    13,
                    entry -> spelled(
                            entry.rows.stream()
                                    .filter(row -> row.cpus() >= range.least && row.cpus() <= range.most)
                                    .toList(),
                            entry)));
        }
        sizes.add(Field.of("Total Count", 11, entry -> spelled(entry.rows, entry)));
        sizes.add(Field.of("% of cluster", 12, entry -> TimeStyle.percent(amount(entry.rows), total)));
        String units = options.has("PrintJobCount")
                ? "Units are in number of jobs ran"
                : "Time reported in " + request.style().title;
        return new ReportTable<>(
                "Job Sizes",
                request.namedResources().isEmpty() ? units : "TRES type is " + resource + "\n" + units,
                List.of(ReportTable.cluster(), Field.of("Account", 9, Entry::account)),
                "Cluster,Account",
                sizes,
                rows);
    }

    private List<Entry> entries(List<Row> rows, AccountHierarchy accounts) {
        List<String> named = accounts.named(options.list("Accounts"));
        Map<String, List<Row>> byAccount;
        List<String> shown;
        if (options.has("FlatView")) {
            byAccount = rows.stream().collect(groupingBy(Row::account));
            shown = options.has("Accounts")
                    ? named
                    : byAccount.keySet().stream().sorted().toList();
        } else {
            byAccount = accounts.bySubtree(rows);
            shown = options.has("AcctAsParent")
                    ? named.stream()
                            .flatMap(parent -> accounts.childrenOf(parent).stream())
                            .toList()
                    : named;
        }
        return shown.stream()
                .filter(byAccount::containsKey)
                .map(account -> new Entry(account, byAccount.getOrDefault(account, List.of())))
                .toList();
    }

    private List<Range> ranges(List<Row> rows) {
        // Slurm's headers say TRES once one is named, though the sizes are still in CPUs.
        String unit = request.namedResources().isEmpty() ? " CPUs" : " TRES";
        List<String> given = options.has("Grouping") ? options.list("Grouping") : List.of("50", "250", "500", "1000");
        if (given.stream().anyMatch("individual"::equalsIgnoreCase)) {
            return rows.stream()
                    .map(Row::cpus)
                    .distinct()
                    .sorted()
                    .map(size -> new Range(size + unit, size, size))
                    .toList();
        }
        List<Range> ranges = new ArrayList<>();
        int least = 0;
        for (String text : given) {
            int next = ReportOptions.count("Grouping", text);
            if (next <= least) {
                throw new BadInputException("Grouping: the sizes must rise, as in 4,16,64");
            }
            ranges.add(new Range(least + "-" + (next - 1) + unit, least, next - 1));
            least = next;
        }
        ranges.add(new Range(">= " + least + unit, least, Integer.MAX_VALUE));
        return ranges;
    }

    private double amount(List<Row> rows) {
        return options.has("PrintJobCount")
                ? rows.stream().mapToDouble(Row::runs).sum()
                : ReportTable.secondsOf(rows, resource);
    }

    private Object spelled(List<Row> rows, Entry among) {
        return options.has("PrintJobCount")
                ? Long.valueOf(Math.round(amount(rows)))
                : request.style().of(amount(rows), amount(among.rows));
    }
}
