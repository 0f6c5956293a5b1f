package dev.fairlead.operator.health;

import dev.fairlead.api.HealthCheck;
import dev.fairlead.api.ReconciledStatus;
import dev.fairlead.api.StatusCondition;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.request.HostList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.CustomResource;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Counts the runs, and shows a check that cannot start, which drains no node and would otherwise go unnoticed. */
public final class CheckReports {
    private static final Logger LOG = Logger.getLogger(CheckReports.class);
    private static final int MOST_NODES_NAMED = 20;

    private final WriteThroughStore<Node> nodes;
    private final EventRecorder events;
    private final Runnable conditionChanged;
    private final Counter passed;
    private final Counter failed;
    private final Counter notStarted;

    /** For each check that has been tried under this leader, the nodes on which its last run did not start, and why. */
    private final Map<String, TreeMap<String, String>> blocked = new HashMap<>();

    private Map<String, Long> generations = Map.of();

    public CheckReports(
            WriteThroughStore<Node> nodes, EventRecorder events, MeterRegistry registry, Runnable conditionChanged) {
        this.nodes = nodes;
        this.events = events;
        this.conditionChanged = conditionChanged;
        passed = counter(registry, "passed");
        failed = counter(registry, "failed");
        notStarted = counter(registry, "not_started");
        Gauge.builder("fairlead.health.checks.blocked", this::countBlocked)
                .description("Health checks whose last run on a node could not start, counted for each node")
                .register(registry);
    }

    /** The condition of a Partition or NodeProfile whose check cannot start. A new leader believes the last at first. */
    public synchronized Optional<StatusCondition> condition(
            CustomResource<?, ? extends ReconciledStatus> owner, Instant now) {
        TreeMap<String, String> causes = blocked.get(Check.nameOf(owner));
        if (causes == null) {
            return Optional.ofNullable(owner.getStatus())
                    .filter(status -> owner.getMetadata().getGeneration().equals(status.observedGeneration))
                    .flatMap(status -> status.conditions.stream()
                            .filter(stored -> stored.type().equals(HealthCheck.BLOCKED))
                            .findFirst());
        }
        if (causes.isEmpty()) {
            return Optional.empty();
        }
        String where = causes.size() > MOST_NODES_NAMED
                ? causes.size() + " nodes"
                : HostList.compress(List.copyOf(causes.keySet()));
        String message = "its health check cannot start on " + where + ": "
                + causes.sequencedValues().getFirst();
        return Optional.of(StatusCondition.of(HealthCheck.BLOCKED, true, "CannotStart", message, now));
    }

    void note(String owner, String node, CheckResult result, Instant now) {
        String cause = result instanceof CheckResult.NotStarted(String reason) ? reason : null;
        (cause != null ? notStarted : result instanceof CheckResult.Passed ? passed : failed).increment();
        boolean isFirst;
        boolean wasBlocked;
        synchronized (this) {
            isFirst = !blocked.containsKey(owner);
            Map<String, String> causes = blocked.computeIfAbsent(owner, _ -> new TreeMap<>());
            wasBlocked = (cause == null ? causes.remove(node) : causes.put(node, cause)) != null;
        }
        if (cause != null && !wasBlocked) {
            String message = "The health check of " + owner + " cannot start: " + cause;
            LOG.warnf("Node %s: %s", node, message);
            Optional.ofNullable(nodes.find(null, node))
                    .ifPresent(found -> events.record(found, new JobEvent(true, HealthCheck.BLOCKED, message), now));
        }
        if (isFirst || wasBlocked != (cause != null)) {
            conditionChanged.run();
        }
    }

    /** Forgets the nodes that no longer have a check, and all that it knew of an owner that has been edited. */
    void retain(List<HasMetadata> owners, BiPredicate<String, String> ownerChecksNode) {
        Map<String, Long> before = generations;
        generations = owners.stream()
                .collect(Collectors.toMap(
                        Check::nameOf, owner -> owner.getMetadata().getGeneration()));
        boolean changed = false;
        synchronized (this) {
            for (var check : blocked.entrySet()) {
                String owner = check.getKey();
                boolean edited = !Objects.equals(before.get(owner), generations.get(owner));
                changed |= check.getValue().keySet().removeIf(node -> edited || !ownerChecksNode.test(owner, node));
            }
        }
        if (changed) {
            conditionChanged.run();
        }
    }

    private synchronized int countBlocked() {
        return blocked.values().stream().mapToInt(Map::size).sum();
    }

    private static Counter counter(MeterRegistry registry, String result) {
        return Counter.builder("fairlead.health.checks")
                .description("Runs of health checks")
                .tag("result", result)
                .register(registry);
    }
}
