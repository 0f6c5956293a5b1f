package dev.fairlead.select;

import static dev.fairlead.select.Domains.CLUSTER;

import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologyRequest.Preference;
import dev.fairlead.request.TopologyRequest.Segments;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a job, or one of its pod sets, must have of a fleet's domains. A preference is no part of it unless it is
 * endless. Where nothing is asked, the level is {@link Domains#CLUSTER}.
 *
 * @param named every level whose label its nodes must have
 * @param within the level of which one domain holds all of it
 * @param spanLevel the level of which it has at most {@code span} domains
 * @param segmentLevel the level of which one domain holds each {@code segment} of units
 */
record DomainRule(
        Domains domains,
        Size size,
        List<Integer> named,
        int within,
        int spanLevel,
        int span,
        int segmentLevel,
        int segment) {
    /**
     * How much must find a place.
     *
     * @param perNode if not 0, a node that can take so much counts as one unit, and any other as none
     * @param noun what a segment counts
     */
    record Size(int minNodes, int maxNodes, int units, int perNode, String noun) {}

    /** Segments are alike, so each node of a job that has them must be able to take an even part of it. */
    static DomainRule ofNodes(Domains domains, TopologyRequest asked, int minNodes, int maxNodes, int units) {
        Segments segments = asked.segments();
        Size size = segments != null && segments.size() < maxNodes && levelOf(domains, segments.level()) != CLUSTER
                ? new Size(minNodes, minNodes, minNodes, Math.ceilDiv(units, minNodes), "node")
                : new Size(minNodes, maxNodes, units, 0, "node");
        return of(domains, asked, size);
    }

    static DomainRule ofPods(Domains domains, TopologyRequest asked, int pods) {
        return of(domains, asked, new Size(1, pods, pods, 0, "pod"));
    }

    /** For all of a job's pod sets together, whose sizes do not add up. */
    static DomainRule ofAll(Domains domains, TopologyRequest asked) {
        return ofPods(domains, asked, Integer.MAX_VALUE);
    }

    private static DomainRule of(Domains domains, TopologyRequest asked, Size size) {
        if (size.maxNodes == 1 || asked.isEmpty()) {
            return new DomainRule(domains, size, List.of(), CLUSTER, CLUSTER, 1, CLUSTER, 1);
        }
        int within = levelOf(domains, asked.required());
        List<Integer> named = new ArrayList<>(List.of(within));
        int spanLevel = CLUSTER;
        int span = 1;
        Preference preferred = asked.preferred();
        if (preferred != null && preferred.isEndless() && preferred.domains() < size.maxNodes) {
            int level = levelOf(domains, preferred.level());
            named.add(level);
            if (preferred.domains() == 1) {
                within = Math.max(within, level);
            } else if (level > within) {
                spanLevel = level;
                span = preferred.domains();
            }
        }
        Segments segments = asked.segments();
        int segmentLevel = segments == null ? CLUSTER : levelOf(domains, segments.level());
        if (segments == null || segmentLevel == CLUSTER) {
            return new DomainRule(domains, size, named, within, spanLevel, span, CLUSTER, 1);
        }
        if (segments.size() > 1) {
            named.add(segmentLevel);
        }
        return segments.size() >= size.maxNodes
                ? new DomainRule(domains, size, named, Math.max(within, segmentLevel), CLUSTER, 1, CLUSTER, 1)
                : new DomainRule(domains, size, named, within, spanLevel, span, segmentLevel, segments.size());
    }

    private static int levelOf(Domains domains, @Nullable String level) {
        return level == null ? CLUSTER : domains.topology().indexOf(level).orElse(CLUSTER);
    }

    /** False if any nodes will do. */
    boolean binds() {
        return within != CLUSTER || hasSpan() || hasSegments();
    }

    boolean hasSpan() {
        return spanLevel != CLUSTER;
    }

    boolean hasSegments() {
        return segmentLevel != CLUSTER;
    }

    /** Whether the node has the labels that would show it to be near the others. */
    boolean admits(int host) {
        for (int level : named) {
            if (!domains.isLabelled(level, host)) {
                return false;
            }
        }
        return true;
    }

    /** The units that a node of this capacity counts for. */
    int unitsOf(int capacity) {
        return size.perNode == 0 ? capacity : capacity >= size.perNode ? 1 : 0;
    }

    /** Of so many units in one domain of the segments' level, those that make whole segments. */
    int inSegments(int units) {
        return units / segment * segment;
    }

    /** @param hosts the node of each rank */
    boolean isMetBy(int[] hosts) {
        return IntStream.of(hosts).allMatch(this::admits)
                && domains.spannedBy(within, IntStream.of(hosts)) <= 1
                && domains.spannedBy(spanLevel, IntStream.of(hosts)) <= span
                && IntStream.range(0, hosts.length)
                        .allMatch(rank -> domains.of(segmentLevel, hosts[rank])
                                == domains.of(segmentLevel, hosts[inSegments(rank)]));
    }

    /** The finest level that it speaks of. */
    int level() {
        return Math.max(within, Math.max(spanLevel, segmentLevel));
    }

    /** Such as "in one rack", or "in one block and in segments of 4 nodes, each in one rack". */
    String describe() {
        List<String> parts = new ArrayList<>();
        if (within != CLUSTER) {
            parts.add("in " + domains.describe(within, 1));
        }
        if (hasSpan()) {
            parts.add("in at most " + domains.describe(spanLevel, span));
        }
        if (hasSegments()) {
            parts.add("in segments of " + Phrases.count(segment, size.noun) + ", each in "
                    + domains.describe(segmentLevel, 1));
        }
        return String.join(" and ", parts);
    }
}
