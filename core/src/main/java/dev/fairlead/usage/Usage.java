package dev.fairlead.usage;

import dev.fairlead.policy.Account;
import dev.fairlead.policy.AccountTree;
import dev.fairlead.policy.Association;
import dev.fairlead.request.Tres;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What has been consumed, in resource-seconds and with {@code billing} among the resources. It is all that a
 * {@link Ledger} needs to carry on, and it outlives the accounts that it names.
 *
 * @param asOf the moment to which it has decayed
 */
public record Usage(Instant asOf, Map<Association, Tres> byAssociation, Map<String, Tres> byQos) {
    /** Stands among the resources for the run time of jobs, where a GrpWall has it counted. */
    public static final String WALL = "wall";

    public static final Usage NONE = new Usage(Instant.EPOCH, Map.of(), Map.of());

    // The order is kept, for sums of fractions must come out the same each time.
    public Usage {
        byAssociation = Collections.unmodifiableMap(new LinkedHashMap<>(byAssociation));
        byQos = Collections.unmodifiableMap(new LinkedHashMap<>(byQos));
    }

    /** What was used in each usable account and all below it. */
    public Map<String, Tres> byAccount(AccountTree accounts) {
        Map<String, Tres> sums = new LinkedHashMap<>();
        byAssociation.forEach((association, used) -> sums.merge(association.account(), used, Tres::plus));
        sums.keySet().removeIf(account -> accounts.find(account).isEmpty());
        for (Account account : List.copyOf(accounts.topDown()).reversed()) {
            Tres used = sums.get(account.name());
            if (used != null && !account.name().equals(Account.ROOT)) {
                sums.merge(account.parent(), used, Tres::plus);
            }
        }
        return sums;
    }
}
