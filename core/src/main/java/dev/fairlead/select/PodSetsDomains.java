package dev.fairlead.select;

import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps all of a job's pod sets together, by trying them on the nodes of one domain after another. */
final class PodSetsDomains {
    /** So many domains of each level are tried for a job that would do without. */
    private static final int MOST_TRIES = 3;

    private PodSetsDomains() {}

    /** As {@link PodSetsRoom#layOut}. */
    static List<PodSetPortion> layOut(PodSetsRoom room, @Nullable Selector selector) {
        PodSetsShape job = room.job();
        if (selector != null && job.compactness().insisting() instanceof PodSetsShape insisting) {
            List<PodSetPortion> preferred = room.on(insisting, room.ableHosts()).layOut(selector);
            if (!preferred.isEmpty()) {
                return preferred;
            }
        }
        if (!job.ruleOfAll().binds()) {
            return closest(room, selector);
        }
        for (int[] hosts : allowed(room)) {
            List<PodSetPortion> portions = closest(room.on(job, hosts), selector);
            if (!portions.isEmpty()) {
                return portions;
            }
        }
        return List.of();
    }

    /** The sets of nodes that keep to what the job requires of all its pods, and that might hold them. */
    static List<int[]> allowed(PodSetsRoom room) {
        DomainRule rule = room.job().ruleOfAll();
        return candidates(room, IntStream.of(room.ableHosts()).filter(rule::admits), rule.within())
                .map(hosts -> rule.hasSpan() ? roomiest(room, hosts, rule) : hosts)
                .filter(room::mightSufficeOn)
                .toList();
    }

    private static int[] roomiest(PodSetsRoom room, int[] hosts, DomainRule rule) {
        return byDomain(rule.domains(), IntStream.of(hosts), rule.spanLevel())
                .sorted(Comparator.comparingDouble(each -> -room.shareOfTheJobOn(each)))
                .limit(rule.span())
                .flatMapToInt(IntStream::of)
                .toArray();
    }

    /** In the finest domain that holds the job on nodes no heavier than it would get anyway. */
    private static List<PodSetPortion> closest(PodSetsRoom room, @Nullable Selector selector) {
        PodSetsShape job = room.job();
        List<PodSetPortion> anywhere = room.layOutOnAny(selector);
        if (anywhere.isEmpty()
                || selector == null
                || job.podSets().size() == 1
                || !job.largest().keepsClose()) {
            return anywhere;
        }
        Domains domains = job.fleet().domains();
        int[] used = anywhere.stream().mapToInt(PodSetPortion::host).toArray();
        int weight = heaviest(job.fleet(), used);
        for (int level = domains.finest(); domains.spannedBy(level, IntStream.of(used)) > 1; level--) {
            IntStream light = IntStream.of(room.ableHosts())
                    .filter(host -> job.fleet().host(host).weight() <= weight);
            for (int[] hosts : candidates(room, light, level).limit(MOST_TRIES).toList()) {
                List<PodSetPortion> portions = room.on(job, hosts).layOutOnAny(selector);
                if (!portions.isEmpty()) {
                    return portions;
                }
            }
        }
        return anywhere;
    }

    /** The lightest first, and of those the ones with the fewest idle nodes. */
    private static Stream<int[]> candidates(PodSetsRoom room, IntStream hosts, int level) {
        Fleet fleet = room.job().fleet();
        return byDomain(fleet.domains(), hosts, level)
                .filter(room::mightSufficeOn)
                .sorted(Comparator.<int[]>comparingInt(each -> heaviest(fleet, each))
                        .thenComparingLong(each -> IntStream.of(each)
                                .filter(host -> room.room(host).hasNoJob())
                                .count()));
    }

    private static int heaviest(Fleet fleet, int[] hosts) {
        return fleet.host(IntStream.of(hosts).max().orElseThrow()).weight();
    }

    private static Stream<int[]> byDomain(Domains domains, IntStream hosts, int level) {
        return hosts
                .boxed()
                .collect(Collectors.groupingBy(host -> domains.of(level, host), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(each -> each.stream().mapToInt(Integer::intValue).toArray());
    }
}
