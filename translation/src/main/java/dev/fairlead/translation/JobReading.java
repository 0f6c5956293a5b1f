package dev.fairlead.translation;

import dev.fairlead.cluster.NodeFilter;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Payer;
import dev.fairlead.policy.Route;
import dev.fairlead.schedule.Reason;
import java.time.Duration;
import java.util.List;

/** The result of reading a BatchJob under the policy. */
public sealed interface JobReading {
    /**
     * It may queue.
     *
     * @param partitions those that it names, or the default, joined by commas: to be frozen in its status
     * @param timeLimit likewise
     */
    record Accepted(
            Payer payer,
            List<Route> routes,
            String partitions,
            String timeLimit,
            int nice,
            NodeFilter nodeFilter,
            Resources overhead,
            Duration grace)
            implements JobReading {}

    /**
     * It may not queue.
     *
     * @param lasting the fault is in the job itself, so that no change of policy can help it; or its QOS
     *     has the flag DenyOnLimit
     */
    record Refused(Reason reason, String sentence, boolean lasting) implements JobReading {}
}
