package dev.fairlead.select;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * What one domain offers to a job.
 *
 * @param units those that the job could use
 * @param idle how many of the nodes have no job on them
 * @param named how many of the nodes the job must have
 */
record DomainRoom(List<Portion> offers, int units, int idle, int named) {
    /** The domain whose use leaves most idle nodes together elsewhere comes first. */
    static final Comparator<DomainRoom> TIGHTEST =
            Comparator.comparingInt(DomainRoom::idle).thenComparingInt(DomainRoom::units);

    static final Comparator<DomainRoom> NAMED_FIRST = Comparator.comparing(room -> room.named == 0);

    /** @param offers those of one domain follow one another */
    static DomainRoom of(DomainRule rule, List<Portion> offers, BitSet required) {
        int units = 0;
        int idle = 0;
        int named = 0;
        int domain = -1;
        int inDomain = 0;
        for (Portion offer : offers) {
            int host = offer.host();
            if (rule.domains().of(rule.segmentLevel(), host) != domain) {
                domain = rule.domains().of(rule.segmentLevel(), host);
                units += rule.inSegments(inDomain);
                inDomain = 0;
            }
            inDomain += rule.unitsOf(offer.units());
            idle += offer.room().hasNoJob() ? 1 : 0;
            named += required.get(host) ? 1 : 0;
        }
        return new DomainRoom(offers, units + rule.inSegments(inDomain), idle, named);
    }

    /** One for each domain of the level. */
    static List<DomainRoom> each(DomainRule rule, List<Portion> offers, int level, BitSet required) {
        return rule.domains().split(offers, level).stream()
                .map(part -> of(rule, part, required))
                .toList();
    }
}
