package dev.fairlead.translation.live;

import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.UsageReport;
import dev.fairlead.api.live.Utilization;
import java.util.List;

/** What sreport and sdiag ask, from one moment alone. An operator answers from its history and counters instead. */
final class Reports {
    private Reports() {}

    static UsageReport usage(JobQuery query, Moment moment) {
        UsageSums sums = new UsageSums(query, moment.snapshot().now());
        rows(query, moment).forEach(sums::add);
        return sums.report(List.of());
    }

    static Utilization utilization(JobQuery query, Moment moment) {
        UtilizationSums sums = new UtilizationSums(query, moment.snapshot().now());
        rows(query, moment).forEach(sums::add);
        Capacity present = Capacity.of(moment.snapshot());
        sums.add(0, present);
        return sums.finish(moment.snapshot().now(), present, List.of());
    }

    static Diagnostics diagnostics(Moment moment) {
        return new Diagnostics(
                moment.now(),
                moment.now(),
                moment.waitingTasks(),
                moment.snapshot().running().size(),
                0,
                Diagnostics.Counts.NONE,
                Diagnostics.Cycles.NONE,
                Diagnostics.Cycles.NONE,
                0);
    }

    private static List<JobRow> rows(JobQuery query, Moment moment) {
        return new QueueRows(moment).matching(query.inAnyState().with(JobQuery.Flag.DETAIL));
    }
}
