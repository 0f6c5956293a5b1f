package dev.fairlead.operator.node;

import static java.util.stream.Collectors.groupingBy;

import dev.fairlead.operator.node.NodeAttempt.Setting;
import dev.fairlead.operator.node.NodeAttempt.Work;
import dev.fairlead.policy.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Weighs a node's failures against what similar jobs have done on other nodes, at one moment.
 *
 * <p>If similar jobs fail at the rate p on the other nodes where they also work, a failure weighs min(1, -log10(p) / 2):
 * in full up to 1 in 100, and half at 1 in 10. A weight of w therefore comes about by chance once in 100^w. A failure
 * weighs nothing if similar jobs work nowhere else. Nodes where they only fail are left out, or two bad nodes would excuse
 * each other. The weight is halved if similar jobs have worked on this node before, since the job is then known to do both.
 *
 * <p>An owner none of whose failures has a weight adds at most a half, by the same formula over all the jobs of the
 * partition. That finds the node on which everybody's different jobs fail.
 */
final class FailureWeights {
    private static final double MOST_FOR_UNLIKE_JOBS = 0.5;

    private record Like(Work work, Instant submitted, Duration time) {}

    private record Unlike(Setting setting, Duration time) {}

    private record Count(int worked, int failed) {
        static final Count NONE = new Count(0, 0);

        Count plus(Count other) {
            return new Count(worked + other.worked, failed + other.failed);
        }
    }

    /** Of the nodes on which any of the attempts has worked. */
    private record Tally(Map<String, Count> byNode, Count total) {
        double weightOn(String node) {
            Count own = byNode.getOrDefault(node, Count.NONE);
            double worked = total.worked - own.worked;
            double failed = total.failed - own.failed;
            return worked == 0 ? 0 : Math.min(1, -Math.log10(failed / (worked + failed)) / 2);
        }

        double weightOfLikeOn(String node) {
            return byNode.containsKey(node) ? weightOn(node) / 2 : weightOn(node);
        }
    }

    private final Map<Work, List<NodeAttempt>> byWork;
    private final Map<Setting, List<NodeAttempt>> bySetting;
    private final Duration failsWithin;
    private final Instant now;
    private final Map<Like, Tally> ofLike = new HashMap<>();
    private final Map<Unlike, Tally> ofUnlike = new HashMap<>();

    FailureWeights(List<NodeAttempt> all, Duration failsWithin, Instant now) {
        this.byWork = all.stream().collect(groupingBy(each -> each.origin().work()));
        this.bySetting =
                all.stream().collect(groupingBy(each -> each.origin().work().setting()));
        this.failsWithin = failsWithin;
        this.now = now;
    }

    /** Takes failures on one node, oldest first. */
    Evidence weigh(List<NodeAttempt> failures) {
        Map<NodeAttempt, Tally> counted = new HashMap<>();
        Map<Member, Double> weights = new HashMap<>();
        for (NodeAttempt failure : failures) {
            Tally like = like(failure);
            double weight = like.weightOfLikeOn(failure.node());
            if (weight > 0) {
                counted.put(failure, like);
                weights.merge(failure.origin().owner(), weight, Double::sum);
            }
        }
        for (NodeAttempt failure : failures.reversed()) {
            if (!weights.containsKey(failure.origin().owner())) {
                Tally unlike = unlike(failure);
                if (unlike.weightOn(failure.node()) > 0) {
                    counted.put(failure, unlike);
                    weights.put(
                            failure.origin().owner(), Math.min(MOST_FOR_UNLIKE_JOBS, unlike.weightOn(failure.node())));
                }
            }
        }
        Set<String> worksOn = new HashSet<>();
        counted.values().forEach(tally -> worksOn.addAll(tally.byNode.keySet()));
        failures.forEach(failure -> worksOn.remove(failure.node()));
        return new Evidence(failures.stream().filter(counted::containsKey).toList(), weights, worksOn);
    }

    /** Whether jobs similar to this one have been seen to fail on another node after this time. */
    boolean hasRecurredElsewhere(NodeAttempt failure, Instant after) {
        return theLikeOf(failure)
                .anyMatch(other -> !other.node().equals(failure.node())
                        && other.seen().isAfter(after)
                        && other.isFailure(failsWithin));
    }

    private Stream<NodeAttempt> theLikeOf(NodeAttempt failure) {
        NodeAttempt.Origin origin = failure.origin();
        return byWork.getOrDefault(origin.work(), List.of()).stream()
                .filter(other -> other.isLike(origin.work(), origin.submitted()));
    }

    private Tally like(NodeAttempt failure) {
        return ofLike.computeIfAbsent(
                new Like(failure.origin().work(), failure.origin().submitted(), failure.timeToOutlast()),
                key -> tally(theLikeOf(failure), key.time));
    }

    private Tally unlike(NodeAttempt failure) {
        return ofUnlike.computeIfAbsent(
                new Unlike(failure.origin().work().setting(), failure.timeToOutlast()),
                key -> tally(bySetting.getOrDefault(key.setting, List.of()).stream(), key.time));
    }

    private Tally tally(Stream<NodeAttempt> attempts, Duration time) {
        Map<String, Count> byNode = new HashMap<>();
        attempts.forEach(each -> byNode.merge(
                each.node(),
                new Count(each.hasWorked(time, failsWithin, now) ? 1 : 0, each.isFailure(failsWithin) ? 1 : 0),
                Count::plus));
        byNode.values().removeIf(count -> count.worked == 0);
        return new Tally(byNode, byNode.values().stream().reduce(Count.NONE, Count::plus));
    }
}
