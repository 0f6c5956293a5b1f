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
    PreparedPlan(Plan plan, long number, PreparedNodes site) {
        this.plan = plan;
        this.number = number;
        indexes = site.fleet.indexesOf(plan.hosts());
        if (!plan.absent().isEmpty()) {
            followArrivals(site);
        }
    }

    /** A node that has come takes over the slots of the first absent one, so that no job behind them can take it. */
    private void followArrivals(PreparedNodes site) {
        Map<String, List<String>> successors = new HashMap<>();
        for (Host planned : plan.hosts()) {
            AbsentNodes.Place place = plan.absent().placeOf(planned);
            if (place != null) {
                List<String> names = successors.computeIfAbsent(
                        place.pool(), pool -> plan.absent().successorsIn(site.absent, pool));
                Host host = place.position() < names.size() ? site.fleet.named(names.get(place.position())) : null;
                indexes[planned.index()] = host != null && AbsentNodes.haveLikeCards(planned, host) ? host.index() : -1;
            }
        }
    }

    boolean isOf(Plan other) {
        return plan.equals(other);
    }

    /** Gives the job what the plan has for it, unless it has been given that before: a pass may have found better since. */
    void applyTo(WaitingEntry queued) {
        if (queued.asked != number) {
            queued.asked = number;
            queued.found = plan.resultOf(queued.job, indexes);
        }
    }
}
