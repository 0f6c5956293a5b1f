package dev.fairlead.select;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link CardRule} worked out for every node of a fleet. */
final class SuitableCards {
    private final CardRule rule;
    private final long[][] groups;
    private final long[] any;
    private final Map<List<Integer>, CardNeed> needs = new HashMap<>();

    SuitableCards(CardRule rule, List<Host> hosts) {
        this.rule = rule;
        groups = new long[hosts.size()][];
        any = new long[hosts.size()];
        for (Host host : hosts) {
            groups[host.index()] = rule.groupsOn(host);
            for (long group : groups[host.index()]) {
                any[host.index()] |= group;
            }
        }
    }

    /** So many cards of each group. Equal counts give the same object. */
    CardNeed need(List<Integer> counts) {
        return needs.computeIfAbsent(counts, _ -> new CardNeed(this, counts));
    }

    CardRule rule() {
        return rule;
    }

    long any(int host) {
        return any[host];
    }

    long group(int host, int group) {
        return groups[host][group];
    }
}
