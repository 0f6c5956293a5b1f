package dev.fairlead.operator.node;

import static dev.fairlead.api.AutoDrain.Cause.JOB_FAILURES;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.cluster.Node;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.policy.Member;
import dev.fairlead.translation.FailingNodePolicy;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/**
 * Drains a node on which jobs fail at once or are refused while similar jobs work elsewhere, and tries it again later. The
 * drains and their back-offs are on the Nodes. The evidence is in memory, so a new leader starts counting afresh.
 */
public final class FailingNodes {
    private static final Logger LOG = Logger.getLogger(FailingNodes.class);

    /** A node that is drained again within this time of its return stays out for longer. */
    private static final Duration PROBATION = Duration.ofHours(1);

    /** What a drain was made for, and when. */
    private record DrainCause(List<NodeAttempt> failures, Instant time) {}

    private final NodeDrains drains;
    private final RecentAttempts attempts;
    private final FailureStreaks streaks = new FailureStreaks();
    private final Map<String, DrainCause> drainCauses = new HashMap<>();
    private volatile Set<String> overLimit = Set.of();

    public FailingNodes(ClusterCache cache, NodeDrains drains, Duration startDeadline, MeterRegistry registry) {
        this.drains = drains;
        this.attempts = new RecentAttempts(cache.pods(), startDeadline);
        cache.jobs().listenToJobs(attempts);
        Gauge.builder("fairlead.nodes.failing.undrained", () -> overLimit.size())
                .description("Nodes on which jobs fail, and that a limit keeps in service")
                .register(registry);
    }

    /** Takes the nodes of the latest pass. While no node is drained or resumed, it makes no request. */
    public void review(Collection<Node> nodes, FailingNodePolicy policy, Instant now) {
        Set<String> names = nodes.stream().map(Node::name).collect(Collectors.toSet());
        attempts.update(names, now);
        int cap = policy.maxDrained().of(nodes.size());
        retryWhenDue(names, cap, now);
        Set<String> inService = nodes.stream()
                .filter(node -> node.outage() == null && !drains.isDrained(node.name(), JOB_FAILURES))
                .map(Node::name)
                .collect(Collectors.toCollection(HashSet::new));
        streaks.follow(nodes, inService, now);
        drainCauses.keySet().removeIf(node -> !drains.isDrained(node, JOB_FAILURES));

        Map<String, List<NodeAttempt>> suspects = new TreeMap<>();
        for (String node : cap == 0 ? Set.<String>of() : inService) {
            List<NodeAttempt> streak = streaks.on(node, attempts.on(node), policy.failsWithin(), now);
            if (streak.size() >= policy.failures()) {
                suspects.put(node, streak);
            }
        }
        if (suspects.isEmpty() && drainCauses.isEmpty()) {
            overLimit = Set.of();
            return;
        }
        var weights = new FailureWeights(attempts.all(), policy.failsWithin(), now);
        drainCauses.forEach((node, why) -> withdrawIfRefuted(node, why, weights, policy));
        Set<String> undrained = new HashSet<>();
        suspects.forEach((node, streak) -> {
            Evidence evidence = weights.weigh(streak);
            // The jobs must have somewhere else to go, so the last node in service stays.
            if (evidence.weight() < policy.failures() || Collections.disjoint(evidence.worksOn(), inService)) {
                return;
            }
            Optional<String> limit = limitReached(evidence, entries(names).values(), cap);
            if (limit.isEmpty()) {
                // A failure ends the round: the write may have taken effect, and the next node would exceed the cap.
                drain(node, evidence, policy, now);
                inService.remove(node);
            } else {
                undrained.add(node);
                warnOnce(node, "It stays in service since " + limit.get() + ", but " + evidence.describe());
            }
        });
        overLimit = undrained;
    }

    private void warnOnce(String node, String message) {
        if (!overLimit.contains(node)) {
            drains.announce(node, new JobEvent(true, "NodeNotDrained", message));
        }
    }

    /** A cap that has been lowered brings the retries of the nodes beyond it forward. */
    private void retryWhenDue(Set<String> nodes, int cap, Instant now) {
        int out = 0;
        for (var entry : entries(nodes).entrySet()) {
            String node = entry.getKey();
            AutoDrain.Retry retry = entry.getValue().retry();
            if (retry == null) {
                continue;
            }
            Instant due = Instant.parse(retry.at());
            if (retry.begun()) {
                if (now.isAfter(due.plus(PROBATION))) {
                    write(node, () -> drains.resume(node, JOB_FAILURES));
                }
            } else if (now.isBefore(due) && out < cap) {
                out++;
            } else {
                write(node, () -> drains.retry(node, JOB_FAILURES));
            }
        }
    }

    /** Once the node is drained its jobs go elsewhere. If they fail there too, it was not the node. */
    private void withdrawIfRefuted(String node, DrainCause why, FailureWeights weights, FailingNodePolicy policy) {
        if (weights.weigh(why.failures).weight() < policy.failures() / 2.0
                && why.failures.stream().anyMatch(failure -> weights.hasRecurredElsewhere(failure, why.time))) {
            write(node, () -> drains.resume(node, JOB_FAILURES, "The jobs that failed here fail on other nodes too."));
        }
    }

    private static Optional<String> limitReached(Evidence evidence, Collection<AutoDrain> entries, int cap) {
        List<AutoDrain> drained = entries.stream().filter(AutoDrain::inForce).toList();
        if (drained.size() >= cap) {
            return Optional.of("failingNodes.maxDrained allows no more than " + cap + " out");
        }
        int half = Math.ceilDiv(cap, 2);
        return evidence.soleOwner()
                .map(Member::toString)
                .filter(owner -> drained.stream()
                                .filter(drain -> owner.equals(drain.owner()))
                                .count()
                        >= half)
                .map(owner -> "the jobs of " + owner + " alone may drain no more than " + half);
    }

    private void drain(String node, Evidence evidence, FailingNodePolicy policy, Instant now) {
        int inARow = 1
                + drains.find(node, JOB_FAILURES)
                        .map(AutoDrain::retry)
                        .map(AutoDrain.Retry::drains)
                        .orElse(0);
        Instant since = now.truncatedTo(ChronoUnit.SECONDS);
        var retry = new AutoDrain.Retry(since.plus(policy.backoff(inARow)).toString(), inARow, false);
        String owner = evidence.soleOwner().map(Member::toString).orElse(null);
        drainCauses.put(node, new DrainCause(evidence.failures(), now));
        drains.drain(node, new AutoDrain(JOB_FAILURES, evidence.describe(), since.toString(), retry, owner));
        streaks.forget(node);
    }

    private Map<String, AutoDrain> entries(Set<String> nodes) {
        Map<String, AutoDrain> entries = new TreeMap<>();
        nodes.forEach(node -> drains.find(node, JOB_FAILURES).ifPresent(drain -> entries.put(node, drain)));
        return entries;
    }

    private static void write(String node, Runnable change) {
        try {
            change.run();
        } catch (KubernetesClientException e) {
            LOG.warnf("Could not change the drain of node %s, and will try again: %s", node, e.getMessage());
        }
    }
}
