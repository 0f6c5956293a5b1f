package dev.fairlead.translation.slurm;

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
        for (Table.Row row : Table.rows(file, SourceFile.QOS_TABLE, List.of("Name"), "sacctmgr -P show qos")) {
            if (!row.has("LimitFactor") && !lines.containsKey(Line.lower(row.cell("Name")))) {
                omissions.note(
                        file.name(),
                        "a setting for which it has no column, such as LimitFactor or MinPrioThreshold, counts as unset");
            }
            add(row.cell("Name"), row.settings());
        }
    }

    void enter(SiteAccounts site) {
        lines.forEach((name, line) -> {
            site.qos().put(name, SacctmgrTerms.qos(line, omissions));
            line.take("Name", "ID");
            line.reportRest(omissions);
        });
    }
}
