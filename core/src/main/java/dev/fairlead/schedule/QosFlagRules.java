package dev.fairlead.schedule;

import dev.fairlead.fairshare.FairShare;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Qos;
import dev.fairlead.policy.QosFlag;
import dev.fairlead.request.Tres;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The flags and thresholds of a QOS that a pass looks at. Most policies have none, and then no QOS is looked up. */
final class QosFlagRules {
    private final Map<String, Qos> flagged = new HashMap<>();
    private final Policy policy;
    private final boolean hasThresholds;

    QosFlagRules(Policy policy) {
        this.policy = policy;
        hasThresholds =
                policy.qos().values().stream().anyMatch(qos -> qos.limits().minPriorityThreshold() != null);
        policy.qos().values().stream()
                .filter(qos -> !qos.flags().isEmpty())
                .forEach(qos -> flagged.put(qos.name(), qos));
    }

    boolean reservesNothing(QueueEntry entry) {
        return qosOf(entry.queued().job).has(QosFlag.NO_RESERVE) || (hasThresholds && isBelowThreshold(entry));
    }

    private boolean isBelowThreshold(QueueEntry entry) {
        for (Qos qos :
                policy.qosInForce(entry.queued().job.payer(), entry.choice().partition())) {
            Integer least = qos.limits().minPriorityThreshold();
            if (least != null) {
                return entry.priority() < least;
            }
        }
        return false;
    }

    @Nullable
    Cause objectionTo(WaitingJob job, FairShare fairShare) {
        if (flagged.isEmpty()) {
            return null;
        }
        Qos qos = qosOf(job);
        if (qos.has(QosFlag.REQUIRES_RESERVATION) && job.reservation() == null) {
            return new Cause(
                    new Reason("InvalidQOS"),
                    "QOS " + qos.name() + " is only for jobs in a reservation (RequiresReservation).");
        }
        if (qos.has(QosFlag.ENFORCE_USAGE_THRESHOLD) && levelFs(job, fairShare) < qos.usageThreshold()) {
            return new Cause(
                    Reason.QOS_USAGE_THRESHOLD,
                    "QOS " + qos.name() + " wants a Level FS of at least " + Tres.format("", qos.usageThreshold())
                            + " (UsageThreshold), and " + job.payer().association() + " has used too much for that.");
        }
        return null;
    }

    private static double levelFs(WaitingJob job, FairShare fairShare) {
        return fairShare
                .standing(job.payer().association())
                .map(standing -> standing.levelFs().orElse(Double.POSITIVE_INFINITY))
                .orElse(Double.POSITIVE_INFINITY);
    }

    private Qos qosOf(WaitingJob job) {
        return flagged.isEmpty() ? Qos.NORMAL : flagged.getOrDefault(job.payer().qos(), Qos.NORMAL);
    }
}
