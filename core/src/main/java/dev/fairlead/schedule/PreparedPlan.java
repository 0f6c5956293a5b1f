package dev.fairlead.schedule;

import dev.fairlead.select.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A plan, made ready for passes over one fleet. */
final class PreparedPlan {
    private final Plan plan;
    private final long number;
    private final int[] indexes;

    /** The number tells it from the plans before it. */
    PreparedPlan(Plan plan, long number, PreparedNodes nodes) {
        this.plan = plan;
        this.number = number;
        indexes = nodes.fleet.indexesOf(plan.hosts());
        if (!plan.absent().isEmpty()) {
            followArrivals(nodes);
        }
    }

    /** A node that has come takes over the slots of the first absent one, so that no job behind them can take it. */
    private void followArrivals(PreparedNodes nodes) {
        Map<String, List<String>> successors = new HashMap<>();
        for (Host planned : plan.hosts()) {
            AbsentNodes.Place place = plan.absent().placeOf(planned);
            if (place != null) {
                List<String> names = successors.computeIfAbsent(
                        place.pool(), pool -> plan.absent().successorsIn(nodes.absent, pool));
                Host host = place.position() < names.size() ? nodes.fleet.named(names.get(place.position())) : null;
                indexes[planned.index()] = host != null && AbsentNodes.haveLikeCards(planned, host) ? host.index() : -1;
            }
        }
    }

    boolean isOf(Plan other) {
        return plan.equals(other);
    }

    /** Gives the job what the plan has for it, unless it has been given that before: a pass may have found better since. */
    void applyTo(WaitingEntry queued) {
        if (queued.planNumber != number) {
            queued.planNumber = number;
            queued.found = plan.resultOf(queued.job, indexes);
        }
    }
}
