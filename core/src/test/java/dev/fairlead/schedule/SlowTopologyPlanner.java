package dev.fairlead.schedule;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.policy.Route;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologyRequest.Preference;
import dev.fairlead.request.TopologyRequest.Segments;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the {@link SlowPlanner} on every set of nodes that a job's topology allows. It reads the labels {@code block} and
 * {@code rack} itself, and shares no code with the real planner.
 */
record SlowTopologyPlanner(List<Node> nodes, SlowPlanner slow) {
    /** @param asked for all of the job's nodes; segments only if it is no more than one pod set */
    OptionalLong earliest(Route route, TopologyRequest asked, long eligible, long now) {
        Preference preferred = asked.preferred();
        if (preferred != null) {
            OptionalLong compact = earliestMeeting(route, asked, now);
            long last = eligible + preferred.patience().toSeconds();
            if (preferred.isEndless() || (compact.isPresent() && compact.getAsLong() <= last)) {
                return compact;
            }
        }
        return earliestMeeting(route, asked.withPreferred(null), now);
    }

    /** With its preference as a requirement. */
    OptionalLong earliestMeeting(Route route, TopologyRequest asked, long now) {
        boolean ofPods =
                !route.podSets().isEmpty() && route.podSets().getFirst().podSet() instanceof PodSet.Pods;
        int most = route.podSets().size() > 1
                ? Integer.MAX_VALUE
                : ofPods ? route.podSets().getFirst().copies() : route.demand().maxNodes();
        if (asked.isEmpty() || most == 1) {
            return slow.earliest(route, now);
        }
        Segments segments = asked.segments();
        Stream<List<Node>> sets;
        if (segments != null && !ofPods && segments.size() < most) {
            sets = subsets().filter(set -> set.size() == most && isNear(set, asked, most) && areWhole(set, segments));
        } else if (segments != null && segments.size() < most) {
            return largest(subsets().filter(set -> isNear(set, asked, most)).toList())
                    .flatMapToLong(set -> slow.earliest(now, start -> podsFit(route, set, segments, start)).stream())
                    .min();
        } else {
            sets = largest(subsets()
                    .filter(set -> isNear(set, asked, most) && (segments == null || span(set, segments.level()) == 1))
                    .toList());
        }
        return sets.flatMapToLong(set -> slow.on(set).earliest(route, now).stream())
                .min();
    }

    private boolean podsFit(Route route, List<Node> among, Segments segments, long start) {
        PodSetDemand all = route.podSets().getFirst();
        var pods = (PodSet.Pods) all.podSet();
        long end = start + route.timeLimit().seconds();
        int placed = 0;
        for (List<Node> domain : among.stream()
                .collect(groupingBy(node -> domainOf(node, segments.level())))
                .values()) {
            for (int count = segments.size(); count <= pods.count() && span(domain, segments.level()) == 1; ) {
                var some = new PodSet.Pods(pods.name(), count, pods.onePerNode(), pods.requests(), pods.cards());
                var set = new PodSetDemand(some, all.demand(), all.filter(), all.overhead());
                placed += slow.on(domain).podsFit(List.of(set), 0, 0, start, end) ? segments.size() : 0;
                count += segments.size();
            }
        }
        return placed >= pods.count();
    }

    /** Whether these nodes, one for each rank, are as the request says, its preference included. */
    static boolean meets(List<Node> ranks, TopologyRequest asked, int most) {
        Segments segments = asked.segments();
        return most == 1
                || (isNear(ranks, asked, most)
                        && (segments == null
                                || segments.size() == 1
                                || IntStream.iterate(0, rank -> rank < ranks.size(), rank -> rank + segments.size())
                                        .mapToObj(rank ->
                                                ranks.subList(rank, Math.min(ranks.size(), rank + segments.size())))
                                        .allMatch(segment -> span(segment, segments.level()) == 1)));
    }

    private static boolean isNear(List<Node> set, TopologyRequest asked, int most) {
        Preference preferred = asked.preferred();
        return (asked.required() == null || span(set, asked.required()) == 1)
                && (preferred == null
                        || preferred.domains() >= most
                        || span(set, preferred.level()) <= preferred.domains());
    }

    private static boolean areWhole(List<Node> set, Segments segments) {
        return segments.size() == 1
                || (span(set, segments.level()) <= set.size()
                        && set.stream()
                                .collect(groupingBy(node -> domainOf(node, segments.level()), counting()))
                                .values()
                                .stream()
                                .allMatch(count -> count % segments.size() == 0));
    }

    /** More than any number if a node lacks the label. */
    static long span(List<Node> set, String level) {
        return set.stream().allMatch(node -> node.labels().containsKey(level.isEmpty() ? "rack" : level))
                ? set.stream().map(node -> domainOf(node, level)).distinct().count()
                : Long.MAX_VALUE;
    }

    private static String domainOf(Node node, String level) {
        return node.labels().get("block")
                + (level.equals("block") ? "" : "/" + node.labels().get("rack"));
    }

    private Stream<List<Node>> subsets() {
        return IntStream.range(1, 1 << nodes.size())
                .mapToObj(chosen -> IntStream.range(0, nodes.size())
                        .filter(place -> (chosen >> place & 1) != 0)
                        .mapToObj(nodes::get)
                        .toList());
    }

    /** Those that are part of no other. */
    private static Stream<List<Node>> largest(List<List<Node>> sets) {
        return sets.stream()
                .filter(set -> sets.stream().noneMatch(other -> other.size() > set.size() && other.containsAll(set)));
    }
}
