package dev.fairlead.operator.reconcile;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.RetryInfo;
import io.javaoperatorsdk.operator.processing.Controller;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reconcile times, errors and queue depth, as the Operator SDK reports them. The only label is the controller. */
public final class ReconcileMeters implements Metrics {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 10, 50, 100, 500, 1000, 5000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Map<String, OfController> controllers = new ConcurrentHashMap<>();

    /** One controller's meters, to which its reconciler adds what the SDK cannot see. */
    static final class OfController {
        private final Timer times;
        private final Counter errors;
        private final AtomicInteger submitted = new AtomicInteger();
        private volatile IntSupplier deferred = () -> 0;

        private OfController(MeterRegistry registry, String name) {
            times = Timer.builder("fairlead.reconcile")
                    .description("Reconciliations")
                    .tag("controller", name)
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry);
            errors = Counter.builder("fairlead.reconcile.errors")
                    .description("Reconciliations that failed")
                    .tag("controller", name)
                    .register(registry);
            Gauge.builder("fairlead.reconcile.queue.depth", () -> submitted.get() + deferred.getAsInt())
                    .description("Objects that wait to be reconciled, or are being reconciled")
                    .tag("controller", name)
                    .register(registry);
        }

        /** For a failure that the reconciler catches itself. */
        void countError() {
            errors.increment();
        }

        /** For objects that the reconciler keeps in a queue of its own. Any thread may ask for the count. */
        void addToQueueDepth(IntSupplier count) {
            deferred = count;
        }
    }

    public ReconcileMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    OfController of(String controller) {
        return controllers.computeIfAbsent(controller, name -> new OfController(registry, name));
    }

    /** A counter that first appears at 1 shows no increase. */
    @Override
    public void controllerRegistered(Controller<? extends HasMetadata> controller) {
        var _ = of(controller.getConfiguration().getName());
    }

    @Override
    public void reconciliationSubmitted(HasMetadata object, @Nullable RetryInfo retry, Map<String, Object> metadata) {
        named(metadata).submitted.incrementAndGet();
    }

    /** The SDK calls this for all that it has submitted, and skips reconciliationStarted if the object has gone. */
    @Override
    public void reconciliationFinished(HasMetadata object, @Nullable RetryInfo retry, Map<String, Object> metadata) {
        named(metadata).submitted.decrementAndGet();
    }

    @Override
    public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
        OfController meters = of(execution.controllerName());
        Timer.Sample sample = Timer.start(registry);
        try {
            return execution.execute();
        } catch (Exception failure) {
            meters.countError();
            throw failure;
        } finally {
            sample.stop(meters.times);
        }
    }

    private OfController named(Map<String, Object> metadata) {
        return of((String) requireNonNull(metadata.get(Constants.CONTROLLER_NAME)));
    }
}
