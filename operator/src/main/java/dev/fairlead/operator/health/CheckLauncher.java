package dev.fairlead.operator.health;

import dev.fairlead.api.Fairlead;
import dev.fairlead.cluster.Node;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.loop.IdleNodeHolds;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.NodePrograms;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts one node's checks when their turns have come, one at a time. A check that has to wait stays due. */
final class CheckLauncher {
    /** How long after its node was granted a check's pod may be created. */
    private static final Duration LAUNCH = Duration.ofSeconds(3);

    /** How long other checks wait while one asks for the node. */
    private static final Duration ANSWER = Duration.ofSeconds(3);

    /** How long the watch may take to show a new pod before the API server is asked. */
    private static final Duration WATCH_LAG = Duration.ofSeconds(5);

    /** What the launchers of all nodes share. */
    record Shared(ApiServer server, ClusterCache cache, CheckPodFactory factory, IdleNodeHolds holds, Clock clock) {}

    private record Turn(Duration interval, Instant time) {}

    private record Launch(Pod pod, Instant time) {}

    private final Shared shared;
    private final String name;
    private final CheckResults results;
    private final Map<String, Turn> turns = new HashMap<>();
    private @Nullable Launch unseen;
    private @Nullable Duration askedFor;
    private Instant askedAt = Instant.EPOCH;

    CheckLauncher(Shared shared, String node, CheckResults results) {
        this.shared = shared;
        this.name = node;
        this.results = results;
    }

    /** @param node null while it is not ready, or not known to the scheduler */
    void launchDue(List<Check> checks, List<CheckPod> pods, @Nullable Node node) {
        Instant now = shared.clock.instant();
        turns.keySet().retainAll(checks.stream().map(Check::owner).toList());
        List<Check> due = checks.stream()
                .filter(check -> !now.isBefore(turn(check, now)))
                .sorted(Comparator.comparing(check -> turn(check, now)))
                .toList();
        if (awaitsWatch(pods, now)) {
            return;
        }
        if (node == null || pods.stream().anyMatch(pod -> !pod.program().hasStopped())) {
            release();
            return;
        }
        Optional<Check> alone = due.stream().filter(Check::isIdleOnly).findFirst();
        if (alone.isPresent() && isGranted(alone.get(), now)) {
            launch(alone.get(), node, now);
            return;
        }
        // Without this pause, a check that is always due would take every turn.
        if (alone.isPresent() && now.isBefore(askedAt.plus(ANSWER))) {
            return;
        }
        Optional<Check> beside =
                due.stream().filter(check -> !check.isIdleOnly()).findFirst();
        if (alone.isEmpty() || beside.isPresent()) {
            release();
        }
        beside.ifPresent(check -> launch(check, node, now));
    }

    /** Whether it has a pod that the watch has yet to show. */
    boolean isLaunching() {
        return unseen != null;
    }

    private Instant turn(Check check, Instant now) {
        Turn turn = turns.get(check.owner());
        if (turn == null || !turn.interval.equals(check.interval())) {
            turn = new Turn(check.interval(), check.turnAfter(now, name));
            turns.put(check.owner(), turn);
        }
        return turn.time;
    }

    private boolean awaitsWatch(List<CheckPod> pods, Instant now) {
        Launch launch = unseen;
        if (launch == null) {
            return false;
        }
        String podName = launch.pod.getMetadata().getName();
        if (pods.stream().noneMatch(pod -> pod.name().equals(podName))) {
            if (now.isBefore(launch.time.plus(WATCH_LAG))) {
                return true;
            }
            if (shared.server.read(launch.pod).isPresent()) {
                unseen = new Launch(launch.pod, now);
                return true;
            }
        }
        unseen = null;
        release();
        return false;
    }

    private boolean isGranted(Check check, Instant now) {
        Duration needed = NodePrograms.timeout(check.spec()).plus(CheckPod.STOPPING);
        if (!needed.equals(askedFor)) {
            release();
            askedFor = needed;
            askedAt = now;
        }
        Optional<Instant> end = shared.holds.ask(name, needed.plus(LAUNCH));
        if (end.isPresent() && now.plus(needed).isAfter(end.get())) {
            release();
            return false;
        }
        return end.isPresent();
    }

    private void release() {
        askedFor = null;
        shared.holds.release(name);
    }

    private void launch(Check check, Node node, Instant now) {
        if (CheckPodFactory.needsPlugin(node) && !pluginServesChecks()) {
            release();
            results.notStarted(
                    check.owner(),
                    "the node's device plugin does not offer " + Fairlead.HEALTH_CHECK_RESOURCE + " yet",
                    now);
        } else {
            create(check, shared.factory.pod(check, node, now), now);
        }
        // After a check that had to wait, the next turn could be a moment away.
        Instant rested = now.plus(check.interval().dividedBy(2));
        turns.put(check.owner(), new Turn(check.interval(), check.turnAfter(rested, name)));
    }

    /** A kubelet passes over a resource that it has never heard of, and would start the check without the cards. */
    private boolean pluginServesChecks() {
        var node = shared.cache.nodes().find(null, name);
        return node != null
                && node.getStatus() != null
                && node.getStatus().getAllocatable().containsKey(Fairlead.HEALTH_CHECK_RESOURCE);
    }

    private void create(Check check, Pod pod, Instant now) {
        try {
            // Unless it is refused, the pod may exist whatever the answer.
            unseen = new Launch(pod, now);
            shared.server.create(pod);
        } catch (KubernetesClientException e) {
            if (!ApiErrors.isRefusal(e) && !ApiErrors.isNotFound(e)) {
                throw e;
            }
            unseen = null;
            release();
            results.notStarted(check.owner(), ApiErrors.message(e).replace('\n', ' '), now);
        }
    }
}
