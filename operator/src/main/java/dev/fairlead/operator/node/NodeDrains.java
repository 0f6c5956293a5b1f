package dev.fairlead.operator.node;

import dev.fairlead.api.AutoDrain;
import dev.fairlead.api.AutoDrain.Cause;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * The operator's own drains, which are stored on the Node as {@link AutoDrain}s. Any thread but the scheduling thread
 * may write them. A write waits for the API server and throws a KubernetesClientException if it fails; once it has
 * returned, the next pass knows of it. What is already so costs no request.
 */
public final class NodeDrains {
    private static final Logger LOG = Logger.getLogger(NodeDrains.class);
    private static final int TRIES = 3;

    private final ApiServer server;
    private final WriteThroughStore<Node> nodes;
    private final EventRecorder events;
    private final Clock clock;

    public NodeDrains(
            ApiServer server,
            WriteThroughStore<Node> nodes,
            EventRecorder events,
            MeterRegistry registry,
            Clock clock) {
        this.server = server;
        this.nodes = nodes;
        this.events = events;
        this.clock = clock;
        for (Cause cause : Cause.values()) {
            Gauge.builder("fairlead.nodes.auto.drained", () -> reasons(cause).size())
                    .description("Nodes that the operator keeps out of service")
                    .tag("cause", cause.word())
                    .register(registry);
        }
    }

    /**
     * Keeps new jobs off the node. A node that is drained for this cause already keeps its first reason.
     *
     * @param reason is shown as it is, so it names its cause: "prolog failed: no scratch disk"
     */
    public void drain(String node, Cause cause, String reason) {
        drain(node, new AutoDrain(cause, reason, now().toString(), null, null));
    }

    void drain(String node, AutoDrain drain) {
        if (change(node, drain.cause(), old -> old.filter(AutoDrain::inForce).or(() -> Optional.of(drain)))) {
            announce(node, new JobEvent(true, "NodeDrained", drain.describe()));
        }
    }

    /** Ends the drain for this cause. Those for other causes stay, and so does a person's. */
    public void resume(String node, Cause cause) {
        resume(node, cause, "Its drain for " + cause.word() + " has ended.");
    }

    void resume(String node, Cause cause, String why) {
        boolean drained = isDrained(node, cause);
        if (change(node, cause, _ -> Optional.empty()) && drained) {
            announce(node, new JobEvent(false, "NodeResumed", why));
        }
    }

    /** Ends a drain that has a back-off, and keeps its entry to remember that. */
    void retry(String node, Cause cause) {
        if (change(node, cause, old -> old.map(drain -> drain.retriedAt(now())))) {
            announce(node, new JobEvent(false, "NodeResumed", "It is tried again."));
        }
    }

    /** Gives the node's drain for this cause, if it has one, another reason. The node is not open in between. */
    public void changeReason(String node, Cause cause, String reason) {
        change(node, cause, old -> old.map(_ -> new AutoDrain(cause, reason, now().toString(), null, null)));
    }

    public boolean isDrained(String node, Cause cause) {
        return find(node, cause).filter(AutoDrain::inForce).isPresent();
    }

    /** The node's entry for this cause, in force or not. */
    public Optional<AutoDrain> find(String node, Cause cause) {
        return Optional.ofNullable(nodes.find(null, node)).flatMap(found -> entry(found, cause));
    }

    /** By node, for those that are drained for this cause. */
    public Map<String, String> reasons(Cause cause) {
        Map<String, String> reasons = new HashMap<>();
        for (Node node : nodes.all()) {
            entry(node, cause)
                    .filter(AutoDrain::inForce)
                    .ifPresent(drain -> reasons.put(node.getMetadata().getName(), drain.reason()));
        }
        return reasons;
    }

    /** Tells whether it wrote. The write is conditional, so that it undoes neither another cause nor a resume. */
    private boolean change(String name, Cause cause, UnaryOperator<Optional<AutoDrain>> edit) {
        for (int tries = 1; ; tries++) {
            Node node = nodes.find(null, name);
            if (node == null) {
                return false;
            }
            Optional<AutoDrain> old = entry(node, cause);
            Optional<AutoDrain> next = edit.apply(old);
            if (next.equals(old)) {
                return false;
            }
            try {
                nodes.updated(server.patch(node, PatchType.JSON_MERGE, patch(node, cause, next)));
                return true;
            } catch (KubernetesClientException e) {
                if (ApiErrors.isNotFound(e)) {
                    return false;
                }
                if (!ApiErrors.isConflict(e) || tries == TRIES) {
                    throw e;
                }
                server.read(node).ifPresent(nodes::updated);
            }
        }
    }

    private static Map<String, ?> patch(Node node, Cause cause, Optional<AutoDrain> entry) {
        List<AutoDrain> all = Stream.concat(
                        AutoDrain.of(node).stream().filter(other -> other.cause() != cause), entry.stream())
                .sorted(Comparator.comparing(AutoDrain::cause))
                .toList();
        return Map.of(
                "metadata",
                Map.of(
                        "resourceVersion",
                        node.getMetadata().getResourceVersion(),
                        "annotations",
                        Collections.singletonMap(AutoDrain.ANNOTATION, all.isEmpty() ? null : AutoDrain.toJson(all))));
    }

    private static Optional<AutoDrain> entry(Node node, Cause cause) {
        return AutoDrain.of(node).stream()
                .filter(drain -> drain.cause() == cause)
                .findFirst();
    }

    void announce(String name, JobEvent event) {
        LOG.infof("Node %s: %s: %s", name, event.reason(), event.message());
        Node node = nodes.find(null, name);
        if (node != null) {
            events.record(node, event, now());
        }
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }
}
