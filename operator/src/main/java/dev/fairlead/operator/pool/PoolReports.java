package dev.fairlead.operator.pool;

import dev.fairlead.api.NodeProfileStatus;
import dev.fairlead.cluster.NodePool;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.operator.reconcile.EventRecorder;
import dev.fairlead.translation.DeclaredPool;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/** What administrators see of pools: the profile's status, its Events, and metrics. */
public final class PoolReports {
    private static final Logger LOG = Logger.getLogger(PoolReports.class);

    private final PoolMembership membership;
    private final EventRecorder events;
    private final MeterRegistry registry;
    private final Clock clock;
    private final Runnable statusChanged;
    private final MultiGauge nodes;

    public PoolReports(
            PoolMembership membership,
            EventRecorder events,
            MeterRegistry registry,
            Clock clock,
            Runnable statusChanged) {
        this.membership = membership;
        this.events = events;
        this.registry = registry;
        this.clock = clock;
        this.statusChanged = statusChanged;
        nodes = MultiGauge.builder("fairlead.pool.nodes")
                .description("Each pool's nodes: present, of those kept from scale-down, and coming")
                .register(registry);
    }

    /** For any thread. The caller adds the conditions. */
    public NodeProfileStatus status(String profile) {
        NodeProfileStatus status = new NodeProfileStatus();
        for (PoolNodes pool : membership.latest()) {
            if (pool.declared().name().equals(profile)) {
                status.pool = membership
                        .progressOf(pool)
                        .failures()
                        .status(pool.members().size() + pool.starting().size(), coming(pool));
            }
        }
        return status;
    }

    void gaveUp(DeclaredPool pool, NodePool.Backoff backoff) {
        String message = "No node is asked for until " + backoff.until() + ", since " + backoff.cause() + ".";
        LOG.warnf("NodeProfile %s: %s", pool.name(), message);
        events.record(pool.profile(), new JobEvent(true, "ScaleUpFailed", message), clock.instant());
        failuresOf(pool).increment();
    }

    /** Other figures wait for the status' usual turn, since every device plugin watches the profiles. */
    void failuresChanged() {
        statusChanged.run();
    }

    void setGauges(Set<String> kept) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (PoolNodes pool : membership.latest()) {
            // A counter that first appears at 1 shows no increase.
            failuresOf(pool.declared());
            Tags tags = Tags.of("pool", pool.declared().name());
            rows.add(MultiGauge.Row.of(
                    tags.and("state", "present"), pool.members().size()));
            rows.add(MultiGauge.Row.of(tags.and("state", "coming"), coming(pool)));
            rows.add(MultiGauge.Row.of(
                    tags.and("state", "kept"),
                    kept.stream().filter(pool.members()::contains).count()));
        }
        nodes.register(rows, true);
    }

    private int coming(PoolNodes pool) {
        return membership
                .progressOf(pool)
                .applyTo(pool, clock.instant())
                .coming()
                .size();
    }

    private Counter failuresOf(DeclaredPool pool) {
        return Counter.builder("fairlead.pool.failures")
                .description("Times that a pool's nodes were given up on")
                .tag("pool", pool.name())
                .register(registry);
    }
}
