package dev.fairlead.translation.live;

import dev.fairlead.api.live.Occupancy;
import dev.fairlead.cluster.Node;
import dev.fairlead.request.HostList;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads an {@link Occupancy} off a pass and its plan. */
public final class OccupancyRows {
    private OccupancyRows() {}

    /** Takes the idle cards, which only the nodes' samples show. */
    public static Occupancy of(Moment moment, List<Occupancy.IdleCard> idleCards) {
        Snapshot snapshot = moment.snapshot();
        List<Occupancy.PlannedTask> tasks = snapshot.waiting().stream()
                .map(WaitingJob::id)
                .filter(id -> id.task().isPresent())
                .sorted()
                .flatMap(id -> moment.plan().forecast(id).stream()
                        .map(forecast -> new Occupancy.PlannedTask(
                                id.toString(), forecast.start().getEpochSecond(), HostList.compress(forecast.nodes()))))
                .toList();
        Map<String, Long> stopping = new TreeMap<>();
        for (RunningJob job : snapshot.running()) {
            Instant gone = job.endingBy();
            if (gone != null) {
                stopping.put(job.id().toString(), gone.getEpochSecond());
            }
        }
        Map<String, Long> healthChecks = new TreeMap<>();
        snapshot.healthChecks().forEach((node, end) -> healthChecks.put(node, end.getEpochSecond()));
        List<String> counted = snapshot.nodes().stream()
                .filter(Node::countedCards)
                .map(Node::name)
                .toList();
        return new Occupancy(tasks, stopping, healthChecks, HostList.compress(HostList.sorted(counted)), idleCards);
    }
}
