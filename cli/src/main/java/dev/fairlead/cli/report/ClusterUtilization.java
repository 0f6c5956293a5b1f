package dev.fairlead.cli.report;

import dev.fairlead.api.live.Utilization;
import dev.fairlead.api.live.Utilization.Resource;
import dev.fairlead.cli.input.BadInputException;
import dev.fairlead.cli.print.Field;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The report of what became of the nodes' time. */
final class ClusterUtilization {
    private record Entry(String name, Resource resource) {}

    private record Amount(String name, String header, ToDoubleFunction<Resource> seconds) {}

    private static final List<Amount> AMOUNTS = List.of(
            new Amount("Allocated", "Allocated", Resource::allocated),
            new Amount("Down", "Down", Resource::down),
            new Amount("Idle", "Idle", Resource::idle),
            new Amount("OverCommitted", "Over Comm", Resource::overcommitted),
            new Amount("Planned", "Planned", Resource::planned),
            new Amount("PlannedDown", "PLND Down", Resource::plannedDown),
            new Amount("Reported", "Reported", Resource::reported));

    private ClusterUtilization() {}

    static ReportTable<?> of(Utilization figures, ReportRequest request) {
        if (request.resources().contains(Tres.NODE)) {
            throw new BadInputException("jobs share nodes, so this report has no TRES node; use cpu");
        }
        List<Entry> rows = request.resources().stream()
                .map(name -> new Entry(name, figures.resources().getOrDefault(name, Resource.NONE)))
                .toList();
        List<Field<Entry>> fields = new ArrayList<>(List.of(
                ReportTable.cluster(),
                new Field<>(' ', "TresCount", "TRES Count", 10, it -> Math.round(it.resource.count())),
                new Field<>(' ', "TresName", "TRES Name", 14, Entry::name)));
        for (Amount amount : AMOUNTS) {
            fields.add(request.style()
                    .column(
                            amount.name,
                            amount.header,
                            rows,
                            it -> amount.seconds.applyAsDouble(it.resource),
                            it -> it.resource.reported()));
        }
        String resource = request.namedResources().isEmpty() ? "" : "TresName,";
        return new ReportTable<>(
                "Cluster Utilization",
                request.units(),
                fields,
                "Cluster," + resource + "Allocated,Down,PlannedDown,Idle,Planned,Reported",
                List.of(),
                rows);
    }
}
