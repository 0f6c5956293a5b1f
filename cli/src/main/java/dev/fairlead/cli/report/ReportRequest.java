package dev.fairlead.cli.report;

import dev.fairlead.request.Tres;
import java.util.List;

/**
 * What sreport is asked to show of its figures.
 *
 * @param namedResources those of -T
 */
record ReportRequest(ReportOptions options, List<String> namedResources, TimeStyle style, boolean json) {
    List<String> resources() {
        return namedResources.isEmpty() ? List.of(Tres.CPU) : namedResources;
    }

    String units() {
        String resource = namedResources.isEmpty() ? "CPU " : "TRES ";
        return "Usage reported in " + (style == TimeStyle.PERCENT ? "" : resource) + style.title;
    }
}
