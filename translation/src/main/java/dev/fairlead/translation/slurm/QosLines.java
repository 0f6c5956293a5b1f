package dev.fairlead.translation.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the QOS of a dump and of {@code sacctmgr -P show qos}. Each has settings that the other may lack. */
final class QosLines {
    private final Omissions omissions;
    private final Map<String, Line> lines = new LinkedHashMap<>();

    QosLines(Omissions omissions) {
        this.omissions = omissions;
    }

    void add(String name, Line line) {
        lines.merge(SiteAccounts.name(name, line.place()), line, (earlier, later) -> later.over(earlier));
    }

    void readTable(SourceFile file) {
        List<Table.Row> rows = Table.rows(file, SourceFile.QOS_TABLE, List.of("Name"), "sacctmgr -P show qos");
        if (rows.stream().noneMatch(row -> row.has("LimitFactor"))) {
            omissions.note(
                    file.name(),
                    "a setting for which it has no column, such as LimitFactor, counts as unset (see docs/slurm-sites/migrating.md)");
        }
        rows.forEach(row -> add(row.cell("Name"), row.settings()));
    }

    void enter(SiteAccounts site) {
        lines.forEach((name, line) -> {
            site.qos().put(name, SacctmgrTerms.qos(line, omissions));
            line.take("Name", "ID");
            line.reportRest(omissions);
        });
        if (SiteDifferences.hasBudgets(site)) {
            site.qos().forEach((name, spec) -> {
                Line line = requireNonNull(lines.get(name));
                if (requireNonNullElse(spec.usageFactor, 1.0) != 1
                        && !Line.lower(line.take("Flags").orElse("")).contains("usagefactorsafe")) {
                    omissions.note(
                            line.placeOf("UsageFactor"),
                            "a job's time limit is held against a budget with its UsageFactor, as if the QOS had the flag"
                                    + " UsageFactorSafe");
                }
            });
        }
    }
}
