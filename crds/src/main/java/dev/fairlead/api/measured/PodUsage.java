package dev.fairlead.api.measured;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one pod of a job has used. Init containers, sidecars and the agent are left out. CPU time counts from the pod's
 * start, but peaks and means only from {@code measuredSince}, which moves when the plugin restarts.
 *
 * @param jobUid from the pod's allocation, as are {@code attempt} and {@code rank}
 * @param measuredSince when this run of the plugin first saw the pod
 * @param ended its containers have stopped and its step log has been read to the end, so no figure will change
 * @param cpuMillis user and system time together
 * @param systemCpuMillis the part of that which was spent in the kernel
 * @param rssBytes resident memory at the latest sample; null once the pod has ended
 * @param oomKills how many of its processes the kernel killed for lack of memory
 * @param cards one for each card of its allocation, measured or not
 * @param steps in the order in which they began; empty for a pod without the agent
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PodUsage(
        String uid,
        String jobUid,
        int attempt,
        int rank,
        long measuredSince,
        boolean ended,
        @Nullable Long cpuMillis,
        @Nullable Long systemCpuMillis,
        @Nullable Long rssBytes,
        @Nullable Long maxRssBytes,
        @Nullable Long oomKills,
        List<CardUsage> cards,
        List<StepUsage> steps) {

    public PodUsage {
        cards = List.copyOf(cards);
        steps = List.copyOf(steps);
    }
}
