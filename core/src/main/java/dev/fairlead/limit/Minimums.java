package dev.fairlead.limit;

import dev.fairlead.policy.Billing;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Route;
import dev.fairlead.request.Demand;
import dev.fairlead.request.Memory;
import dev.fairlead.request.Tres;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The MinTRES in force. Unlike all other limits, they look at what a job asks for and not at what it is given. */
final class Minimums {
    private record Minimum(LimitHolder holder, String resource, double least) {}

    private final List<Minimum> minimums = new ArrayList<>();
    private final Billing billing;

    /** For each resource, the first holder that sets it decides. */
    Minimums(List<LimitHolder> holders, Billing billing) {
        this.billing = billing;
        for (LimitHolder holder : holders) {
            Tres limit = holder.limits().minTresPerJob();
            for (int i = 0; i < limit.size(); i++) {
                String resource = limit.name(i);
                if (minimums.stream().noneMatch(known -> known.resource.equals(resource))) {
                    minimums.add(new Minimum(holder, resource, limit.amount(i)));
                }
            }
        }
    }

    Optional<Refusal> check(Route route) {
        if (minimums.isEmpty()) {
            return Optional.empty();
        }
        Demand demand = route.demand();
        Tres.Builder custom = Tres.builder();
        demand.gres().forEach(gres -> custom.gres(gres.name(), gres.type(), gres.count() * demand.minNodes()));
        Tres asked = billing.addedTo(route.least().total().plus(custom.build()));
        for (Minimum each : minimums) {
            boolean takesAll =
                    each.resource.equals(Tres.MEMORY) && demand.memory().per() == Memory.Per.ALL;
            if (!takesAll && asked.get(each.resource) < each.least) {
                return Optional.of(new Refusal(
                        reason(each.resource),
                        each.holder.name() + " wants at least " + Tres.of(each.resource, each.least)
                                + " of a job (MinTRESPerJob); the job asks for "
                                + Tres.format(each.resource, asked.get(each.resource)) + "."));
            }
        }
        return Optional.empty();
    }

    private static String reason(String resource) {
        return switch (resource) {
            case Tres.CPU -> "QOSMinCpuNotSatisfied";
            case Tres.MEMORY -> "QOSMinMemory";
            case Tres.NODE -> "QOSMinNode";
            case Tres.BILLING -> "QOSMinBilling";
            default -> resource.startsWith(Tres.LICENSE) ? "QOSMinLicense" : "QOSMinGRES";
        };
    }
}
