package dev.fairlead.operator.health;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.cluster.Node;
import dev.fairlead.operator.cache.ClusterCache;
import dev.fairlead.operator.lifecycle.PodState;
import dev.fairlead.operator.loop.IdleNodeHolds;
import dev.fairlead.operator.loop.PassResult;
import dev.fairlead.operator.node.NodeDrains;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.operator.store.SupersededException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The rounds of the thread that runs health checks. While no check is due or has ended, a round makes no request. */
public final class HealthChecks {
    private static final Logger LOG = Logger.getLogger(HealthChecks.class);

    private record Tracked(CheckResults results, CheckLauncher launcher) {}

    private final ClusterCache cache;
    private final CheckPods pods;
    private final CheckResults.Shared forResults;
    private final CheckLauncher.Shared forLaunchers;
    private final Map<String, Tracked> tracked = new HashMap<>();

    public HealthChecks(
            ApiServer server,
            ClusterCache cache,
            CheckPods pods,
            IdleNodeHolds holds,
            NodeDrains drains,
            CheckReports reports,
            String namespace,
            Clock clock) {
        this.cache = cache;
        this.pods = pods;
        forResults = new CheckResults.Shared(server, drains, reports);
        forLaunchers = new CheckLauncher.Shared(server, cache, new CheckPodFactory(namespace), holds, clock);
    }

    public void run(PassResult pass) {
        List<HasMetadata> owners = DeclaredChecks.ownersAmong(cache.policyObjects());
        // A partition's nodes come from the pass, and one that seemed to have none would return those that it drained.
        if (!owners.stream().allMatch(pass::reflects)) {
            return;
        }
        Map<String, List<Check>> checks = checksByNode(new DeclaredChecks(owners, pass.rules()));
        forResults
                .reports()
                .retain(
                        owners,
                        (owner, node) -> checks.getOrDefault(node, List.of()).stream()
                                .anyMatch(check -> check.owner().equals(owner)));
        Map<String, List<CheckPod>> podsByNode = pods.byNode();
        Set<String> names = new TreeSet<>(tracked.keySet());
        names.addAll(checks.keySet());
        names.addAll(podsByNode.keySet());
        Map<String, Node> views =
                names.isEmpty() ? Map.of() : pass.snapshot().nodes().stream().collect(toMap(Node::name, view -> view));
        for (String name : names) {
            try {
                runOn(
                        name,
                        checks.getOrDefault(name, List.of()),
                        podsByNode.getOrDefault(name, List.of()),
                        views.get(name));
            } catch (SupersededException fatal) {
                throw fatal;
            } catch (RuntimeException e) {
                LOG.warnf("Could not see to the health checks of %s, and will try again: %s", name, e.toString());
            }
        }
    }

    /** The nodes that have a check, or are drained for one. */
    private Map<String, List<Check>> checksByNode(DeclaredChecks all) {
        Map<String, List<Check>> byNode = new HashMap<>();
        for (var node : cache.nodes().all()) {
            String name = node.getMetadata().getName();
            List<Check> checks = all.on(node);
            if (!checks.isEmpty() || forResults.drains().isDrained(name, AutoDrain.Cause.HEALTH_CHECK)) {
                byNode.put(name, checks);
            }
        }
        return byNode;
    }

    private boolean hasJobs(String node) {
        return cache.pods().ofJobsOn(node).stream().anyMatch(pod -> !new PodState(pod.pod()).hasStopped());
    }

    private void runOn(String name, List<Check> checks, List<CheckPod> ofNode, @Nullable Node view) {
        Tracked node = tracked.computeIfAbsent(name, _ -> {
            var results = new CheckResults(forResults, name);
            return new Tracked(results, new CheckLauncher(forLaunchers, name, results));
        });
        boolean isReady = cache.health().isReady(name);
        node.results.review(
                checks.stream().map(Check::owner).collect(toSet()),
                ofNode,
                isReady,
                !ofNode.isEmpty() && hasJobs(name),
                forLaunchers.clock().instant());
        node.launcher.launchDue(checks, ofNode, isReady ? view : null);
        if (checks.isEmpty() && ofNode.isEmpty() && !node.launcher.isLaunching()) {
            tracked.remove(name);
        }
    }
}
