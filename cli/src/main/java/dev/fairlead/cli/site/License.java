package dev.fairlead.cli.site;

import dev.fairlead.api.live.JobList;
import dev.fairlead.cli.print.SlurmJson;
import dev.fairlead.cli.print.SlurmObject;
import dev.fairlead.request.Tres;
import java.util.List;
import java.util.stream.Stream;

/** A licence, and how many of it jobs hold. */
record License(String name, long total, long used) {

    /** The jobs are those that have not ended, with their details. */
    static List<License> all(Tres configured, JobList list) {
        return configured.asMap().entrySet().stream()
                .map(each -> new License(
                        each.getKey().substring(Tres.LICENSE.length()),
                        each.getValue().longValue(),
                        list.jobs().stream()
                                .flatMap(row -> Stream.ofNullable(row.detail()))
                                .mapToLong(detail -> detail.allocated()
                                        .getOrDefault(each.getKey(), 0.0)
                                        .longValue())
                                .sum()))
                .toList();
    }

    String counts() {
        return "Total=" + total + " Used=" + used + " Free=" + free() + " Reserved=0 Remote=no";
    }

    SlurmObject objectIn(SlurmJson json) {
        return json.object("license")
                .set("LicenseName", name)
                .set("Total", total)
                .set("Used", used)
                .set("Free", free());
    }

    /** Jobs keep theirs when the total is lowered. */
    private long free() {
        return Math.max(0, total - used);
    }
}
